// RUN: not dcc --emit=mlir %s 2>&1 | FileCheck %s --implicit-check-not=error:
#include <algorithm>
#include <dotcompute/kernel.h>
#include <vector>

// CHECK: call-chains.cpp:[[@LINE+3]]:{{[0-9]+}}: error: a kernel cannot use 'new' or 'delete'
template <class T>
T *fresh() {
  return new T;
}
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: note: in 'fresh<int>', called here
int middle() { return *fresh<int>(); }
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: note: in 'middle', called here
// CHECK: :[[@LINE+1]]:21: note: in kernel 'deep'
[[dc::kernel]] void deep(dc::span<int> out) { out[0] = middle(); }

// An error inside a library is reported once, at the user's line.
[[dc::kernel]] void library(int n) {
  // CHECK: call-chains.cpp:[[@LINE+3]]:20: error: a kernel cannot use 'new' or 'delete'
  // CHECK: note: the call leads here, in 'std::
  // CHECK: :[[@LINE-3]]:21: note: in kernel 'library'
  std::vector<int> cells(n);
}

bool isOdd(int n);
// CHECK: :[[@LINE+4]]:{{[0-9]+}}: error: a kernel cannot use recursion, but 'isEven' is called while it is running
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: note: in 'isOdd', called here
// CHECK: :[[@LINE+3]]:{{[0-9]+}}: note: in 'isEven', called here
bool isEven(int n) { return n == 0 || isOdd(n - 1); }
bool isOdd(int n) { return n != 0 && isEven(n - 1); }
[[dc::kernel]] void parity(dc::span<int> out) { out[0] = isEven(out[0]); }

// CHECK: call-chains.cpp:[[@LINE+1]]:{{[0-9]+}}: error: a kernel cannot use recursion, but 'std::__introsort_loop
[[dc::kernel]] void sorts(dc::span<int> out) { std::sort(out.begin(), out.end()); }

// Calling one function twice is no recursion, and nor is what Clang can compute.
constexpr int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
int twice(int n) { return 2 * n; }
[[dc::kernel]] void fine(dc::span<int> out) { out[0] = twice(twice(factorial(5))); }
