// The code of each version. test/execution/coarsening proves its results.
//
// RUN: dcc -w %s --backends=cuda -o %t.dcm
// RUN: FileCheck %s --input-file=%t.dcm
// RUN: dcc -w %s --backends=cuda --disable-pass=dc-plan-versions -o %t.dcm
// RUN: not grep -a 2Eversion %t.dcm
#include <dotcompute/kernel.h>

// CHECK-LABEL: .entry twice$2Eversion0(
// CHECK:       ld.global.nc.v4.b32
// CHECK:       st.global.v4.b32
[[dc::kernel]] void twice(dc::span<const float> x, dc::span<float> y) {
  if (int i = dc::thread_id().x; i < y.size())
    y[i] = 2 * x[i];
}

// CHECK-LABEL: .entry count$2Eversion0(
// CHECK:       bar.sync
// CHECK:       red.relaxed.cta.shared.add.u32
// CHECK:       bar.sync
// CHECK:       red.relaxed.gpu.global.add.u32
[[dc::kernel]] void count(dc::span<const unsigned char> bytes, dc::span<int> bins) {
  if (int i = dc::thread_id().x; i < bytes.size())
    dc::atomic_add(bins[bytes[i]], 1);
}

// CHECK-LABEL: .entry pull$2Eversion0(
// CHECK:       rsqrt.approx.ftz.f32
// CHECK:       rsqrt.approx.f32
[[dc::kernel]] void pull(dc::span<float> x, float distance) {
  x[dc::thread_id().x] = dc::rsqrt(distance * distance + 0.01F) + dc::rsqrt(distance + 0.01F);
}

// Regrouping would change a sum of floats, and an ordered kernel's threads may wait for each other.
// CHECK-LABEL: .entry sum$2Eversion0(
// CHECK-NOT:   .shared
// CHECK-NOT:   ordered$2Eversion
[[dc::kernel]] void sum(dc::span<const float> x, dc::span<float> total) {
  dc::atomic_add(total[0], x[dc::thread_id().x]);
}

[[dc::kernel, dc::consistency(dc::order::release_acquire)]] void ordered(dc::span<int> x) {
  x[dc::thread_id().x] = 1;
}
