// RUN: dcc-opt %s --dc-speculate | FileCheck %s

// CHECK-LABEL: @cheap
// CHECK-NEXT: %[[NEGATED:.*]] = arith.negf
// CHECK-NEXT: arith.select %arg0, %[[NEGATED]], %arg1
func.func @cheap(%c: i1, %x: f32) -> f32 {
  %r = scf.if %c -> f32 {
    %negated = arith.negf %x : f32
    scf.yield %negated : f32
  } else {
    scf.yield %x : f32
  }
  return %r : f32
}

// CHECK-LABEL: @unsafe_or_dear
// CHECK:      scf.if
// CHECK-NEXT:   arith.remsi
// CHECK:      scf.if
// CHECK-NEXT:   dotcompute.load
// CHECK:      scf.if
// CHECK-NEXT:   math.sin
func.func @unsafe_or_dear(%c: i1, %i: i32, %x: f32, %p: !dotcompute.ptr) -> (i32, i32, f32) {
  %a = scf.if %c -> i32 {
    %rest = arith.remsi %i, %i : i32
    scf.yield %rest : i32
  } else {
    scf.yield %i : i32
  }
  %b = scf.if %c -> i32 {
    %loaded = dotcompute.load %p : i32
    scf.yield %loaded : i32
  } else {
    scf.yield %i : i32
  }
  %d = scf.if %c -> f32 {
    %sine = math.sin %x : f32
    scf.yield %sine : f32
  } else {
    scf.yield %x : f32
  }
  return %a, %b, %d : i32, i32, f32
}
