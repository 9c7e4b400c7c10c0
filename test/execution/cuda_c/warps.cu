// Warps: shuffles, cooperative groups, and old code that takes lockstep for granted.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__device__ void fold_warp(volatile int *sums, unsigned t) {
  sums[t] += sums[t + 32];
  sums[t] += sums[t + 16];
  for (int gap = 8; gap > 0; gap /= 2)
    if (t < gap)
      sums[t] += sums[t + gap];
}

__global__ void lockstep_sum(const int *in, int *out) {
  __shared__ int sums[64];
  sums[threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32)
    fold_warp(sums, threadIdx.x);
  if (threadIdx.x == 0)
    out[blockIdx.x] = sums[0];
}

__global__ void lockstep_scan(int *data) {
  extern volatile __shared__ int sums[];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  sums[t] = data[i];
  for (int gap = 1; gap < warpSize; gap *= 2)
    if (t % warpSize >= gap)
      sums[t] += sums[t - gap];
  data[i] = sums[t ^ 1];
}

__global__ void shuffles(const int *in, int4 *out, uint3 *votes) {
  int value = in[threadIdx.x];
  out[threadIdx.x] = make_int4(__shfl_sync(~0U, value, 11, 8), __shfl_up_sync(~0U, value, 3, 16),
                               __shfl_down(value, 2, 4), __shfl_xor_sync(~0U, value, 8, 8));
  votes[threadIdx.x] = {__ballot_sync(~0U, value & 1), __match_any_sync(~0U, value % 3),
                        __reduce_add_sync(~0U, unsigned(value))};
}

__device__ int sum(cg::thread_group group, int *room, int value) {
  for (int gap = group.size() / 2; gap > 0; gap /= 2) {
    room[group.thread_rank()] = value;
    group.sync();
    value += room[group.thread_rank() ^ gap];
    group.sync();
  }
  return value;
}

__global__ void groups(const int *in, int4 *out) {
  __shared__ int room[64];
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  int value = in[block.thread_rank()];
  int whole = sum(block, room, value);
  int part = sum(tile, room + 8 * tile.meta_group_rank(), value);
  out[block.thread_rank()] = make_int4(whole, part, cg::reduce(tile, value, cg::greater<int>()),
                                       cg::exclusive_scan(tile, value));
}
