// The functions of CUDA C that are about threads and memory. Most are templates, which lose to a
// program's own function of the same name, such as an `atomicAdd` of `double` for an old GPU.
#pragma once
#pragma clang system_header

// clang-format off

inline void __syncthreads() { dc::barrier(dc::scope::block); }
inline void __threadfence_block() { dc::fence(dc::scope::block); }
inline void __threadfence() { dc::fence(dc::scope::grid); }
inline void __threadfence_system() { dc::fence(dc::scope::system); }
inline void __trap() { __builtin_trap(); }
inline void __nanosleep(unsigned) {}

inline void __syncwarp(unsigned mask = ~0U) {
  if (mask == ~0U)
    return dc::barrier(dc::scope::warp);
  // Unlike a barrier, a ballot may stand where only some lanes go.
  dc::fence(dc::scope::warp);
  dc::ballot(true);
  dc::fence(dc::scope::warp);
}

inline int __syncthreads_count(int vote) {
  __shared__ int count;
  dc::atomic_exchange(count, 0);
  __syncthreads();
  if (vote)
    dc::atomic_add(count, 1);
  __syncthreads();
  int all = count;
  __syncthreads();
  return all;
}
inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
inline int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }

// Warps. The lanes that take part are those that run the call together, which a mask must name.

inline unsigned __activemask() { return dc::ballot(true); }
inline unsigned __ballot_sync(unsigned mask, int vote) { return dc::ballot(vote) & mask; }
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
inline int __uni_sync(unsigned mask, int vote) { return __all_sync(mask, vote) | !__any_sync(mask, vote); }
template <int = 0> unsigned __ballot(int vote) { return __ballot_sync(~0U, vote); }
template <int = 0> int __any(int vote) { return __any_sync(~0U, vote); }
template <int = 0> int __all(int vote) { return __all_sync(~0U, vote); }

// A `width` splits the warp into segments.
template <class _Value> _Value __shfl_sync(unsigned, _Value value, int lane, int width = warpSize) {
  return dc::shuffle(value, (width == warpSize ? 0 : dc::lane_id() & -width) | (lane & (width - 1)));
}
template <class _Value>
_Value __shfl_up_sync(unsigned, _Value value, unsigned distance, int width = warpSize) {
  _Value other = dc::shuffle_up(value, distance % warpSize);
  return width == warpSize || distance % warpSize <= (dc::lane_id() & (width - 1)) ? other : value;
}
template <class _Value>
_Value __shfl_down_sync(unsigned, _Value value, unsigned distance, int width = warpSize) {
  _Value other = dc::shuffle_down(value, distance % warpSize);
  return width == warpSize || (dc::lane_id() & (width - 1)) + distance % warpSize < width ? other : value;
}
/// A lane may read an earlier segment, but no later one.
template <class _Value> _Value __shfl_xor_sync(unsigned, _Value value, int bits, int width = warpSize) {
  _Value other = dc::shuffle_xor(value, bits & (warpSize - 1));
  int source = dc::lane_id() ^ (bits & (warpSize - 1));
  return width == warpSize || source <= (dc::lane_id() | (width - 1)) ? other : value;
}

#define __DCC_OLD_SHUFFLE(name)                                                                    \
  template <class _Value> _Value name(_Value value, int operand, int width = warpSize) {           \
    return name##_sync(~0U, value, operand, width);                                                \
  }
__DCC_OLD_SHUFFLE(__shfl) __DCC_OLD_SHUFFLE(__shfl_up) __DCC_OLD_SHUFFLE(__shfl_down) __DCC_OLD_SHUFFLE(__shfl_xor)
#undef __DCC_OLD_SHUFFLE

template <class _Value> unsigned __match_any_sync(unsigned mask, _Value value) {
  unsigned long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value < sizeof bits ? sizeof value : sizeof bits);
  unsigned peers = 0;
  for (unsigned left = __activemask(); left != 0;) {
    bool matches = dc::shuffle(bits, dc::ctz(left)) == bits;
    unsigned group = dc::ballot(matches);
    peers = matches ? group : peers;
    left &= ~group;
  }
  return peers & mask;
}
template <class _Value> unsigned __match_all_sync(unsigned mask, _Value value, int *agree) {
  *agree = __match_any_sync(mask, value) == (mask & __activemask());
  return *agree ? mask : 0;
}

// Lanes that run the call together may still be in groups with different masks.
#define __DCC_REDUCE(name, ...)                                                                    \
  template <class _Value> _Value __reduce_##name##_sync(unsigned mask, _Value value) {             \
    _Value all = value;                                                                            \
    mask &= ~(1U << dc::lane_id());                                                                \
    for (unsigned left = __activemask(); left != 0; left &= left - 1)                              \
      if (_Value other = dc::shuffle(value, dc::ctz(left)); mask & left & -left)                   \
        all = __VA_ARGS__;                                                                         \
    return all;                                                                                    \
  }
__DCC_REDUCE(add, unsigned(all) + unsigned(other))
__DCC_REDUCE(min, dc::min(all, other))
__DCC_REDUCE(max, dc::max(all, other))
__DCC_REDUCE(and, all & other)
__DCC_REDUCE(or, all | other)
__DCC_REDUCE(xor, all ^ other)
#undef __DCC_REDUCE

// Atomics. Each is atomic among all who share the memory, whatever scope its name has.

#define __DCC_SCOPES(declare, name, ...)                                                           \
  declare(name, __VA_ARGS__) declare(name##_block, __VA_ARGS__) declare(name##_system, __VA_ARGS__)
#define __DCC_UPDATE(name, function, type)                                                         \
  template <int = 0> type name(type *address, type value) { return function(*address, value); }
#define __DCC_SWAP(name, type)                                                                     \
  template <int = 0> type name(type *address, type expected, type desired) {                       \
    return dc::atomic_compare_exchange(*address, expected, desired);                               \
  }
#define __DCC_INTEGER_UPDATE(name, function)                                                       \
  __DCC_SCOPES(__DCC_UPDATE, name, function, int)                                                  \
  __DCC_SCOPES(__DCC_UPDATE, name, function, unsigned)                                             \
  __DCC_SCOPES(__DCC_UPDATE, name, function, unsigned long long)

template <bool _Up> unsigned __dcc_wrap(unsigned &target, unsigned limit) {
  // With this limit, counting wraps as addition does.
  if (limit == ~0U)
    return dc::atomic_add(target, _Up ? 1U : ~0U);
  unsigned old = dc::atomic_load(target), seen;
  do {
    seen = old;
    unsigned next = _Up ? (seen >= limit ? 0 : seen + 1) : (seen == 0 || seen > limit ? limit : seen - 1);
    old = dc::atomic_compare_exchange(target, seen, next);
  } while (old != seen);
  return old;
}

__DCC_INTEGER_UPDATE(atomicAdd, dc::atomic_add)
__DCC_INTEGER_UPDATE(atomicSub, dc::atomic_sub)
__DCC_INTEGER_UPDATE(atomicExch, dc::atomic_exchange)
__DCC_INTEGER_UPDATE(atomicMin, dc::atomic_min)
__DCC_INTEGER_UPDATE(atomicMax, dc::atomic_max)
__DCC_INTEGER_UPDATE(atomicAnd, dc::atomic_and)
__DCC_INTEGER_UPDATE(atomicOr, dc::atomic_or)
__DCC_INTEGER_UPDATE(atomicXor, dc::atomic_xor)
__DCC_SCOPES(__DCC_UPDATE, atomicAdd, dc::atomic_add, float)
__DCC_SCOPES(__DCC_UPDATE, atomicAdd, dc::atomic_add, double)
__DCC_SCOPES(__DCC_UPDATE, atomicExch, dc::atomic_exchange, float)
__DCC_SCOPES(__DCC_UPDATE, atomicMin, dc::atomic_min, long long)
__DCC_SCOPES(__DCC_UPDATE, atomicMax, dc::atomic_max, long long)
__DCC_SCOPES(__DCC_UPDATE, atomicInc, __dcc_wrap<true>, unsigned)
__DCC_SCOPES(__DCC_UPDATE, atomicDec, __dcc_wrap<false>, unsigned)
__DCC_SCOPES(__DCC_SWAP, atomicCAS, int)
__DCC_SCOPES(__DCC_SWAP, atomicCAS, unsigned)
__DCC_SCOPES(__DCC_SWAP, atomicCAS, unsigned long long)
#undef __DCC_INTEGER_UPDATE
#undef __DCC_SCOPES
#undef __DCC_SWAP
#undef __DCC_UPDATE

// Cache hints.

#define __DCC_LOAD(name) template <class _Value> _Value name(const _Value *address) { return *address; }
#define __DCC_STORE(name)                                                                          \
  template <class _Value> void name(_Value *address, dc::detail::given<_Value> value) { *address = value; }
__DCC_LOAD(__ldg) __DCC_LOAD(__ldca) __DCC_LOAD(__ldcs) __DCC_LOAD(__ldlu)
__DCC_STORE(__stwb) __DCC_STORE(__stcg) __DCC_STORE(__stcs) __DCC_STORE(__stwt)
#undef __DCC_LOAD
#undef __DCC_STORE

/// Programs use these two to see what another block has stored.
template <class _Value> _Value __ldcv(const _Value *address) {
  if constexpr (dc::detail::number<_Value>)
    return *static_cast<const volatile _Value *>(address);
  else
    return *address;
}
template <class _Value> _Value __ldcg(const _Value *address) { return __ldcv(address); }

// Textures and surfaces are declared only so that a kernel which uses them is refused by name.

enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D, cudaTextureType1DLayered, cudaTextureType2DLayered };
enum { cudaSurfaceType1D = 1, cudaSurfaceType2D, cudaSurfaceType3D };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;

template <class _Texel, int = 1, cudaTextureReadMode = cudaReadModeElementType> struct texture {
  int normalized, filterMode, addressMode[3];
};
template <class _Texel, int = 1> struct surface {};

#define __DCC_TEXTURE __attribute__((annotate("cuda::texture")))
#define __DCC_FETCH(name)                                                                          \
  template <class _Texel, int _Rank, cudaTextureReadMode _Mode>                                    \
  __DCC_TEXTURE _Texel name(const texture<_Texel, _Rank, _Mode> &, ...);                           \
  template <class _Texel> __DCC_TEXTURE _Texel name(cudaTextureObject_t, ...);                     \
  template <class _Texel> __DCC_TEXTURE void name(_Texel *, cudaTextureObject_t, ...);
#define __DCC_SURFACE(name)                                                                        \
  template <class _Texel = void, class... _Rest> __DCC_TEXTURE _Texel name(const _Rest &...);
__DCC_FETCH(tex1Dfetch) __DCC_FETCH(tex1D) __DCC_FETCH(tex2D) __DCC_FETCH(tex3D)
__DCC_FETCH(tex1DLayered) __DCC_FETCH(tex2DLayered) __DCC_FETCH(tex2DLod) __DCC_FETCH(texCubemap)
__DCC_SURFACE(surf1Dread) __DCC_SURFACE(surf2Dread) __DCC_SURFACE(surf3Dread)
__DCC_SURFACE(surf1Dwrite) __DCC_SURFACE(surf2Dwrite) __DCC_SURFACE(surf3Dwrite)
#undef __DCC_FETCH
#undef __DCC_SURFACE
#undef __DCC_TEXTURE
