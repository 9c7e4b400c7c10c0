// RUN: dcc-opt %s --dc-cpu-merge-stores | FileCheck %s

// CHECK-LABEL: @same_address
// CHECK-NEXT: %[[AT:.*]] = dotcompute.offset
// CHECK-NEXT: %[[VALUE:.*]] = scf.if
// CHECK-NEXT:   scf.yield %arg3
// CHECK:        scf.yield %arg4
// CHECK-NEXT: }
// CHECK-NEXT: dotcompute.store %[[VALUE]], %[[AT]]
func.func @same_address(%c: i1, %p: !dotcompute.ptr, %i: i32, %a: f32, %b: f32) {
  scf.if %c {
    %at = dotcompute.offset %p[%i : i32] scale 4
    dotcompute.store %a, %at : f32
  } else {
    %at = dotcompute.offset %p[%i : i32] scale 4
    dotcompute.store %b, %at : f32
  }
  return
}

// CHECK-LABEL: @other_address
// CHECK-NEXT: scf.if
// CHECK-COUNT-2: dotcompute.store
func.func @other_address(%c: i1, %p: !dotcompute.ptr, %i: i32, %a: f32) {
  scf.if %c {
    %at = dotcompute.offset %p[%i : i32] scale 4
    dotcompute.store %a, %at : f32
  } else {
    %at = dotcompute.offset %p[%i : i32] scale 8
    dotcompute.store %a, %at : f32
  }
  return
}

// The load may read what was stored.
// CHECK-LABEL: @load_follows
// CHECK-NEXT: scf.if
// CHECK-NEXT:   dotcompute.store
func.func @load_follows(%c: i1, %p: !dotcompute.ptr, %q: !dotcompute.ptr, %a: f32) -> f32 {
  %result = scf.if %c -> f32 {
    dotcompute.store %a, %p : f32
    %loaded = dotcompute.load %q : f32
    scf.yield %loaded : f32
  } else {
    dotcompute.store %a, %p : f32
    scf.yield %a : f32
  }
  return %result : f32
}
