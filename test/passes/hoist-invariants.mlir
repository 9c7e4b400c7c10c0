// RUN: dcc-opt %s --dc-hoist-invariants | FileCheck %s

// The loop may run no times, with a divisor of zero.
// CHECK:      arith.muli
// CHECK-NEXT: scf.while
// CHECK:      } do {
// CHECK-NEXT:   arith.remsi
func.func @remainder_stays(%more: i1, %a: i32, %b: i32, %p: !dotcompute.ptr) {
  scf.while : () -> () {
    scf.condition(%more)
  } do {
    %product = arith.muli %a, %b : i32
    %rest = arith.remsi %product, %b : i32
    dotcompute.store %rest, %p : i32
    scf.yield
  }
  return
}
