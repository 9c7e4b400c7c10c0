// RUN: dcc-opt %s --dc-unroll --canonicalize | FileCheck %s

// CHECK-LABEL: @halving
// CHECK:      dotcompute.store %c2_i32
// CHECK-NEXT: dotcompute.store %c1_i32
// CHECK-NEXT: return %c0_i32
func.func @halving(%p: !dotcompute.ptr, %unknown: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %last = scf.while (%gap = %two) : (i32) -> i32 {
    %more = arith.cmpi sgt, %gap, %zero : i32
    scf.condition(%more) %gap : i32
  } do {
  ^bb0(%gap: i32):
    dotcompute.store %gap, %p : i32
    %next = arith.divsi %gap, %two : i32
    scf.yield %next : i32
  }
  return %last : i32
}

// CHECK-LABEL: @no_trips
// CHECK-NEXT: arith.constant 0
// CHECK-NEXT: return %c0_i32
func.func @no_trips(%p: !dotcompute.ptr, %unknown: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %last = scf.while (%gap = %zero) : (i32) -> i32 {
    %more = arith.cmpi sgt, %gap, %zero : i32
    scf.condition(%more) %gap : i32
  } do {
  ^bb0(%gap: i32):
    dotcompute.store %gap, %p : i32
    %next = arith.divsi %gap, %two : i32
    scf.yield %next : i32
  }
  return %last : i32
}

// CHECK-LABEL: @unknown_trips
// CHECK: scf.while
func.func @unknown_trips(%p: !dotcompute.ptr, %unknown: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %last = scf.while (%gap = %unknown) : (i32) -> i32 {
    %more = arith.cmpi sgt, %gap, %zero : i32
    scf.condition(%more) %gap : i32
  } do {
  ^bb0(%gap: i32):
    dotcompute.store %gap, %p : i32
    %next = arith.divsi %gap, %two : i32
    scf.yield %next : i32
  }
  return %last : i32
}

// CHECK-LABEL: @barrier
// CHECK: scf.while
func.func @barrier(%p: !dotcompute.ptr, %unknown: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %last = scf.while (%gap = %two) : (i32) -> i32 {
    %more = arith.cmpi sgt, %gap, %zero : i32
    scf.condition(%more) %gap : i32
  } do {
  ^bb0(%gap: i32):
    dotcompute.barrier block
    %next = arith.divsi %gap, %two : i32
    scf.yield %next : i32
  }
  return %last : i32
}
