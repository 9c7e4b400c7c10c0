#include "runtime/opencl/OpenClLaunch.h"

#include "runtime/abi/opencl_abi.h"
#include "runtime/opencl/Buffers.h"
#include "runtime/opencl/Ranges.h"
#include "runtime/support/Rounding.h"

#include <algorithm>

namespace dcc::runtime::opencl {
namespace {

/// Any element divides this, and OpenCL refuses local memory of no bytes.
constexpr int64_t kLocalGranule = 16;

int64_t sizeDynamicShared(const Entry &entry, const Geometry &geometry) {
  if (entry[abi::kOpenClTakesDynamicShared] == 0)
    return 0;
  int64_t bytes = std::clamp<int64_t>(geometry.dynamicSharedBytes, 1, INT64_MAX / 2);
  return divideUp(bytes, kLocalGranule) * kLocalGranule;
}

/// A CPU driver keeps the arrays of a whole work-group on one stack.
int64_t limitByStack(const DeviceInfo &device, const Entry &entry, int64_t threads) {
  constexpr int64_t kStackBytes = 1 << 20;
  int64_t bytes = entry[abi::kOpenClPrivateBytes];
  return device.isCpu && bytes > 0 ? std::clamp<int64_t>(kStackBytes / bytes, 1, threads) : threads;
}

bool isWithinLimits(const DeviceInfo &device, const Extent &block) {
  return std::ranges::equal(block, device.maxBlock, std::less_equal()) &&
         volumeOf(block) <= device.maxBlockThreads;
}

/// Threads can wait only for those of their own work-group, so they all go in one if they fit.
Geometry gatherWaiting(const DeviceInfo &device, const Entry &entry, Geometry geometry) {
  Extent threads = geometry.threads();
  int64_t count = volumeOf(threads);
  if (geometry.ungrouped && entry[abi::kOpenClSynchronizes] != 0 && count > 0 &&
      count <= kMaxThreadsPerBlock && isWithinLimits(device, threads)) {
    std::swap(geometry.block, geometry.grid);
    geometry.ungrouped = false;
  }
  return geometry;
}

Status checkLimits(const DeviceInfo &device, const Kernel &kernel, const Entry &entry,
                   const Geometry &geometry) {
  const Extent &block = geometry.block;
  if (!isWithinLimits(device, block))
    return Error{ErrorCode::LimitExceeded,
                 concat("a block of ", join(block, "x"), " threads is too large for ", device.name,
                        ": the limit is ", device.maxBlockThreads, " threads, within ",
                        join(device.maxBlock, "x"))};
  int64_t bytes = entry[abi::kOpenClLocalBytes] + sizeDynamicShared(entry, geometry);
  if (bytes > device.maxLocalBytes)
    return Error{ErrorCode::LimitExceeded, concat("kernel '", kernel.name, "' needs ", bytes,
                                                  " bytes of shared memory, but the limit on ",
                                                  device.name, " is ", device.maxLocalBytes)};
  return {};
}

class OpenClLaunch final : public Launch {
public:
  OpenClLaunch(const Queue &queue, const Kernel &kernel, const Entry &entry)
      : queue(queue), kernelName(kernel.name), prints(kernel.prints) {
    for (const auto &[key, number] : entry.values)
      if (key.starts_with(abi::kOpenClFaultPrefix))
        faults[number] = key.substr(abi::kOpenClFaultPrefix.size());
  }

  Status prepare(cl_program program, const Kernel &kernel, const Entry &entry,
                 const Geometry &geometry, std::span<const Argument> arguments) {
    function = DCC_TRY(DCC_CL_CREATE(clCreateKernel, program, entry.symbol.c_str()));
    DCC_TRY(DCC_CL(clGetKernelWorkGroupInfo, function.get(), queue.device.id,
                   CL_KERNEL_WORK_GROUP_SIZE, sizeof maxThreads, &maxThreads, nullptr));
    ranges =
        planRanges(geometry, limitByStack(queue.device, entry, static_cast<int64_t>(maxThreads)),
                   queue.device.maxBlock);
    spans = DCC_TRY(SpanBuffers::create(queue, kernel, arguments));
    for (size_t index = 0; index < arguments.size(); ++index)
      DCC_TRY(passParameter(kernel.parameters[index], arguments[index], spans.find(index)));
    if (int64_t bytes = sizeDynamicShared(entry, geometry); bytes != 0) {
      DCC_TRY(passBytes(nullptr, bytes));
      DCC_TRY(pass(static_cast<cl_int>(geometry.dynamicSharedBytes)));
    }
    return faults.empty() ? Status() : passCopy(kNoFault);
  }

  Status run() override {
    DCC_TRY(execute());
    return checkForFault();
  }

  Result<double> time() override {
    double milliseconds = DCC_TRY(timeOnHost([&] { return execute(); }));
    DCC_TRY(checkForFault());
    return milliseconds;
  }

  Status copyBack() override { return spans.copyBack(queue); }
  Status copy(std::span<char> bytes, Toward side) override {
    return spans.copy(queue, bytes, side);
  }

private:
  static constexpr std::array<char, sizeof(cl_int)> kNoFault = {};

  Status passBytes(const void *bytes, size_t size) {
    return DCC_CL(clSetKernelArg, function.get(), passed++, size, bytes);
  }

  template <class T>
  Status pass(const T &value) {
    return passBytes(static_cast<const void *>(&value), sizeof(std::array<T, 1>));
  }

  Status passCopy(std::span<const char> bytes) {
    copies.push_back(DCC_TRY(upload(queue, bytes)));
    return pass(copies.back().get());
  }

  Status passParameter(const Parameter &parameter, const Argument &argument,
                       const SpanBuffers::Position &position) {
    if (!parameter.isSpan)
      return parameter.type.isScalar() ? passBytes(argument.data, parameter.type.size)
                                       : passCopy(bytesOf(parameter, argument));
    DCC_TRY(pass(position.buffer));
    DCC_TRY(pass(position.offset));
    return pass(static_cast<cl_int>(argument.count));
  }

  /// NVIDIA's driver reports a lower limit for a kernel than it has, so only a refusal counts.
  Status enqueue(const Range &range) {
    Status queued =
        DCC_CL(clEnqueueNDRangeKernel, queue.commands.get(), function.get(), range.global.size(),
               range.offset.data(), range.global.data(), range.local.data(), 0, nullptr, nullptr);
    if (queued.ok() || range.local[0] * range.local[1] * range.local[2] <= maxThreads)
      return queued;
    return Error{ErrorCode::LimitExceeded,
                 concat("a block of ", join(range.local, "x"), " threads is too large for kernel '",
                        kernelName, "' on ", queue.device.name, ": the limit is ", maxThreads)};
  }

  Status execute() {
    for (const Range &range : ranges)
      DCC_TRY(enqueue(range));
    Status finished = DCC_CL(clFinish, queue.commands.get());
    if (prints)
      std::fflush(stdout);
    if (finished.ok())
      return {};
    return kernelFault(kernelName, finished.error().cause,
                       "check its indices; the cpu backend finds accesses out of bounds");
  }

  Status checkForFault() {
    if (faults.empty())
      return {};
    cl_int number = 0;
    cl_mem word = copies.back().get();
    DCC_TRY(DCC_CL(clEnqueueReadBuffer, queue.commands.get(), word, CL_TRUE, 0, sizeof number,
                   &number, 0, nullptr, nullptr));
    if (number == 0)
      return {};
    DCC_TRY(DCC_CL(clEnqueueWriteBuffer, queue.commands.get(), word, CL_TRUE, 0, kNoFault.size(),
                   kNoFault.data(), 0, nullptr, nullptr));
    return kernelFault(kernelName, faults[number]);
  }

  const Queue &queue;
  std::string kernelName;
  bool prints;
  std::map<int64_t, std::string> faults;
  SpanBuffers spans;
  /// The aggregates, and then the fault word.
  std::vector<Owned<cl_mem>> copies;
  Owned<cl_kernel> function;
  cl_uint passed = 0;
  size_t maxThreads = 1;
  std::vector<Range> ranges;
};

} // namespace

Result<std::unique_ptr<Launch>> createLaunch(const Queue &queue, cl_program program,
                                             const Kernel &kernel, const Entry &entry,
                                             const Geometry &geometry,
                                             std::span<const Argument> arguments) {
  DCC_TRY(checkLimits(queue.device, kernel, entry, geometry));
  auto launch = std::make_unique<OpenClLaunch>(queue, kernel, entry);
  DCC_TRY(launch->prepare(program, kernel, entry, gatherWaiting(queue.device, entry, geometry),
                          arguments));
  return launch;
}

} // namespace dcc::runtime::opencl
