// Runs the module in DCC_TEST_MODULE, which holds Inputs/kernels.cpp, on two GPUs and the CPU.

#include "runtime/Drivers.h"
#include "runtime/LaunchGroup.h"
#include "runtime/cuda/ImageChoice.h"
#include "runtime/module/ModuleFile.h"

#include <fstream>
#include <future>
#include <gmock/gmock.h>

namespace dcc::runtime {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

template <typename T>
T must(Result<T> result) {
  if (!result.ok())
    throw std::runtime_error(result.error().cause);
  return result.take();
}

template <typename T>
std::string causeOf(const Result<T> &result) {
  return result.ok() ? "no error" : result.error().cause;
}

Argument spanOf(std::span<int> elements) { return {elements.data(), std::ssize(elements)}; }

const Module &testModule() {
  static const Module module = [] {
    std::ifstream file(std::getenv("DCC_TEST_MODULE"), std::ios::binary);
    return must(decodeModule(std::string(std::istreambuf_iterator(file), {}), "the module"));
  }();
  return module;
}

/// One kernel, loaded on one device.
struct Loaded {
  Loaded(std::string_view name, std::string_view backend, int index)
      : kernel(*std::ranges::find(testModule().kernels, name, &Kernel::name)),
        device(must(openDevice(*must(findDriver(backend)), {.index = index}))),
        program(must(device->load(*must(findImages(testModule(), kernel, backend)).front()))) {}

  const Kernel &kernel;
  std::unique_ptr<Device> device;
  std::unique_ptr<Program> program;
};

TEST(Cuda, SpansOverlapAsOnTheHost) {
  Loaded add("add", "cuda", 0);
  std::vector<int> memory = {1, 2, 3, 4, 5, 6};
  int amount = 10;
  // The one thread reads the second element through `in` and writes the first through `out`.
  std::vector<Argument> arguments = {
      spanOf(std::span(memory).subspan(1)), spanOf(std::span(memory).first(3)), {&amount, 1}};
  std::unique_ptr<Launch> launch = must(add.program->prepare(add.kernel, {{1}}, arguments));
  must(launch->run());
  memory[5] = -1;
  must(launch->copyBack());
  EXPECT_THAT(memory, ElementsAre(13, 2, 3, 4, 5, -1));
}

TEST(Cuda, ALaunchRunsAgainOnAnotherThread) {
  Loaded rotate("rotate", "cuda", 0);
  std::vector<int> out(96);
  Argument argument = spanOf(out);
  std::unique_ptr<Launch> launch =
      must(rotate.program->prepare(rotate.kernel, {{96}, {32}}, {&argument, 1}));
  must(launch->run());
  must(std::async(std::launch::async, &Launch::run, launch.get()).get());
  must(launch->copyBack());
  EXPECT_EQ(out[64], 0);
  EXPECT_EQ(out[0], 32);
}

TEST(Cuda, TheCompilersLogIsInTheError) {
  Loaded add("add", "cuda", 0);
  Image image = *must(findImages(testModule(), add.kernel, "cuda")).front();
  image.bytes += "\n.nonsense\n";
  EXPECT_THAT(causeOf(add.device->load(image)),
              testing::AllOf(HasSubstr("CUDA_ERROR_INVALID_PTX"), HasSubstr(".nonsense")));
}

TEST(Cuda, AnImageFitsByItsFeatures) {
  auto fits = [](std::vector<std::string> features, int architecture) {
    cuda::Gpu gpu;
    gpu.architecture = architecture;
    return cuda::checkImage({"cuda", "nvptx64-nvidia-cuda", std::move(features), {}, ""}, gpu).ok();
  };
  EXPECT_TRUE(fits({"sm_70", "ptx"}, 120));
  EXPECT_FALSE(fits({"sm_80", "ptx"}, 75));
  EXPECT_TRUE(fits({"sm_80"}, 89));
  EXPECT_FALSE(fits({"sm_86"}, 80));
  EXPECT_FALSE(fits({"sm_80"}, 90));
  EXPECT_TRUE(fits({"sm_90a"}, 90));
  EXPECT_FALSE(fits({"sm_100a", "ptx"}, 103));
  EXPECT_TRUE(fits({"sm_100f"}, 103));
  EXPECT_FALSE(fits({"sm_70", "ptx", "abacus"}, 90));
  EXPECT_FALSE(fits({"ptx"}, 90));
}

/// A launch of the kernel `relay`, as a member of a group.
struct Relay : Loaded {
  Relay(std::string_view backend, int index, LaunchGroup &group, int self, std::span<int> cells,
        bool fails = false)
      : Loaded("relay", backend, index), self(self), members(group.size()), fails(fails),
        launch(program->prepare(
            kernel, {{std::ssize(cells)}, {32}, {}, &group.member(self)},
            std::vector<Argument>{
                spanOf(cells), {&this->self, 1}, {&members, 1}, {&this->fails, 1}})) {}

  std::future<Status> start() {
    if (!launch.ok())
      throw std::runtime_error(causeOf(launch));
    return std::async(std::launch::async, &Launch::run, launch->get());
  }

  int self;
  int members;
  bool fails;
  Result<std::unique_ptr<Launch>> launch;
};

void relayOnHost(LaunchGroup &group, int self, std::span<int> cells) {
  for (int turn = 0; turn < 2 * group.size(); ++turn) {
    if (turn % group.size() == self)
      for (int &cell : cells)
        cell = 10 * cell + self + 1;
    group.member(self).arriveAndWait();
  }
  group.member(self).leave();
}

TEST(CudaGroup, SpansTwoGpusTheCpuAndAHostThread) {
  LaunchGroup group = must(LaunchGroup::create(4));
  std::vector<int> cells(70);
  Relay first("cuda", 0, group, 0, cells), second("cuda", 1, group, 1, cells);
  Relay third("cpu", 0, group, 2, cells);
  for (int pass = 0; pass < 2; ++pass) {
    std::ranges::fill(cells, 0);
    std::future<Status> ends[] = {first.start(), second.start(), third.start()};
    relayOnHost(group, 3, cells);
    for (std::future<Status> &end : ends)
      must(end.get());
    EXPECT_THAT(cells, Each(12341234));
    EXPECT_THAT(causeOf(first.start().get()), HasSubstr("has left its group"));
    must(group.restart());
  }
}

TEST(CudaGroup, MembersMayShareSomeOfTheirPages) {
  LaunchGroup group = must(LaunchGroup::create(2));
  std::vector<int> cells(3200);
  Relay inner("cuda", 0, group, 0, std::span(cells).subspan(1500, 10));
  Relay outer("cuda", 1, group, 1, cells);
  std::future<Status> end = inner.start();
  must(outer.start().get());
  must(end.get());
  EXPECT_THAT((std::vector{cells[0], cells[1500], cells[3199]}), ElementsAre(22, 1212, 22));
}

TEST(CudaGroup, AMemberThatFaultsNoLongerCounts) {
  LaunchGroup group = must(LaunchGroup::create(2));
  std::vector<int> cells(1);
  Relay faulty("cuda", 0, group, 0, cells, /*fails=*/true);
  std::future<Status> end = faulty.start();
  relayOnHost(group, 1, cells);
  EXPECT_THAT(causeOf(end.get()), HasSubstr("CUDA_ERROR_ASSERT"));
  EXPECT_EQ(cells[0], 22);
}

TEST(CudaGroup, AGpuTakesOneMemberAtATime) {
  LaunchGroup group = must(LaunchGroup::create(2));
  std::vector<int> cells(1);
  {
    Relay first("cuda", 0, group, 0, cells), second("cuda", 0, group, 1, cells);
    EXPECT_THAT(causeOf(second.launch), HasSubstr("already holds a member of a launch group"));
  }
  EXPECT_TRUE(Relay("cuda", 0, group, 1, cells).launch.ok());
}

} // namespace
} // namespace dcc::runtime
