// RUN: dcc-opt %s --dc-forward-loads | FileCheck %s

!span = !dotcompute.span<i32>

// CHECK-LABEL: @into_a_branch_and_past_other_roots
// CHECK:      %[[V:.*]] = dotcompute.load
// CHECK-NEXT: dotcompute.store
// CHECK-NEXT: scf.if
// CHECK-NEXT:   dotcompute.store %[[V]]
func.func @into_a_branch_and_past_other_roots(%x: !span, %c: i1) {
  %p = dotcompute.data %x : !span
  %s = dotcompute.shared size 4 align 4
  %v = dotcompute.load %p : i32
  dotcompute.store %v, %s : i32
  scf.if %c {
    %again = dotcompute.load %p : i32
    dotcompute.store %again, %s : i32
  }
  return
}

// CHECK-LABEL: @spans_may_overlap
// CHECK:      dotcompute.store
// CHECK-NEXT: %[[V:.*]] = dotcompute.load
// CHECK-NEXT: return %[[V]], %arg2
func.func @spans_may_overlap(%x: !span, %y: !span, %new: i32) -> (i32, i32) {
  %p = dotcompute.data %x : !span
  %q = dotcompute.data %y : !span
  %old = dotcompute.load %p : i32
  dotcompute.store %new, %q : i32
  %again = dotcompute.load %p : i32
  %stored = dotcompute.load %q : i32
  return %again, %stored : i32, i32
}

// CHECK-LABEL: @not_past_a_barrier_or_a_later_iteration
// CHECK:      dotcompute.barrier
// CHECK-NEXT: dotcompute.load
// CHECK-NEXT: scf.while
// CHECK-NEXT:   dotcompute.load
func.func @not_past_a_barrier_or_a_later_iteration(%p: !dotcompute.ptr, %new: i1) {
  %before = dotcompute.load %p : i1
  dotcompute.barrier block
  %after = dotcompute.load %p : i1
  scf.while : () -> () {
    %more = dotcompute.load %p : i1
    scf.condition(%more)
  } do {
    dotcompute.store %new, %p : i1
    scf.yield
  }
  return
}
