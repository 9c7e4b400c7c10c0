// RUN: dcc-opt %s --dc-cpu-lay-out-locals --canonicalize | FileCheck %s

// CHECK-LABEL: @interleaved
// CHECK:      %[[ALL:.*]] = dotcompute.shared "window" size 448 align 4
// CHECK:      %[[LANE:.*]] = dccpu.lane_index %c0_i32
// CHECK-NEXT: %[[OWN:.*]] = dotcompute.offset %[[ALL]][%[[LANE]] : i32] scale 4
// CHECK-NEXT: dotcompute.offset %[[OWN]][%arg0 : i32] scale 64
dotcompute.kernel @interleaved(%k: i32 {dotcompute.name = "k"}) {
  dccpu.lanes 1 x 16 group %k of 8 {
    %window = dotcompute.local "window" size 28 align 4
    %p = dotcompute.offset %window[%k : i32] scale 4
    dotcompute.store %k, %p : i32
  }
  dotcompute.return
}

// CHECK-LABEL: @escapes_and_outlives_its_group
// CHECK:      %[[ALL:.*]] = dotcompute.shared size 2048 align 8
// CHECK:      %[[GROUP:.*]] = dotcompute.offset %[[ALL]][%arg0 : i32] scale 256
// CHECK-NEXT: %[[LANE:.*]] = dccpu.lane_index
// CHECK-NEXT: dotcompute.offset %[[GROUP]][%[[LANE]] : i32] scale 16
dotcompute.kernel @escapes_and_outlives_its_group(%g: i32 {dotcompute.name = "g"}) {
  %node = dotcompute.local size 16 align 8
  dccpu.lanes 1 x 16 group %g of 8 {
    dotcompute.store %node, %node : !dotcompute.ptr
  }
  dotcompute.return
}
