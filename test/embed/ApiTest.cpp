// The runtime's API, on the backend in BACKEND with the module in MODULE. api.test says which
// suites apply to each.

#include "runtime/cuda/Context.h"

#include <atomic>
#include <cfenv>
#include <dotcompute/runtime.hpp>
#include <filesystem>
#include <gmock/gmock.h>
#include <numeric>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

namespace {

template <class T>
dc_memory toMemory(T &argument) {
  if constexpr (requires { argument.get().place; })
    return argument.get();
  else if constexpr (requires { argument.get(); })
    return dc_in_buffer(argument.get());
  else if constexpr (requires { argument.data(); })
    return dc_in_host(argument.data(), argument.size() * sizeof argument[0]);
  else
    return dc_in_host(&argument, sizeof argument);
}

std::vector<int> count(int n) {
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

auto fails(const char *phrase) { return ThrowsMessage<dc::error>(HasSubstr(phrase)); }

int countEntries(const char *folder) {
  return static_cast<int>(std::distance(std::filesystem::directory_iterator(folder), {}));
}

class Any : public testing::Test {
protected:
  const dc_kernel *find(const char *name) const {
    return dc::detail::fetch<const dc_kernel *>(dc_module_find, module.get(), name);
  }

  void launch(const dc::stream &stream, const char *name, const dc::grid &grid,
              auto &&...arguments) const {
    const dc_memory all[] = {toMemory(arguments)...};
    dc::detail::require(
        dc_launch(stream.get_stream(), find(name), grid.get(), all, std::size(all)));
  }

  dc::compiled_module module{std::getenv("MODULE")};
  dc::device device{std::getenv("BACKEND")};
};

using Grid = Any;
using Cpu = Any;
using Cuda = Any;
using Fault = Any;
using NoGpu = Any;

TEST_F(Any, HostMemoryIsReadyOnReturn) {
  for (int n : {1000, 1, 0, 300, 300}) {
    std::vector<float> x(n, 3), y(n, 1);
    launch(device, "saxpy", {n}, 2.0F, x, y);
    EXPECT_THAT(y, Each(7)) << n;
  }
}

TEST_F(Any, BuffersStayAndValuesAreCopied) {
  dc::buffer<float> x(device, std::vector<float>(100, 1)), y(device, std::vector<float>(100));
  for (int step = 1; step <= 10; ++step)
    launch(device, "saxpy", {100}, static_cast<float>(step), x, y);
  EXPECT_THAT(y.read(), Each(55));
}

TEST_F(Any, HostMemoryComesAfterQueuedWork) {
  std::vector<float> ones(100, 1), result(100);
  dc::buffer<float> x(device, ones), y(device, ones);
  launch(device, "saxpy", {100}, 4.0F, x, y);
  launch(device, "saxpy", {100}, 2.0F, y, result);
  EXPECT_THAT(result, Each(10));
}

TEST_F(Any, APartOfABufferLeavesTheRest) {
  dc::buffer<unsigned char> bytes(device, std::vector<unsigned char>(7));
  launch(device, "bump", {64}, bytes.subspan(1, 5));
  launch(device, "bump", {64}, bytes.subspan(5, 2));
  launch(device, "bump", {64}, bytes.subspan(7, 0));
  EXPECT_THAT(bytes.read(), ElementsAre(0, 1, 1, 1, 1, 2, 1));
}

TEST_F(Any, BuffersMayOverlap) {
  dc::buffer<int> first(device, count(4)), second(device, count(4));
  launch(device, "alias", {4}, first, second);
  EXPECT_THAT(second.read(), ElementsAre(1, 3, 5, 7));
  launch(device, "alias", {4}, first, first);
  EXPECT_THAT(first.read(), ElementsAre(2, 4, 6, 8));
}

TEST_F(Any, TakesABlockAndSharedMemory) {
  dc::buffer<int> values(device, count(4));
  launch(device, "mirror", dc::grid(4).block(4).shared_bytes(16), values);
  EXPECT_THAT(values.read(), ElementsAre(3, 2, 1, 0));
  EXPECT_THAT([&] { launch(device, "mirror", {4}, values); },
              fails("give the launch shared_bytes"));
}

TEST_F(Any, TakesALargeValue) {
  struct {
    int values[2000];
  } table = {};
  table.values[1] = 5;
  table.values[5] = 1999;
  dc::buffer<int> indices(device, count(2));
  launch(device, "pick", {2}, table, indices);
  launch(device, "pick", {2}, table, indices);
  EXPECT_THAT(indices.read(), ElementsAre(0, 1999));
}

TEST_F(Any, CopiesBetweenBuffers) {
  dc::buffer<int> from(device, count(4)), to(device, std::vector<int>(3, 9));
  to.write(std::vector{7, 8, 9});
  ASSERT_EQ(dc_copy(device.get_stream(), to.subspan(1, 2).get(), from.subspan(2, 2).get()), DC_OK);
  EXPECT_THAT(to.read(), ElementsAre(7, 2, 3));
  EXPECT_THAT([&] { to.write(from); }, fails("cannot copy 16 bytes to 12"));
  EXPECT_THAT([&] { to.write(to); }, fails("overlap"));
}

TEST_F(Any, AnEventOrdersTwoStreams) {
  dc::stream first(device), second(device);
  std::vector<float> ones(5000, 1), result(5000);
  dc::buffer<float> x(device, ones), y(device, ones), z(device, ones);
  dc::event start = first.record();
  for (int step = 0; step < 5; ++step)
    launch(first, "saxpy", {5000}, 1.0F, x, y);
  dc::event done = first.record();
  second.wait(done);
  launch(second, "saxpy", {5000}, 2.0F, y, z);
  z.read(result, second);
  EXPECT_THAT(result, Each(13));
  EXPECT_TRUE(done.is_reached());
  EXPECT_GT(done.milliseconds_since(start), 0);
}

TEST_F(Any, HandlesCloseInAnyOrder) {
  dc::stream stream(device);
  dc::buffer<float> y(device, std::vector<float>(100));
  {
    dc::buffer<float> x(device, std::vector<float>(100, 3));
    launch(stream, "saxpy", {100}, 1.0F, x, y);
    module = dc::compiled_module(std::getenv("MODULE"));
    device = dc::device("cpu");
  }
  launch(stream, "saxpy", {100}, 1.0F, y, y);
  stream.synchronize();
  EXPECT_THAT(y.read(), Each(6));
}

TEST_F(Any, ThreadsShareADevice) {
  constexpr int kRounds = 20;
  std::vector<std::jthread> threads(4);
  for (int id = 0; id < std::ssize(threads); ++id)
    threads[id] = std::jthread([&, id] {
      dc::stream stream(device);
      int n = 100 << id;
      std::vector<float> x(n, static_cast<float>(id)), y(n), copy(n);
      dc::buffer<float> from(device, x), to(device, y);
      for (int round = 0; round < kRounds; ++round) {
        launch(device, "saxpy", {n}, 1.0F, x, y);
        launch(stream, "saxpy", {n}, 2.0F, from, to);
        stream.synchronize();
      }
      to.read(copy, stream);
      EXPECT_THAT(y, Each(kRounds * id));
      EXPECT_THAT(copy, Each(2 * kRounds * id));
    });
}

TEST_F(Any, RefusesWhatMakesNoSense) {
  std::vector<float> x(4);
  dc::buffer<float> mine(device, 4), foreign(dc::device("cpu"), 4);
  auto saxpy = [&](auto a, dc_memory y, dc::grid grid = {4}) {
    return [=, this, &x] { launch(device, "saxpy", grid, a, x, dc::view<float>(y)); };
  };
  EXPECT_THAT(saxpy(2.0, toMemory(x)),
              fails("'a' holds float32, of 4 bytes, but its argument has 8"));
  EXPECT_THAT(saxpy(2.F, toMemory(foreign)), fails("'y' is a buffer of another device"));
  EXPECT_THAT(saxpy(2.F, dc_in_part(mine.get(), 8, 12)), fails("of a buffer that has 16"));
  EXPECT_THAT(saxpy(2.F, dc_in_part(mine.get(), 2, 4)), fails("'y' must be aligned to 4"));
  EXPECT_THAT(saxpy(2.F, dc_in_host(nullptr, 4)), fails("'y' is null"));
  EXPECT_THAT(saxpy(2.F, dc_in_host(x.data(), size_t{1} << 34)), fails("'y' is too long"));
  EXPECT_THAT(saxpy(2.F, toMemory(mine), {-1}), fails("none negative"));
  EXPECT_THAT(saxpy(2.F, toMemory(mine), dc::grid(4).block(2000)), fails("too large"));
  EXPECT_THAT([&] { launch(device, "saxpy", {4}, x); }, fails("takes 3 arguments, not 1"));
  EXPECT_THAT([&] { find("sax"); }, fails("has no kernel 'sax'; it has: saxpy, bump"));
  EXPECT_THAT([&] { dc::buffer<float>(device, SIZE_MAX / 2); }, fails("larger than any memory"));
  EXPECT_THAT([] { dc::device("metal"); }, fails("no 'metal' backend"));
  EXPECT_EQ(dc_launch(device.get_stream(), nullptr, nullptr, nullptr, 0), DC_ERROR_USAGE);
  EXPECT_EQ(dc_api_version(), DC_API_VERSION);
}

TEST_F(Grid, BarriersWorkOnAStream) {
  dc::buffer<int> values(device, count(64));
  for (int step = 0; step < 3; ++step)
    launch(device, "rotate", {64}, values);
  std::vector<int> expected = count(64);
  std::ranges::rotate(expected, expected.begin() + 3);
  EXPECT_EQ(values.read(), expected);
}

TEST_F(Fault, OfQueuedWorkComesAtTheWait) {
  dc::buffer<int> one(device, std::vector{1});
  launch(device, "insist", {1}, one);
  EXPECT_EQ(dc_stream_synchronize(device.get_stream()), DC_ERROR_KERNEL_FAULT);
  // CUDA fails every later call.
  EXPECT_EQ(dc_stream_synchronize(device.get_stream()) == DC_OK, device.backend() != "cuda");
}

TEST_F(Cpu, ALaunchOverBuffersDoesNotWait) {
  dc::buffer<int> flag(device, std::vector{0, 0});
  launch(device, "await", {1}, flag);
  dc::event done = device.record();
  EXPECT_FALSE(done.is_reached());
  std::atomic_ref(*flag.address()) = 1;
  done.wait();
  EXPECT_EQ(flag.address()[1], 7);
}

TEST_F(Cpu, HostMemoryIsNotCopied) {
  std::vector flag = {0, 0};
  std::jthread setter([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    std::atomic_ref(flag.front()) = 1;
  });
  launch(device, "await", {1}, flag);
  EXPECT_EQ(flag[1], 7);
}

TEST_F(Cpu, KeepsToItsThreads) {
  std::vector<float> x(1 << 20);
  for (int most : {1, 3}) {
    int before = countEntries("/proc/self/task");
    dc::device capped(dc_device_options{"cpu", 0, most});
    launch(capped, "halve", {x.size()}, x);
    EXPECT_EQ(countEntries("/proc/self/task") - before, most - 1);
  }
}

TEST_F(Cpu, IgnoresTheCallersRounding) {
  std::vector<float> x = {0x1p-30F}, y = {1};
  std::fesetround(FE_UPWARD);
  launch(device, "saxpy", {1}, 1.0F, x, y);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_THAT(y, ElementsAre(1));
}

TEST_F(Cpu, RunsAfterAFork) {
  std::vector<float> x(1 << 20, 64);
  dc::device pooled(dc_device_options{"cpu", 0, 4});
  launch(pooled, "halve", {x.size()}, x);
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  if (fork() == 0) {
    for (int step = 0; step < 3; ++step)
      launch(pooled, "halve", {x.size()}, x);
    _exit(static_cast<int>(x.back()));
  }
  int status = 0;
  wait(&status);
  EXPECT_EQ(WEXITSTATUS(status), 4);
}

TEST_F(Cpu, UnloadsClosedModules) {
  std::vector<float> x(1);
  launch(device, "halve", {1}, x);
  int before = countEntries("/proc/self/fd");
  for (int round = 0; round < 10; ++round) {
    module = dc::compiled_module(std::getenv("MODULE"));
    launch(device, "halve", {1}, x);
  }
  EXPECT_EQ(countEntries("/proc/self/fd"), before);
}

TEST_F(Cuda, IsTheBestAndFallsBackForAKernelThatLacksIt) {
  dc::device best;
  EXPECT_EQ(best.reason(), "cuda: the best present");
  std::vector<float> x = {8};
  launch(best, "halve", {1}, x);
  EXPECT_THAT(x, ElementsAre(4));
  EXPECT_STREQ(dc::detail::fetch<const char *>(dc_device_prepare, best.get(), find("halve")),
               "cpu");
  EXPECT_STREQ(dc::detail::fetch<const char *>(dc_device_prepare, best.get(), find("bump")),
               "cuda");
  EXPECT_THAT([&] { launch(device, "halve", {1}, x); }, fails("no code for the 'cuda' backend"));
}

TEST_F(Cuda, UsesTheCallersStreamAndMemory) {
  using namespace dcc::runtime::cuda;
  SharedContext context = Context::retain(Gpu::query(0).take()).take();
  Context::Scope scope = context->enter().take();
  Owned<CUdeviceptr> memory = allocate(context, 2 * sizeof(float)).take();
  Owned<CUstream> own = createStream(context).take();
  for (CUstream stream : {own.get(), CUstream()}) {
    std::vector<float> values = {3, 1};
    dc::stream wrapped(device, stream);
    dc::view<float> all = dc::device_span(std::bit_cast<float *>(memory.get()), 2);
    ASSERT_TRUE(api().cuMemcpyHtoDAsync(memory.get(), values.data(), 8, stream).ok());
    launch(wrapped, "saxpy", {1}, 2.0F, all.subspan(0, 1), all.subspan(1, 1));
    dc::event done = wrapped.record();
    EXPECT_FALSE(done.is_reached());
    ASSERT_TRUE(api().cuMemcpyDtoHAsync(values.data(), memory.get(), 8, stream).ok());
    ASSERT_TRUE(api().cuStreamSynchronize(stream).ok());
    EXPECT_THAT(values, ElementsAre(3, 7));
  }
}

TEST_F(NoGpu, TheCpuIsTheFallbackAndSaysWhy) {
  dc::device best;
  EXPECT_EQ(best.backend(), "cpu");
  EXPECT_THAT(best.reason(), testing::MatchesRegex("cuda: no NVIDIA GPU can be used: .*\n"
                                                   "vulkan: it has no GPU\n"
                                                   "opencl: it has no GPU\n"
                                                   "cpu: the fallback"));
  EXPECT_THAT([&] { dc::stream(best, nullptr); }, fails("needs a CUDA device"));
}

} // namespace
