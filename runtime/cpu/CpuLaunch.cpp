#include "runtime/cpu/CpuLaunch.h"

#include <algorithm>
#include <csetjmp>

namespace dcc::runtime {
namespace {

/// One worker's view of a launch, with the way out of a kernel that faults.
struct WorkerCall : abi::CpuLaunch {
  std::atomic<const char *> *faultMessage;
  mutable std::jmp_buf exit;
};

[[noreturn]] void leaveWithFault(const abi::CpuLaunch *launch, const char *message) {
  const auto *call = static_cast<const WorkerCall *>(launch);
  *call->faultMessage = message;
  std::longjmp(call->exit, 1);
}

/// Kernels round to nearest and keep subnormals, whatever the calling program has chosen, as one
/// built with -ffast-math does.
class DefaultFloatModes {
public:
  DefaultFloatModes() {
    if (callers != kDefault)
      write(kDefault);
  }
  ~DefaultFloatModes() {
    if (callers != kDefault)
      write(callers);
  }

private:
#ifdef __x86_64__
  /// MXCSR, without its six status flags.
  static constexpr uint64_t kDefault = 0x1f80, kFlags = 0x3f;
  static uint64_t read() { return __builtin_ia32_stmxcsr() & ~kFlags; }
  static void write(uint64_t modes) { __builtin_ia32_ldmxcsr(modes); }
#else
  static constexpr uint64_t kDefault = 0;
  static uint64_t read() { return __builtin_arm_rsr64("fpcr"); }
  static void write(uint64_t modes) { __builtin_arm_wsr64("fpcr", modes); }
#endif

  uint64_t callers = read();
};

} // namespace

Status checkSharedMemory(const Kernel &kernel, const Geometry &geometry) {
  if (geometry.dynamicSharedBytes <= abi::kMaxCpuSharedBytes - kernel.staticSharedBytes)
    return {};
  return Error{ErrorCode::LimitExceeded,
               concat("kernel '", kernel.name, "' needs too much shared memory: ",
                      kernel.staticSharedBytes, " static and ", geometry.dynamicSharedBytes,
                      " dynamic bytes, where the limit is ", abi::kMaxCpuSharedBytes, " in all")};
}

CpuLaunch::CpuLaunch(CpuWorkers &workers, const abi::CpuKernel &code, const Kernel &kernel,
                     const Geometry &geometry, std::span<const Argument> arguments)
    : workers(workers), code(code), kernelName(kernel.name), spans(arguments.size()),
      addresses(arguments.size()) {
  common.arguments = addresses.data();
  common.fault = leaveWithFault;
  bind(kernel, geometry, arguments);
}

void CpuLaunch::bind(const Kernel &kernel, const Geometry &geometry,
                     std::span<const Argument> arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    spans[i] = {arguments[i].data, static_cast<int32_t>(arguments[i].count)};
    addresses[i] = kernel.parameters[i].isSpan ? &spans[i] : arguments[i].data;
  }
  common.dynamicSharedBytes = static_cast<int32_t>(geometry.dynamicSharedBytes);
  std::ranges::copy(geometry.block, common.block);
  std::ranges::copy(geometry.grid, common.grid);
}

Result<double> CpuLaunch::time() {
  return timeOnHost([&] { return run(); });
}

Status CpuLaunch::runWorkers(bool alone) {
  faultMessage.store(nullptr, std::memory_order_relaxed);
  if (alone)
    work(0);
  else
    workers.pool.run(*this);
  if (const char *message = faultMessage)
    return kernelFault(kernelName, message);
  return {};
}

void CpuLaunch::work(int worker) {
  DefaultFloatModes modes;
  WorkerCall call;
  static_cast<abi::CpuLaunch &>(call) = common;
  call.faultMessage = &faultMessage;
  if (setjmp(call.exit) == 0)
    takeWork(worker, call);
}

} // namespace dcc::runtime
