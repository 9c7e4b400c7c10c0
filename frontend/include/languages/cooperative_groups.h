// Stands in for CUDA's <cooperative_groups.h>: blocks, their tiles, and the grid.
#pragma once
#pragma clang system_header

// clang-format off

namespace cooperative_groups {

/// A block, or a tile of up to a warp. Its size is a constant wherever the group is made.
class thread_group {
public:
  /// 0 stands for the block.
  explicit thread_group(unsigned tile) : tile(tile) {}

  unsigned size() const { return tile ? tile : blockDim.x * blockDim.y * blockDim.z; }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const {
    unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    return tile ? rank % tile : rank;
  }
  void sync() const {
    if (tile == 0) __syncthreads();
    else if (tile == 2) dc::tile_barrier<2>();
    else if (tile == 4) dc::tile_barrier<4>();
    else if (tile == 8) dc::tile_barrier<8>();
    else if (tile == 16) dc::tile_barrier<16>();
    else if (tile == 32) __syncwarp();
    else if (tile != 1) __trap();
  }

private:
  unsigned tile;
};

struct thread_block : thread_group {
  thread_block() : thread_group(0) {}

  static void sync() { __syncthreads(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
};

template <unsigned _Size, class _Parent = void> class thread_block_tile : public thread_group {
  static_assert(_Size != 0 && _Size <= warpSize && (_Size & (_Size - 1)) == 0,
                "a tile has 1, 2, 4, 8, 16 or 32 threads");

public:
  thread_block_tile(unsigned rank, unsigned count) : thread_group(_Size), rank(rank), count(count) {}
  template <class _Other>
  thread_block_tile(const thread_block_tile<_Size, _Other> &other)
      : thread_block_tile(other.meta_group_rank(), other.meta_group_size()) {}

  static constexpr unsigned size() { return _Size; }
  static constexpr unsigned num_threads() { return _Size; }
  static unsigned thread_rank() { return dc::lane_id() % _Size; }
  unsigned meta_group_rank() const { return rank; }
  unsigned meta_group_size() const { return count; }
  static void sync() {
    if constexpr (_Size == warpSize) __syncwarp();
    else dc::tile_barrier<_Size>();
  }

  template <class _Value> _Value shfl(_Value value, int lane) const { return __shfl(value, lane, _Size); }
  template <class _Value> _Value shfl_up(_Value value, unsigned by) const { return __shfl_up(value, by, _Size); }
  template <class _Value> _Value shfl_down(_Value value, unsigned by) const { return __shfl_down(value, by, _Size); }
  template <class _Value> _Value shfl_xor(_Value value, unsigned bits) const { return __shfl_xor(value, bits, _Size); }
  template <class _Value> unsigned match_any(_Value value) const { return own(__match_any_sync(~0U, value)); }
  unsigned ballot(int vote) const { return own(dc::ballot(vote)); }
  int any(int vote) const { return ballot(vote) != 0; }
  int all(int vote) const { return ballot(!vote) == 0; }

private:
  /// This tile's bits, of those of the warp.
  static unsigned own(unsigned lanes) { return lanes >> (dc::lane_id() & -_Size) & ~0U >> (warpSize - _Size); }

  unsigned rank, count;
};

struct grid_group {
  static bool is_valid() { return true; }
  static void sync() { dc::barrier(dc::scope::grid); }
  static dim3 block_index() { return blockIdx; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_blocks() { return gridDim; }
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_rank() { return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  static unsigned long long size() { return num_blocks() * thread_block().size(); }
  static unsigned long long num_threads() { return size(); }
  static unsigned long long thread_rank() { return block_rank() * thread_block().size() + thread_block().thread_rank(); }
};

/// The lanes of the warp that get here together.
class coalesced_group {
public:
  unsigned size() const { return __popc(lanes); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return __popc(lanes & ((1U << dc::lane_id()) - 1)); }
  void sync() const { __syncwarp(0); }
  int any(int vote) const { return __any_sync(lanes, vote); }
  int all(int vote) const { return __all_sync(lanes, vote); }
  template <class _Value> _Value shfl(_Value value, unsigned rank) const {
    unsigned rest = lanes;
    for (; rank != 0 && rest != 0; --rank)
      rest &= rest - 1;
    return dc::shuffle(value, __ffs(rest) - 1);
  }

private:
  unsigned lanes = __activemask();
};

inline thread_block this_thread_block() { return {}; }
inline thread_block_tile<1> this_thread() { return {0, 1}; }
inline grid_group this_grid() { return {}; }
inline coalesced_group coalesced_threads() { return {}; }

template <unsigned _Size, class _Parent> thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &parent) {
  return {parent.thread_rank() / _Size, (parent.size() + _Size - 1) / _Size};
}
inline thread_group tiled_partition(const thread_group &, unsigned size) { return thread_group(size); }

template <class _Group> void sync(const _Group &group) { group.sync(); }
template <class _Group> void synchronize(const _Group &group) { group.sync(); }
template <class _Group> auto thread_rank(const _Group &group) { return group.thread_rank(); }
template <class _Group> auto group_size(const _Group &group) { return group.size(); }

#define __DCC_OPERATION(name, ...)                                                                 \
  template <class _Value> struct name {                                                            \
    _Value operator()(_Value x, _Value y) const { return __VA_ARGS__; }                            \
  };
__DCC_OPERATION(plus, x + y) __DCC_OPERATION(less, y < x ? y : x) __DCC_OPERATION(greater, x < y ? y : x)
__DCC_OPERATION(bit_and, x & y) __DCC_OPERATION(bit_or, x | y) __DCC_OPERATION(bit_xor, x ^ y)
#undef __DCC_OPERATION

template <unsigned _Size, class _Parent, class _Value, class _Operation>
_Value reduce(const thread_block_tile<_Size, _Parent> &tile, _Value value, _Operation combine) {
  for (unsigned gap = _Size / 2; gap != 0; gap /= 2)
    value = combine(value, tile.shfl_xor(value, gap));
  return value;
}

template <unsigned _Size, class _Parent, class _Value, class _Operation = plus<_Value>>
_Value inclusive_scan(const thread_block_tile<_Size, _Parent> &tile, _Value value, _Operation combine = {}) {
  for (unsigned gap = 1; gap < _Size; gap *= 2)
    if (_Value earlier = tile.shfl_up(value, gap); tile.thread_rank() >= gap)
      value = combine(earlier, value);
  return value;
}

template <unsigned _Size, class _Parent, class _Value, class _Operation = plus<_Value>>
_Value exclusive_scan(const thread_block_tile<_Size, _Parent> &tile, _Value value, _Operation combine = {}) {
  _Value earlier = tile.shfl_up(inclusive_scan(tile, value, combine), 1);
  return tile.thread_rank() == 0 ? _Value() : earlier;
}

} // namespace cooperative_groups
