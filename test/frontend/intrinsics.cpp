// RUN: dcc --emit=mlir -O0 %s | FileCheck %s
// The ops that the functions of kernel.h and the C library become.
#include <cassert>
#include <cmath>
#include <dotcompute/kernel.h>

// CHECK-LABEL: @atomics(
// CHECK: dotcompute.atomic umax {{.*}} relaxed grid : i32
// CHECK: dotcompute.atomic min {{.*}} relaxed grid : f64
// CHECK: dotcompute.load {{.*}} relaxed grid : i32
// CHECK: dotcompute.compare_exchange {{.*}} relaxed grid : i32
// CHECK: dotcompute.fence seq_cst grid
// CHECK: dotcompute.store {{.*}} relaxed grid : f64
[[dc::kernel]] void atomics(dc::span<unsigned> words, dc::span<double> reals) {
  dc::atomic_max(words[0], 1);
  dc::atomic_min(reals[0], 1);
  dc::atomic_compare_exchange(words[0], dc::atomic_load(words[1]), 2);
  dc::fence(dc::scope::grid);
  dc::atomic_store(reals[0], 3);
}

// CHECK-LABEL: @polls(
// CHECK: scf.while
// CHECK: dotcompute.load {{.*}} relaxed grid : i32
[[dc::kernel]] void polls(dc::span<volatile int> flags) {
  while (flags[0] == 0) {
  }
}

// CHECK-LABEL: @together(
// CHECK: dotcompute.shared size 192 align 4
// CHECK: dotcompute.shuffle xor {{.*}} : f32
// CHECK: dotcompute.shuffle xor {{.*}} : f32
// CHECK: dotcompute.barrier block
// CHECK: dotcompute.warp_reduce umin
[[dc::kernel]] void together(dc::span<unsigned> out, dc::vec<float, 2> v) {
  auto tile = dc::shared<dc::vec<float, 2>>(dc::max(8, 24));
  tile[0] = dc::shuffle_xor(v, 1);
  dc::barrier();
  out[0] = dc::warp_min(unsigned(tile[1].x));
}

// CHECK-LABEL: @spellings(
// CHECK: math.sin {{.*}} : f32
// CHECK: math.cos {{.*}} : f32
// CHECK: math.tan {{.*}} : f32
// CHECK: math.exp {{.*}} : f64
// CHECK: arith.extf {{.*}} : f16 to f32
// CHECK: math.rsqrt {{.*}} : f32
// CHECK: arith.minnumf
// CHECK: arith.maxui
[[dc::kernel]] void spellings(dc::span<float> out, float x, double d, dc::half h, unsigned u) {
  out[0] = dc::sin(x);
  out[1] = std::cos(x);
  out[2] = tanf(x);
  out[3] = exp(d);
  out[4] = dc::rsqrt(h);
  out[5] = dc::min(x, 1);
  out[6] = dc::max(u, 2);
}

// CHECK-LABEL: @asserts(
// CHECK: dotcompute.trap "assertion failed: n > 0"
[[dc::kernel]] void asserts(int n) { assert(n > 0); }
