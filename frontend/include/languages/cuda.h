// Comes before each file of CUDA C, in place of the toolkit's headers. It has the language itself:
// qualifiers, vector types and indices. The file is parsed as C++, so each qualifier is a mark.
#pragma once
#pragma clang system_header

// clang-format off

#define __CUDACC__ 1
#define __CUDA_ARCH__ 700
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define CUDA_VERSION 12000
#define CUDART_VERSION 12000

// What nvcc includes unasked. Many programs have a `lerp` of their own, which C++20's would clash with.
#define lerp __dcc_standard_lerp
#include <math.h>
#undef lerp
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <dotcompute/kernel.h>

/// Tells dcc that the language is CUDA C.
namespace __dcc_cuda {}
/// A word by which dcc finds a kernel in text that does not parse.
inline constexpr int __dcc_kernel = 0;
/// dcc puts this at the end of the file, when a launch names an instance of a template.
#define __DCC_INSTANTIATE [[maybe_unused]] static const auto __dcc_instance = &__DCC_INSTANCE;

#define __global__ __attribute__((annotate("cuda::global", __dcc_kernel), unused))
#define __device__ __attribute__((annotate("cuda::device")))
#define __managed__ __attribute__((annotate("cuda::device"), annotate("cuda::set_by_host")))
#define __constant__ __attribute__((annotate("cuda::constant")))
// In a function, `thread_local` makes a variable static, and yet goes with `static` and `extern`.
#define __shared__ __attribute__((annotate("cuda::shared"))) thread_local
#define __host__
#define __forceinline__ inline
#define __noinline__
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __launch_bounds__(threads, ...)                                                            \
  __attribute__((annotate("dc::max_threads_per_block", threads)))                                  \
  __VA_OPT__(__DCC_MIN_BLOCKS(__VA_ARGS__))
#define __DCC_MIN_BLOCKS(blocks, ...)                                                              \
  __attribute__((annotate("dc::min_blocks_per_multiprocessor", (blocks) > 0 ? (blocks) : 1)))
#define __maxnreg__(count) __attribute__((annotate("dc::max_registers", count)))

#define __DCC_VECTOR(alignment) struct __attribute__((annotate("cuda::vector"), aligned(alignment)))
#define __DCC_VECTORS(name, type)                                                                  \
  __DCC_VECTOR(sizeof(type)) name##1 { type x; };                                                  \
  __DCC_VECTOR(2 * sizeof(type)) name##2 { type x, y; };                                           \
  __DCC_VECTOR(sizeof(type)) name##3 { type x, y, z; };                                            \
  __DCC_VECTOR(sizeof(type) < 4 ? 4 * sizeof(type) : 16) name##4 { type x, y, z, w; };             \
  constexpr name##1 make_##name##1(type x) { return {x}; }                                         \
  constexpr name##2 make_##name##2(type x, type y) { return {x, y}; }                              \
  constexpr name##3 make_##name##3(type x, type y, type z) { return {x, y, z}; }                   \
  constexpr name##4 make_##name##4(type x, type y, type z, type w) { return {x, y, z, w}; }

__DCC_VECTORS(char, signed char)
__DCC_VECTORS(uchar, unsigned char)
__DCC_VECTORS(short, short)
__DCC_VECTORS(ushort, unsigned short)
__DCC_VECTORS(int, int)
__DCC_VECTORS(uint, unsigned)
__DCC_VECTORS(long, long)
__DCC_VECTORS(ulong, unsigned long)
__DCC_VECTORS(longlong, long long)
__DCC_VECTORS(ulonglong, unsigned long long)
__DCC_VECTORS(float, float)
__DCC_VECTORS(double, double)
#undef __DCC_VECTORS

__DCC_VECTOR(4) dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 all) : x(all.x), y(all.y), z(all.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

extern __attribute__((annotate("cuda::index"))) const uint3 threadIdx, blockIdx;
extern __attribute__((annotate("cuda::index"))) const dim3 blockDim, gridDim;
inline constexpr int warpSize = dc::warp_size;

// clang-format on

#include "cuda_device.h"
#include "cuda_host.h"
#include "cuda_math.h"
