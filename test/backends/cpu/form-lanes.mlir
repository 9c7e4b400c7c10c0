// RUN: dcc-opt %s --dc-cpu-form-lanes --canonicalize --split-input-file --verify-diagnostics | FileCheck %s

// A global index that is spelled out needs no block either.
// CHECK-LABEL: @rows
// CHECK:      %begin, %end, %y, %z = dccpu.work
// CHECK:      scf.for %[[FIRST:.*]] = %begin to %end step %c32_i32
// CHECK-NEXT:   dccpu.lanes 2 x 16
// CHECK-NEXT:     %[[X:.*]] = dccpu.lane_index %[[FIRST]]
// CHECK-NEXT:     arith.cmpi slt, %[[X]], %end
// CHECK:            dotcompute.store %[[X]]
dotcompute.kernel @rows(%out: !dotcompute.span<i32> {dotcompute.name = "out"})
    attributes {dccpu.vectors = array<i32: 16, 2>} {
  %p = dotcompute.data %out : !dotcompute.span<i32>
  %block = dotcompute.block_id x
  %size = dotcompute.block_dim x
  %t = dotcompute.thread_idx x
  %first = arith.muli %block, %size : i32
  %i = arith.addi %first, %t : i32
  dotcompute.store %i, %p : i32
  dotcompute.return
}

// The declared block fills its vectors, and so has no bounds check. Others have one.
// CHECK-LABEL: @blocks
// CHECK-SAME:  dccpu.blockwise
// CHECK:       dccpu.lanes 1 x 8 group %{{.*}} of 4 {
// CHECK-NEXT:    dccpu.lane_index
// CHECK-NEXT:    dotcompute.atomic
// CHECK:       } else {
// CHECK:       dccpu.lanes 2 x 16 group %{{.*}} of 1024 {
// CHECK-NEXT:    dccpu.lane_index
// CHECK-NEXT:    arith.cmpi slt
dotcompute.kernel @blocks() attributes {block_size = array<i32: 8, 4, 1>, dccpu.vectors = array<i32: 16, 4>} {
  %s = dotcompute.shared size 4 align 4
  %t = dotcompute.thread_idx x
  %old = dotcompute.atomic add %s, %t relaxed block : i32
  dotcompute.return
}

// -----

// expected-error @below {{the kernel has no plan from dc-cpu-plan-vectors}}
dotcompute.kernel @unplanned() {
  dotcompute.return
}

// -----

// expected-error @below {{the kernel's barriers need dc-cpu-split-barriers}}
dotcompute.kernel @unsplit() attributes {dccpu.vectors = array<i32: 16, 1>} {
  dotcompute.barrier block
  dotcompute.return
}
