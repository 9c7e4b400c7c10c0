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

// CHECK-LABEL: @row_and_column
// CHECK:      %[[ROW:.*]] = arith.divui
// CHECK:      scf.if
// CHECK-NEXT:   dccpu.lanes
// CHECK-NEXT:     %[[I:.*]] = dccpu.lane_index
// CHECK-NEXT:     dotcompute.store %[[ROW]]
// CHECK-NEXT:     arith.subi %[[I]]
// CHECK:      } else {
// CHECK:          arith.divsi
func.func @row_and_column(%first: i32, %width: i32, %p: !dotcompute.ptr) {
  dccpu.lanes 1 x 16 group %first of 1 {
    %i = dccpu.lane_index %first
    %y = arith.divsi %i, %width : i32
    dotcompute.store %y, %p : i32
    %x = arith.remsi %i, %width : i32
    dotcompute.store %x, %p : i32
  }
  return
}

// Every group would cross the end of a row.
// CHECK-LABEL: @short_rows
// CHECK-NEXT: arith.constant
// CHECK-NEXT: dccpu.lanes
func.func @short_rows(%first: i32, %p: !dotcompute.ptr) {
  dccpu.lanes 1 x 16 group %first of 1 {
    %i = dccpu.lane_index %first
    %three = arith.constant 3 : i32
    %x = arith.remsi %i, %three : i32
    dotcompute.store %x, %p : i32
  }
  return
}

// CHECK-LABEL: @fields_in_turn
// CHECK-COUNT-2: dotcompute.distance
// CHECK:      scf.if
// CHECK-NEXT:   dccpu.lanes
// CHECK:        } {dccpu.apart}
// CHECK-NEXT: } else {
func.func @fields_in_turn(%first: i32, %in: !dotcompute.span<const f32>, %out: !dotcompute.span<f32>) {
  %from = dotcompute.data %in : !dotcompute.span<const f32>
  %to = dotcompute.data %out : !dotcompute.span<f32>
  %one = arith.constant 1 : i32
  dccpu.lanes 1 x 16 group %first of 1 {
    %i = dccpu.lane_index %first
    %from0 = dotcompute.offset %from[%i : i32] scale 8
    %to0 = dotcompute.offset %to[%i : i32] scale 8
    %from1 = dotcompute.offset %from0[%one : i32] scale 4
    %to1 = dotcompute.offset %to0[%one : i32] scale 4
    %x = dotcompute.load %from0 : f32
    dotcompute.store %x, %to0 : f32
    %y = dotcompute.load %from1 : f32
    dotcompute.store %y, %to1 : f32
  }
  return
}
