// RUN: dcc-opt %s --dc-cpu-version-interior --canonicalize | FileCheck %s

// CHECK-LABEL: @check_and_clamp
// CHECK:      arith.addi %arg0, %c15_i32
// CHECK:      scf.if
// CHECK-NEXT:   dccpu.lanes
// CHECK-NEXT:     %[[I:.*]] = dccpu.lane_index
// CHECK-NEXT:     dotcompute.store %[[I]]
// CHECK-NEXT:   }
// CHECK-NEXT: } else {
// CHECK:          scf.if
// CHECK-NEXT:       arith.maxsi
// CHECK-NEXT:       arith.minsi
func.func @check_and_clamp(%first: i32, %low: i32, %n: i32, %p: !dotcompute.ptr) {
  dccpu.lanes 1 x 16 group %first of 1 {
    %i = dccpu.lane_index %first
    %inside = arith.cmpi slt, %i, %n : i32
    scf.if %inside {
      %raised = arith.maxsi %i, %low : i32
      %clamped = arith.minsi %raised, %n : i32
      dotcompute.store %clamped, %p : i32
    }
  }
  return
}

// The bound is not known until the lanes run.
// CHECK-LABEL: @loaded_bound
// CHECK-NEXT: dccpu.lanes
// CHECK:        arith.minsi
func.func @loaded_bound(%first: i32, %p: !dotcompute.ptr) {
  dccpu.lanes 1 x 16 group %first of 1 {
    %i = dccpu.lane_index %first
    %n = dotcompute.load %p : i32
    %clamped = arith.minsi %i, %n : i32
    dotcompute.store %clamped, %p : i32
  }
  return
}
