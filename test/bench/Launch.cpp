// usage: launch cpu | launch cuda SAXPY.ptx
//
// Times a small launch through a generated launcher. On CUDA it is beside cuLaunchKernel itself.

#include "runtime/abi/cuda_abi.h"
#include "runtime/cuda/Context.h"
#include "saxpy.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <sstream>

using namespace dcc;
using namespace dcc::runtime::cuda;

namespace {

constexpr int kThreads = 256;

/// The median over batches. `settle` runs between them, untimed.
double nanosecondsEach(int batch, const auto &launch, const auto &settle) {
  constexpr int kBatches = 301;
  std::vector<double> samples;
  for (int sample = 0; sample < kBatches; ++sample) {
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < batch; ++i)
      launch();
    std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    samples.push_back(taken.count() / batch);
    settle();
  }
  std::ranges::sort(samples);
  return samples[kBatches / 2];
}

void timeCpu() {
  dc::device device("cpu");
  std::vector<float> x(kThreads, 1), y(kThreads);
  int launches = 0;
  auto launch = [&] {
    dc::launch::saxpy(device, {kThreads}, 2, x, y);
    ++launches;
  };
  double each = nanosecondsEach(1000, launch, [] {});
  if (y != std::vector<float>(kThreads, 2 * launches))
    throw std::runtime_error("the result is wrong");
  std::printf("cpu, generated launcher:   %7.0f ns\n", each);
}

Status timeCuda(const char *ptxPath) {
  // Few enough that the driver's queue has room.
  constexpr int kBatch = 50;
  dc::device device("cuda");
  dc::buffer<float> x(device, std::vector<float>(kThreads, 1)),
      y(device, std::vector<float>(kThreads));
  SharedContext context = DCC_TRY(Context::retain(DCC_TRY(Gpu::query(0))));
  Context::Scope scope = DCC_TRY(context->enter());
  Owned<CUstream> own = DCC_TRY(createStream(context));
  dc::stream stream(device, own.get());

  std::string ptx = (std::ostringstream() << std::ifstream(ptxPath).rdbuf()).str();
  CUmodule handle = nullptr;
  DCC_TRY(api().cuModuleLoadDataEx(&handle, ptx.c_str(), 0, nullptr, nullptr));
  Owned module(context, handle, api().cuModuleUnload);
  CUfunction function = nullptr;
  DCC_TRY(api().cuModuleGetFunction(&function, handle, "saxpy"));
  float a = 2, *from = x.address(), *to = y.address();
  int length = kThreads;
  abi::CudaLaunch description = {{kThreads, 1, 1}, {1, 1, 1}, {}, 0, nullptr, {nullptr, 1, 0}};
  void *parameters[] = {
      &a, static_cast<void *>(&from), &length, static_cast<void *>(&to), &length, &description};

  int launches = 0;
  auto settle = [&] {
    stream.synchronize();
    launches += kBatch;
  };
  auto direct = [&] {
    api().cuLaunchKernel.unchecked(function, 1, 1, 1, kThreads, 1, 1, 0, own.get(), parameters,
                                   nullptr);
  };
  double bare = nanosecondsEach(kBatch, direct, settle);
  double full =
      nanosecondsEach(kBatch, [&] { dc::launch::saxpy(stream, {kThreads}, a, x, y); }, settle);
  double switching = nanosecondsEach(kBatch, [&] { std::ignore = context->enter(); }, [] {});
  if (y.read() != std::vector<float>(kThreads, a * launches))
    throw std::runtime_error("the result is wrong");
  std::printf("cuda, cuLaunchKernel:      %7.0f ns\n", bare);
  std::printf("cuda, the launcher adds:   %7.0f ns, of which the driver's push and pop take %.0f\n",
              full - bare, switching);
  return {};
}

} // namespace

int main(int argc, char **argv) try {
  if (argc < 3)
    timeCpu();
  else if (Status timed = timeCuda(argv[2]); !timed.ok())
    throw std::runtime_error(timed.error().cause);
} catch (const std::exception &error) {
  std::fprintf(stderr, "launch: %s\n", error.what());
  return 1;
}
