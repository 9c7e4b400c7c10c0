// RUN: dcc-opt %s --dc-promote-locals --canonicalize | FileCheck %s

// CHECK-LABEL: @fields_and_casts
// CHECK-NEXT: %[[BITS:.*]] = arith.bitcast %arg1 : f32 to i32
// CHECK-NEXT: return %arg0, %[[BITS]]
func.func @fields_and_casts(%a: i32, %b: f32) -> (i32, i32) {
  %four = arith.constant 4 : i32
  %pair = dotcompute.local size 8 align 4
  %second = dotcompute.offset %pair[%four : i32] scale 1
  dotcompute.store %a, %pair : i32
  dotcompute.store %b, %second : f32
  %x = dotcompute.load %pair : i32
  %y = dotcompute.load %second : i32
  return %x, %y : i32, i32
}

// CHECK-LABEL: @loop_through_a_reference
// CHECK:      %[[SUM:.*]] = scf.while (%[[V:.*]] = %arg0)
// CHECK:        arith.addi
// CHECK:      return %[[SUM]]
func.func @loop_through_a_reference(%first: i32, %limit: i32) -> i32 {
  %sum = dotcompute.local size 4 align 4
  %reference = dotcompute.local size 8 align 8
  dotcompute.store %first, %sum : i32
  dotcompute.store %sum, %reference : !dotcompute.ptr
  scf.while : () -> () {
    %v = dotcompute.load %sum : i32
    %more = arith.cmpi slt, %v, %limit : i32
    scf.condition(%more)
  } do {
    %p = dotcompute.load %reference : !dotcompute.ptr
    %v = dotcompute.load %p : i32
    %next = arith.addi %v, %v : i32
    dotcompute.store %next, %p : i32
    scf.yield
  }
  %result = dotcompute.load %sum : i32
  return %result : i32
}

// As std::max does, this chooses between two addresses.
// CHECK-LABEL: @chosen_reference
// CHECK-NEXT: %[[V:.*]] = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: return %[[V]]
func.func @chosen_reference(%c: i1, %a: f32, %b: f32) -> f32 {
  %p = dotcompute.local size 4 align 4
  %q = dotcompute.local size 4 align 4
  dotcompute.store %a, %p : f32
  dotcompute.store %b, %q : f32
  %chosen = scf.if %c -> !dotcompute.ptr {
    scf.yield %p : !dotcompute.ptr
  } else {
    scf.yield %q : !dotcompute.ptr
  }
  %v = dotcompute.load %chosen : f32
  return %v : f32
}

// CHECK-LABEL: @iterator_becomes_an_offset
// CHECK: %[[ROOT:.*]] = dotcompute.shared
// CHECK: scf.while (%{{.*}} = %c0_i64) : (i64) -> i64
// CHECK: ^bb0(%[[BYTES:.*]]: i64)
// CHECK:   dotcompute.offset %[[ROOT]][%[[BYTES]] : i64] scale 1
func.func @iterator_becomes_an_offset(%count: i32) {
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i64
  %begin = dotcompute.shared size 64 align 4
  %end = dotcompute.offset %begin[%count : i32] scale 4
  scf.while (%p = %begin) : (!dotcompute.ptr) -> !dotcompute.ptr {
    %left = dotcompute.distance %end, %p
    %more = arith.cmpi ne, %left, %zero : i64
    scf.condition(%more) %p : !dotcompute.ptr
  } do {
  ^bb0(%p: !dotcompute.ptr):
    dotcompute.store %one, %p : i32
    %next = dotcompute.offset %p[%one : i32] scale 4
    scf.yield %next : !dotcompute.ptr
  }
  return
}

// CHECK-LABEL: @kept_in_memory
// CHECK: dotcompute.local "indexed"
// CHECK: dotcompute.local "overlapping"
// CHECK: dotcompute.local "escaping"
func.func @kept_in_memory(%i: i32, %out: !dotcompute.ptr) -> (i32, i16) {
  %indexed = dotcompute.local "indexed" size 16 align 4
  %overlapping = dotcompute.local "overlapping" size 4 align 4
  %escaping = dotcompute.local "escaping" size 4 align 4
  dotcompute.store %i, %indexed : i32
  %p = dotcompute.offset %indexed[%i : i32] scale 4
  %a = dotcompute.load %p : i32
  dotcompute.store %i, %overlapping : i32
  %b = dotcompute.load %overlapping : i16
  dotcompute.store %escaping, %out : !dotcompute.ptr
  return %a, %b : i32, i16
}
