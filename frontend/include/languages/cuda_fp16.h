// Stands in for <cuda_fp16.h>. `__half` is `dc::half`.
#pragma once
#pragma clang system_header

// clang-format off

typedef dc::half __half, half;

__DCC_VECTOR(4) __half2 { __half x, y; };
typedef __half2 half2;

inline __half __float2half(float x) { return __half(x); }
inline __half __float2half_rn(float x) { return __half(x); }
inline __half __double2half(double x) { return __half(x); }
inline __half __int2half_rn(int x) { return __half(x); }
inline float __half2float(__half x) { return x; }
inline int __half2int_rn(__half x) { return __float2int_rn(x); }
inline int __half2int_rz(__half x) { return __float2int_rz(x); }
inline short __half_as_short(__half x) { return __builtin_bit_cast(short, x); }
inline unsigned short __half_as_ushort(__half x) { return __builtin_bit_cast(unsigned short, x); }
inline __half __short_as_half(short x) { return __builtin_bit_cast(__half, x); }
inline __half __ushort_as_half(unsigned short x) { return __builtin_bit_cast(__half, x); }

inline __half2 make_half2(__half x, __half y) { return {x, y}; }
inline __half2 __halves2half2(__half x, __half y) { return {x, y}; }
inline __half2 __half2half2(__half x) { return {x, x}; }
inline __half2 __float2half2_rn(float x) { return {__half(x), __half(x)}; }
inline __half2 __floats2half2_rn(float x, float y) { return {__half(x), __half(y)}; }
inline __half2 __float22half2_rn(float2 pair) { return {__half(pair.x), __half(pair.y)}; }
inline float2 __half22float2(__half2 pair) { return {pair.x, pair.y}; }
inline __half __low2half(__half2 pair) { return pair.x; }
inline __half __high2half(__half2 pair) { return pair.y; }
inline float __low2float(__half2 pair) { return pair.x; }
inline float __high2float(__half2 pair) { return pair.y; }

#define __DCC_UNARY(name, pair, ...)                                                               \
  inline __half name(__half x) { return __VA_ARGS__; }                                             \
  inline __half2 pair(__half2 x) { return {name(x.x), name(x.y)}; }
#define __DCC_BINARY(name, ...)                                                                    \
  inline __half name(__half x, __half y) { return __VA_ARGS__; }                                   \
  inline __half2 name##2(__half2 x, __half2 y) { return {name(x.x, y.x), name(x.y, y.y)}; }
#define __DCC_OPERATOR(name, sign)                                                                 \
  __DCC_BINARY(name, x sign y)                                                                     \
  inline __half2 operator sign(__half2 x, __half2 y) { return name##2(x, y); }                     \
  inline __half2 &operator sign##=(__half2 &x, __half2 y) { return x = x sign y; }
#define __DCC_MATH(name) __DCC_UNARY(h##name, h2##name, dc::name(x))
#define __DCC_TEST(name, sign) inline bool name(__half x, __half y) { return x sign y; }

__DCC_OPERATOR(__hadd, +) __DCC_OPERATOR(__hsub, -) __DCC_OPERATOR(__hmul, *) __DCC_OPERATOR(__hdiv, /)
__DCC_BINARY(__hmin, dc::min(x, y)) __DCC_BINARY(__hmax, dc::max(x, y))
__DCC_UNARY(__hneg, __hneg2, -x) __DCC_UNARY(__habs, __habs2, dc::abs(x)) __DCC_UNARY(hrcp, h2rcp, 1 / x)
__DCC_MATH(sqrt) __DCC_MATH(rsqrt) __DCC_MATH(exp) __DCC_MATH(exp2) __DCC_MATH(log) __DCC_MATH(log2) __DCC_MATH(log10)
__DCC_MATH(sin) __DCC_MATH(cos) __DCC_MATH(floor) __DCC_MATH(ceil) __DCC_MATH(trunc) __DCC_MATH(rint)
__DCC_TEST(__heq, ==) __DCC_TEST(__hlt, <) __DCC_TEST(__hle, <=) __DCC_TEST(__hgt, >) __DCC_TEST(__hge, >=)

inline bool __hne(__half x, __half y) { return x < y || x > y; }
inline bool __hisnan(__half x) { return x != x; }
inline __half2 __h2div(__half2 x, __half2 y) { return x / y; }
inline __half __hfma(__half x, __half y, __half z) { return dc::fma(x, y, z); }
inline __half2 __hfma2(__half2 x, __half2 y, __half2 z) { return {__hfma(x.x, y.x, z.x), __hfma(x.y, y.y, z.y)}; }

#undef __DCC_BINARY
#undef __DCC_MATH
#undef __DCC_OPERATOR
#undef __DCC_TEST
#undef __DCC_UNARY
