#include "runtime/cpu/ChunkQueue.h"
#include "runtime/cpu/CpuLaunch.h"
#include "runtime/cpu/Schedule.h"

namespace dcc::runtime {
namespace {

Status grow(GuardedMemory &memory, size_t bytes) {
  if (memory.usable().size() < bytes)
    memory =
        DCC_TRY(GuardedMemory::allocate(bytes, kWorkerGuardBytes, GuardedMemory::Pages::Small));
  return {};
}

class ChunkLaunch final : public CpuLaunch {
public:
  ChunkLaunch(CpuWorkers &workers, const abi::CpuKernel &code, const Kernel &kernel,
              const Geometry &geometry, std::span<const Argument> arguments)
      : CpuLaunch(workers, code, kernel, geometry, arguments),
        schedule(geometry, code.item, workers.pool.size()), queue(workers.pool.size()),
        isSolo(geometry.isResident && geometry.threads() == Extent{1, 1, 1}) {}

  /// Does all that can fail for want of resources, so that `run` is quick. The caller holds
  /// `workers.turn`.
  Status reserve(int64_t dynamicSharedBytes) {
    for (CpuWorkers::Memory &memory :
         std::span(workers.memory).first(isAlone() ? 1 : workers.memory.size())) {
      DCC_TRY(grow(memory.scratch, code.scratchBytes));
      DCC_TRY(grow(memory.dynamicShared, dynamicSharedBytes));
    }
    return isAlone() ? Status() : workers.pool.start();
  }

  Status run() override {
    if (isSolo)
      return runWorkers(/*alone=*/true);
    std::lock_guard lock(workers.turn);
    return runInTurn();
  }

  /// Runs another launch of the kernel on up to `count` workers, and returns how many had work.
  /// The caller holds `workers.turn`.
  Result<int64_t> runWith(const Kernel &kernel, const Geometry &geometry,
                          std::span<const Argument> arguments, int count) {
    bind(kernel, geometry, arguments);
    schedule = Schedule(geometry, code.item, count);
    DCC_TRY(reserve(geometry.dynamicSharedBytes));
    DCC_TRY(runInTurn());
    return std::min<int64_t>(count, schedule.chunkCount());
  }

private:
  bool isAlone() const { return schedule.chunkCount() <= 1; }

  Status runInTurn() {
    if (!isAlone())
      queue.refill(schedule.chunkCount());
    return schedule.chunkCount() == 0 ? Status() : runWorkers(isAlone());
  }

  void takeWork(int worker, abi::CpuLaunch &call) override {
    const CpuWorkers::Memory &memory = workers.memory[worker];
    call.dynamicShared = memory.dynamicShared.usable().data();
    void *scratch = memory.scratch.usable().data();
    if (isSolo)
      return code.entry(&call, scratch, 0, 1, 0, 0);
    auto runChunk = [&](int64_t chunk) {
      schedule.forEachRow(chunk, [&](int32_t begin, int32_t end, int32_t y, int32_t z) {
        code.entry(&call, scratch, begin, end, y, z);
      });
      return !hasFaulted();
    };
    if (isAlone())
      runChunk(0);
    else
      queue.drain(worker, runChunk);
  }

  Schedule schedule;
  ChunkQueue queue;
  /// One thread, with no other launch to take turns with. Each nanosecond delays a ring's reply.
  bool isSolo;
};

/// Sharing a launch costs about a microsecond, so one that promises to be brief stays with the
/// caller. The promise comes from the time that a thread took in the launch before.
class ChunkRoutine final : public Routine {
public:
  ChunkRoutine(Program &program, CpuWorkers &workers, const abi::CpuKernel &code,
               const Kernel &kernel)
      : Routine(program, kernel), workers(workers), code(code) {}

  Status run(const Geometry &geometry, std::span<const Argument> arguments) override {
    using Clock = std::chrono::steady_clock;
    DCC_TRY(checkSharedMemory(kernel, geometry));
    auto [x, y, z] = geometry.threads();
    if (std::min({x, y, z}) == 0)
      return {};
    auto threads = static_cast<double>(x * y * z);
    std::lock_guard lock(workers.turn);
    if (!launch)
      launch.emplace(workers, code, kernel, geometry, arguments);
    int count = perThread * threads < kBrief ? 1 : workers.pool.size();
    Clock::time_point start = Clock::now();
    int64_t busy = DCC_TRY(launch->runWith(kernel, geometry, arguments, count));
    perThread = Duration(Clock::now() - start) * busy / threads;
    return {};
  }

private:
  using Duration = std::chrono::duration<double, std::micro>;
  static constexpr Duration kBrief{6};

  CpuWorkers &workers;
  const abi::CpuKernel &code;
  std::optional<ChunkLaunch> launch;
  Duration perThread = kBrief;
};

} // namespace

Result<std::unique_ptr<Launch>> createChunkLaunch(CpuWorkers &workers, const abi::CpuKernel &code,
                                                  const Kernel &kernel, const Geometry &geometry,
                                                  std::span<const Argument> arguments) {
  auto launch = std::make_unique<ChunkLaunch>(workers, code, kernel, geometry, arguments);
  std::lock_guard lock(workers.turn);
  DCC_TRY(launch->reserve(geometry.dynamicSharedBytes));
  return launch;
}

std::unique_ptr<Routine> createChunkRoutine(Program &program, CpuWorkers &workers,
                                            const abi::CpuKernel &code, const Kernel &kernel) {
  return std::make_unique<ChunkRoutine>(program, workers, code, kernel);
}

} // namespace dcc::runtime
