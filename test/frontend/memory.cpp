// RUN: dcc --emit=mlir -O0 %s | FileCheck %s
#include <array>
#include <dotcompute/kernel.h>

struct Filter {
  std::array<float, 64> weights;
};

// A parameter that is only read is used where it is.
// CHECK-LABEL: @reads(
// CHECK-NOT: dotcompute.local
// CHECK: dotcompute.address
// CHECK-NOT: dotcompute.local
// CHECK: dotcompute.return
[[dc::kernel]] void reads(dc::span<float> out, Filter filter, int k) { out[0] = filter.weights[k]; }

// CHECK-LABEL: @writes(
// CHECK: dotcompute.local "filter" size 256 align 4
[[dc::kernel]] void writes(dc::span<float> out, Filter filter, int k) {
  filter.weights[k] = 1;
  out[0] = filter.weights[k / 2];
}

// CHECK-LABEL: @table(
// CHECK: %[[TABLE:.*]] = dotcompute.table align 2 [1, 0, -2, -1, 0, 0]
// CHECK: dotcompute.offset %[[TABLE]][%{{.*}} : i32] scale 2
[[dc::kernel]] void table(dc::span<short> out, int k) {
  const short steps[3] = {1, -2};
  out[0] = steps[k];
}

// CHECK-LABEL: @overflow(
// CHECK: arith.muli %arg2, %arg2 overflow<nsw> : i32
// CHECK: arith.muli %arg3, %arg3 : i32
[[dc::kernel]] void overflow(dc::span<int> a, dc::span<unsigned> b, int s, unsigned u) {
  a[0] = s * s;
  b[0] = u * u;
}

struct [[gnu::packed]] Packed {
  char tag;
  short value;
};

// CHECK-LABEL: @misaligned(
// CHECK: dotcompute.store {{.*}} : i8
// CHECK: dotcompute.store {{.*}} : i8
[[dc::kernel]] void misaligned(dc::span<Packed> all, short value) { all[0].value = value; }
