/* What the headers that dcc generates build on: the host's view of the kernels' types. */
#ifndef DOTCOMPUTE_TYPES_H
#define DOTCOMPUTE_TYPES_H

#include "runtime.h"

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, bugprone-macro-parentheses): this is C.
 */
#ifdef __cplusplus
#include <array>
#define DC_C_LINKAGE extern "C"
#define DC_CHECK_LAYOUT(fact) static_assert(fact, "the host and the kernel disagree: " #fact)
#define DC_ARRAY(name, element, count) using name = ::std::array<element, count>
#else
#include <stdbool.h>
#define DC_C_LINKAGE
#define DC_CHECK_LAYOUT(fact)                                                                      \
  __extension__ _Static_assert(fact, "the host and the kernel disagree: " #fact)
#define DC_ARRAY(name, element, count)                                                             \
  typedef struct name {                                                                            \
    element values[count];                                                                         \
  } name
#endif

#if defined(__cplusplus) && __cplusplus >= 201703L && defined(__cpp_exceptions)
#include "runtime.hpp"
#define DC_HAS_CPP_API
/* A span of these also takes elements of the kernel's own type. */
#define DC_TWIN(element, count) using dc_twin = ::dc::vec<element, count>;
#else
#define DC_TWIN(element, count)
#endif

/* GCC has _Float16 in C++ from version 13, and on x86-64 from 12. */
#if defined(__FLT16_MAX__) &&                                                                      \
    (!defined(__cplusplus) || defined(__clang__) || defined(__x86_64__) || __GNUC__ >= 13)
__extension__ typedef _Float16 dc_half;
#else
typedef struct dc_half {
  uint16_t bits;
} dc_half;
#endif

/* dc::vec<float, 4> is dc_float32x4. */
#define DC_VECTORS(name, element)                                                                  \
  typedef struct dc_##name##x2 {                                                                   \
    DC_TWIN(element, 2) element x, y;                                                              \
  } dc_##name##x2;                                                                                 \
  typedef struct dc_##name##x3 {                                                                   \
    DC_TWIN(element, 3) element x, y, z;                                                           \
  } dc_##name##x3;                                                                                 \
  typedef struct dc_##name##x4 {                                                                   \
    DC_TWIN(element, 4) element x, y, z, w;                                                        \
  } dc_##name##x4

DC_VECTORS(bool, bool);
DC_VECTORS(int8, int8_t);
DC_VECTORS(int16, int16_t);
DC_VECTORS(int32, int32_t);
DC_VECTORS(int64, int64_t);
DC_VECTORS(uint8, uint8_t);
DC_VECTORS(uint16, uint16_t);
DC_VECTORS(uint32, uint32_t);
DC_VECTORS(uint64, uint64_t);
DC_VECTORS(float16, dc_half);
DC_VECTORS(float32, float);
DC_VECTORS(float64, double);

#undef DC_VECTORS
#undef DC_TWIN
/* NOLINTEND(modernize-*, readability-identifier-naming, bugprone-macro-parentheses) */

#endif
