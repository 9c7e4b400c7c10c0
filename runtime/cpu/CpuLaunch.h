// Runs one kernel of a CPU image on a device's workers.
#pragma once

#include "runtime/Device.h"
#include "runtime/abi/cpu_abi.h"
#include "runtime/cpu/ThreadPool.h"
#include "runtime/support/GuardedMemory.h"

namespace dcc::runtime {

/// What the launches of one device share, and take turns with.
struct CpuWorkers {
  struct Memory {
    GuardedMemory scratch;
    GuardedMemory dynamicShared;
  };

  CpuWorkers(int count, void (*onThreadStart)()) : pool(count, onThreadStart), memory(count) {}

  ThreadPool pool;
  /// For each worker. It grows to suit the most demanding launch so far.
  std::vector<Memory> memory;
  std::mutex turn;
};

/// Wide, so that a wild index into a local or shared array faults and corrupts nothing.
inline constexpr size_t kWorkerGuardBytes = size_t{16} << 30;
static_assert(kPageBytes % abi::kScratchAlignment == 0);

/// What the two ways to run a kernel share: its arguments, and the way out of one that faults.
class CpuLaunch : public Launch, protected Job {
public:
  Result<double> time() override;
  /// Kernels work on the host's memory itself.
  Status copyBack() override { return {}; }

protected:
  CpuLaunch(CpuWorkers &workers, const abi::CpuKernel &code, const Kernel &kernel,
            const Geometry &geometry, std::span<const Argument> arguments);

  /// Replaces the geometry and the arguments.
  void bind(const Kernel &kernel, const Geometry &geometry, std::span<const Argument> arguments);

  /// Has the workers, or else the caller alone, call `takeWork`. The caller holds `workers.turn`.
  Status runWorkers(bool alone);
  bool hasFaulted() const { return faultMessage.load(std::memory_order_relaxed) != nullptr; }

  CpuWorkers &workers;
  const abi::CpuKernel &code;

private:
  /// `call` lacks the worker's own memory. A fault jumps out of this function, so nothing in its
  /// frame may have a destructor.
  virtual void takeWork(int worker, abi::CpuLaunch &call) = 0;
  void work(int worker) final;

  std::string kernelName;
  std::vector<abi::Span> spans;
  std::vector<const void *> addresses;
  abi::CpuLaunch common = {};
  std::atomic<const char *> faultMessage = nullptr;
};

/// For threads and blocks that run to their end.
Result<std::unique_ptr<Launch>> createChunkLaunch(CpuWorkers &workers, const abi::CpuKernel &code,
                                                  const Kernel &kernel, const Geometry &geometry,
                                                  std::span<const Argument> arguments);

/// The same, for launches that each run once. It allocates nothing after the first.
std::unique_ptr<Routine> createChunkRoutine(Program &program, CpuWorkers &workers,
                                            const abi::CpuKernel &code, const Kernel &kernel);

/// Refuses more than a block can have.
Status checkSharedMemory(const Kernel &kernel, const Geometry &geometry);

/// For `abi::CpuItem::Round`.
Result<std::unique_ptr<Launch>> createRoundLaunch(CpuWorkers &workers, const abi::CpuKernel &code,
                                                  const Kernel &kernel, const Geometry &geometry,
                                                  std::span<const Argument> arguments);

} // namespace dcc::runtime
