// RUN: dcc-opt %s --dc-coarsen=x=2 --canonicalize --cse | FileCheck %s
// RUN: not dcc-opt %s --dc-coarsen=x=17 2>&1 | grep -F "coarsened by 1 to 16"

// The guard is tested first, and the two threads share the load of the factor.
// CHECK-LABEL: @scale
// CHECK:       arith.cmpi slt
// CHECK:       arith.cmpi slt
// CHECK:       scf.if
// CHECK-NEXT:    dotcompute.data
// CHECK-NEXT:    dotcompute.data
// CHECK-NEXT:    %[[FACTOR:.*]] = dotcompute.load
// CHECK-NEXT:    dotcompute.offset
// CHECK-NEXT:    dotcompute.offset
// CHECK-NEXT:    dotcompute.store %[[FACTOR]]
// CHECK-NEXT:    dotcompute.store %[[FACTOR]]
// CHECK-NEXT:  } else {
// CHECK-NEXT:    scf.while
dotcompute.kernel @scale(%by: !dotcompute.span<const f32> {dotcompute.name = "by"},
                         %y: !dotcompute.span<f32> {dotcompute.name = "y"},
                         %n: i32 {dotcompute.name = "n"}) {
  %first = dotcompute.data %by : !dotcompute.span<const f32>
  %data = dotcompute.data %y : !dotcompute.span<f32>
  %i = dotcompute.thread_id x
  %inside = arith.cmpi slt, %i, %n : i32
  scf.if %inside {
    %factor = dotcompute.load %first : f32
    %place = dotcompute.offset %data[%i : i32] scale 4
    dotcompute.store %factor, %place : f32
  }
  dotcompute.return
}

// Every block fills one of the arrays alike, so only the other is doubled.
// CHECK-LABEL:   @blocks
// CHECK-COUNT-3: dotcompute.shared
// CHECK-NEXT:    dotcompute.grid_dim
dotcompute.kernel @blocks() {
  %alike = dotcompute.shared size 4 align 4
  %own = dotcompute.shared size 4 align 4
  %t = dotcompute.thread_idx x
  %block = dotcompute.block_id x
  dotcompute.store %t, %alike : i32
  dotcompute.store %block, %own : i32
  dotcompute.barrier block
  dotcompute.return
}
