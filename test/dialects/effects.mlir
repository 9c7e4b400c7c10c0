// The declared effects are all that stock passes need in order to be safe.
// RUN: dcc-opt %s --cse --loop-invariant-code-motion --canonicalize | FileCheck %s

// CHECK-LABEL: @spin_wait_keeps_loading
// CHECK:      scf.while
// CHECK-NEXT:   dotcompute.load %{{.*}} acquire grid
func.func @spin_wait_keeps_loading(%flag: !dotcompute.ptr) {
  scf.while : () -> () {
    %busy = dotcompute.load %flag acquire grid : i1
    scf.condition(%busy)
  } do {
    scf.yield
  }
  return
}

// CHECK-LABEL: @loads_merge_until_a_barrier
// CHECK-NEXT: %[[A:.*]] = dotcompute.load
// CHECK-NEXT: dotcompute.barrier block
// CHECK-NEXT: %[[B:.*]] = dotcompute.load
// CHECK-NEXT: return %[[A]], %[[A]], %[[B]]
func.func @loads_merge_until_a_barrier(%p: !dotcompute.ptr) -> (i32, i32, i32) {
  %a = dotcompute.load %p : i32
  %again = dotcompute.load %p : i32
  dotcompute.barrier block
  %b = dotcompute.load %p : i32
  return %a, %again, %b : i32, i32, i32
}

// A ballot in a branch counts fewer lanes than the one before it.
// CHECK-LABEL: @warp_ops_do_not_merge
// CHECK:      dotcompute.ballot
// CHECK-NEXT: scf.if
// CHECK-NEXT:   dotcompute.ballot
func.func @warp_ops_do_not_merge(%vote: i1, %taken: i1, %p: !dotcompute.ptr) -> i32 {
  %all = dotcompute.ballot %vote
  scf.if %taken {
    %some = dotcompute.ballot %vote
    dotcompute.store %some, %p : i32
  }
  return %all : i32
}

// CHECK-LABEL: @arrays_do_not_merge
// CHECK-NEXT: %[[A:.*]] = dotcompute.shared
// CHECK-NEXT: %[[B:.*]] = dotcompute.shared
// CHECK-NEXT: return %[[A]], %[[B]]
func.func @arrays_do_not_merge() -> (!dotcompute.ptr, !dotcompute.ptr) {
  %a = dotcompute.shared size 4 align 4
  %b = dotcompute.shared size 4 align 4
  %unused = dotcompute.shared size 4 align 4
  return %a, %b : !dotcompute.ptr, !dotcompute.ptr
}
