// RUN: dcc-opt %s --dc-cpu-guard-division --canonicalize | FileCheck %s

// CHECK-LABEL: @signed
// CHECK: dotcompute.trap "integer division by zero"
// CHECK: dotcompute.trap "integer division overflows"
// CHECK: arith.remsi
func.func @signed(%a: i32, %b: i32) -> i32 {
  %r = arith.remsi %a, %b : i32
  return %r : i32
}

// CHECK-LABEL: @constant
// CHECK-NEXT: arith.constant 7
// CHECK-NEXT: arith.divsi
func.func @constant(%a: i32) -> i32 {
  %seven = arith.constant 7 : i32
  %r = arith.divsi %a, %seven : i32
  return %r : i32
}
