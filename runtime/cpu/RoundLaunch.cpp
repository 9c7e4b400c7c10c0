#include "runtime/LaunchGroup.h"
#include "runtime/cpu/CpuLaunch.h"
#include "runtime/cpu/Host.h"
#include "runtime/cpu/Waits.h"
#include "runtime/support/Rounding.h"

#include <algorithm>
#include <thread>

namespace dcc::runtime {
namespace {

/// A block of one thread would cost a frame and a call for each.
Geometry groupThreads(Geometry geometry) {
  constexpr int64_t kLargestBlock = 256;
  if (!geometry.ungrouped)
    return geometry;
  geometry.block[0] = kLargestBlock;
  while (geometry.grid[0] % geometry.block[0] != 0)
    --geometry.block[0];
  geometry.grid[0] /= geometry.block[0];
  return geometry;
}

/// A block that has started and not finished is *resident*: it has a frame of memory, which holds
/// its threads' states, its dynamic shared memory and its scratch.
///
/// The launch runs in phases, from one grid barrier to the next. In each, workers take the blocks
/// in order. A worker whose blocks all spin takes more, since they may be waiting for those.
class RoundLaunch final : public CpuLaunch {
public:
  RoundLaunch(CpuWorkers &workers, const abi::CpuKernel &code, const Kernel &kernel,
              const Geometry &geometry, std::span<const Argument> arguments)
      : CpuLaunch(workers, code, kernel, geometry, arguments), geometry(geometry),
        blocks(volumeOf(geometry.grid)), threadsInBlock(static_cast<int>(volumeOf(geometry.block))),
        allResident(kernel.widestBarrier > Scope::Block),
        scratchOffset(
            roundUp(sizeof(abi::CpuThreads) + geometry.dynamicSharedBytes, abi::kScratchAlignment)),
        frameBytes(roundUp(scratchOffset + code.scratchBytes, abi::kScratchAlignment)),
        shares(workers.pool.size()) {}

  Status reserve(const Kernel &kernel) {
    auto limit = static_cast<int64_t>(hostMemoryBytes() / 2 / frameBytes);
    if (allResident && blocks > limit)
      return Error{
          ErrorCode::LimitExceeded,
          concat(
              "kernel '", kernel.name,
              "' has a grid barrier, so all its blocks must be resident at once: the launch has ",
              blocks, ", and the limit on this CPU is ", limit),
          "launch fewer threads, and let each do more"};
    framesInShare =
        allResident ? blocks : std::max<int64_t>(1, std::min(blocks, limit / std::ssize(shares)));
    int64_t count = allResident ? blocks : framesInShare * std::ssize(shares);
    frames = DCC_TRY(GuardedMemory::allocate(count * frameBytes, kWorkerGuardBytes,
                                             GuardedMemory::Pages::Small));
    std::lock_guard lock(workers.turn);
    return blocks > 1 ? workers.pool.start() : Status();
  }

  Status run() override {
    for (Share &share : shares)
      share = {};
    for (isFirstPhase = true;; isFirstPhase = false) {
      DCC_TRY(runPhase());
      if (!atGridBarrier && !atSystemBarrier)
        return {};
      if (atSystemBarrier && geometry.member)
        geometry.member->arriveAndWait();
    }
  }

private:
  struct Resident {
    int64_t block;
    int64_t frame;
  };

  /// One worker's blocks and frames.
  struct alignas(64) Share {
    std::vector<Resident> active;
    std::vector<int64_t> freeFrames;
    int64_t framesUsed = 0;
  };

  /// The workers are free between phases, so that another member of the group can have them.
  Status runPhase() {
    std::lock_guard lock(workers.turn);
    nextBlock = 0;
    atGridBarrier = atSystemBarrier = false;
    return runWorkers(/*alone=*/blocks <= 1);
  }

  void takeWork(int worker, abi::CpuLaunch &call) override {
    constexpr int kGrowthDivisor = 4;
    Share &share = shares[worker];
    while (!hasFaulted()) {
      size_t before = share.active.size();
      std::erase_if(share.active,
                    [&](Resident resident) { return runBlock(share, resident, call); });
      if (share.active.size() < before && !share.active.empty())
        continue;
      if (admit(worker, 1 + std::ssize(share.active) / kGrowthDivisor))
        continue;
      if (share.active.empty())
        return;
      std::this_thread::yield();
    }
  }

  /// Takes up to `count` more blocks, and returns whether there were any.
  bool admit(int worker, int64_t count) {
    Share &share = shares[worker];
    size_t before = share.active.size();
    for (count = std::min(count, framesInShare - std::ssize(share.active));
         count > 0 && nextBlock < blocks; --count) {
      int64_t block = nextBlock++;
      if (block >= blocks)
        break;
      Resident resident = share.active.emplace_back(block, allResident ? block : takeFrame(worker));
      abi::CpuThreads &threads = getThreads(resident);
      if (isFirstPhase) {
        std::fill_n(threads.waits, threadsInBlock, 0);
        std::fill_n(threads.places, threadsInBlock, 0);
      } else {
        endAllWaits(threads, threadsInBlock);
      }
    }
    return share.active.size() > before;
  }

  int64_t takeFrame(int worker) {
    Share &share = shares[worker];
    if (share.freeFrames.empty())
      return worker * framesInShare + share.framesUsed++;
    int64_t frame = share.freeFrames.back();
    share.freeFrames.pop_back();
    return frame;
  }

  char *getFrame(Resident resident) const {
    return frames.usable().data() + resident.frame * frameBytes;
  }
  abi::CpuThreads &getThreads(Resident resident) const {
    return *reinterpret_cast<abi::CpuThreads *>(getFrame(resident));
  }

  /// Returns whether the block is done with this phase; if not, it spins.
  bool runBlock(Share &share, Resident resident, abi::CpuLaunch &call) {

    call.threads = &getThreads(resident);
    call.dynamicShared = call.threads + 1;
    auto x = static_cast<int32_t>(resident.block % geometry.grid[0]);
    auto y = static_cast<int32_t>(resident.block / geometry.grid[0] % geometry.grid[1]);
    auto z = static_cast<int32_t>(resident.block / geometry.grid[0] / geometry.grid[1]);
    BlockState state = BlockState::Running;
    // The block keeps its turn while ever fewer of its threads spin.
    int fewest = threadsInBlock + 1;
    while (state == BlockState::Running) {
      code.entry(&call, getFrame(resident) + scratchOffset, x, x + 1, y, z);
      int spinning = countSpinning(*call.threads, threadsInBlock);
      state = endWaits(*call.threads, threadsInBlock);
      if (spinning >= fewest)
        return false;
      fewest = spinning != 0 ? spinning : fewest;
    }
    if (state != BlockState::Finished)
      (state == BlockState::AtSystemBarrier ? atSystemBarrier : atGridBarrier)
          .store(true, std::memory_order_relaxed);
    else if (!allResident)
      share.freeFrames.push_back(resident.frame);
    return true;
  }

  Geometry geometry;
  int64_t blocks;
  int threadsInBlock;
  /// If so, a block's frame has its number. If not, each worker has `framesInShare` of its own.
  bool allResident;
  size_t scratchOffset;
  size_t frameBytes;
  int64_t framesInShare = 0;
  GuardedMemory frames;
  std::vector<Share> shares;

  bool isFirstPhase = true;
  std::atomic<int64_t> nextBlock = 0;
  std::atomic<bool> atGridBarrier = false;
  std::atomic<bool> atSystemBarrier = false;
};

} // namespace

Result<std::unique_ptr<Launch>> createRoundLaunch(CpuWorkers &workers, const abi::CpuKernel &code,
                                                  const Kernel &kernel, const Geometry &geometry,
                                                  std::span<const Argument> arguments) {
  auto launch =
      std::make_unique<RoundLaunch>(workers, code, kernel, groupThreads(geometry), arguments);
  DCC_TRY(launch->reserve(kernel));
  return launch;
}

} // namespace dcc::runtime
