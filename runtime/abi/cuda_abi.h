// What the CUDA backend's code and the runtime agree on.
//
// An entry takes the kernel's parameters in order, and then a `CudaLaunch` by value:
//
//   span        its address, then its length as an int32
//   scalar      itself; a bool is one byte
//   aggregate   its bytes; or, under `kCudaAggregatesByAddress`, the address of a device copy
#pragma once

#include "runtime/abi/system_barrier.h"

namespace dcc::abi {

inline constexpr char kCudaTarget[] = "nvptx64-nvidia-cuda";
/// The feature of an image that is PTX, and no cubin.
inline constexpr char kCudaPtxFeature[] = "ptx";

/// The most bytes of parameters that every supported GPU and driver takes.
inline constexpr int64_t kCudaMaxParameterBytes = 4096;

/// The shared memory that a block may have without asking. Static arrays have no more.
inline constexpr int64_t kCudaUsualSharedBytes = int64_t{48} << 10;

/// One call of `cuLaunchKernel`. A grid with more than 65,535 blocks along y or z takes several.
struct CudaLaunch {
  /// The threads of the whole launch. A kernel that may run ungrouped ignores any beyond these
  /// along x, and along y and z if it reads them; along other axes, its block must be one thread.
  int32_t threads[3];
  /// The blocks of the whole launch.
  int32_t grid[3];
  /// Added to each block's index. The first is always zero.
  int32_t firstBlock[3];
  /// What the kernel sees as the size of its dynamic shared memory.
  int32_t dynamicSharedBytes;
  /// For a kernel with a grid or system barrier: a word of device memory that holds zero. A launch
  /// that ends without a fault leaves it so.
  uint64_t *gridBarrier;
  /// For a kernel with a system barrier. The last thread to return stores `kLeft`.
  SystemBarrier system;
};

// The names of the values in an image's entry. One that is absent is zero.

/// Static arrays that live in dynamic shared memory. A launch adds this to the size asked for.
inline constexpr char kCudaReservedSharedBytes[] = "reserved_shared_bytes";
/// Whether aggregates go by address, as they would not fit among the parameters.
inline constexpr char kCudaAggregatesByAddress[] = "aggregates_by_address";
/// The largest block that the kernel's hints allow.
inline constexpr char kCudaMaxBlockThreads[] = "max_block_threads";
/// A `CUfunc_cache`.
inline constexpr char kCudaCachePreference[] = "cache_preference";

/// If the image has an entry under the kernel's name plus this, a launch must use it whenever a
/// writable span overlaps another span.
inline constexpr char kCudaOverlapSuffix[] = ".overlap";

/// Entries under the kernel's name plus this and 0, 1, ... are faster versions, best first. One may
/// serve a launch whose spans are aligned as below, and of which none overlaps a writable one, if
/// its own values allow. A name that ends in an underscore takes an axis or a parameter's number.
inline constexpr char kCudaVersionSuffix[] = ".version";
inline constexpr int64_t kCudaVersionAlignment = 16;

/// The block that the launch must have.
inline constexpr char kCudaNeedsBlock[] = "needs_block_";
/// What an `int32_t` parameter must be a multiple of.
inline constexpr char kCudaNeedsMultiple[] = "needs_multiple_";
/// With fewer threads than this for each multiprocessor, the next version is faster.
inline constexpr char kCudaMinThreads[] = "min_threads";

/// The blocks whose work one does. `CudaLaunch::grid` is still the launch's own.
inline constexpr char kCudaMergedBlocks[] = "merged_blocks_";
/// The threads whose work one does, in any block. `CudaLaunch::threads` is still the launch's own.
inline constexpr char kCudaMergedThreads[] = "merged_threads_";
/// How far apart those threads are along x. The threads that run come in runs of this length.
inline constexpr char kCudaSpacing[] = "spacing";
/// The block that suits those threads best.
inline constexpr char kCudaGroup[] = "group_";
/// Whether those threads loop over the work, so that any grid does it all.
inline constexpr char kCudaStrides[] = "strides";

} // namespace dcc::abi
