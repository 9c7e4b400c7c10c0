// RUN: dcc-opt %s --dc-cpu-vectorize --canonicalize --cse --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @by_stride
// CHECK:     dotcompute.load %arg1 : i32
// CHECK:     llvm.load %{{.*}} -> vector<4xi32>
// CHECK:     llvm.intr.masked.gather
// CHECK:     llvm.store %{{.*}} : vector<4xi32>
func.func @by_stride(%first: i32, %p: !dotcompute.ptr) {
  dccpu.lanes 1 x 4 group %first of 1 {
    %i = dccpu.lane_index %first
    %common = dotcompute.load %p : i32
    %own = dotcompute.offset %p[%i : i32] scale 4
    %index = dotcompute.load %own : i32
    %far = dotcompute.offset %p[%index : i32] scale 4
    %v = dotcompute.load %far : i32
    %sum = arith.addi %v, %common : i32
    dotcompute.store %sum, %own : i32
  }
  return
}

// CHECK-LABEL: @swap_fields
// CHECK:      %[[WIDE:.*]] = llvm.load %{{.*}} -> vector<8xf32>
// CHECK-NEXT: vector.shuffle %[[WIDE]], %[[WIDE]] [0, 2, 4, 6]
// CHECK-NEXT: vector.shuffle %[[WIDE]], %[[WIDE]] [1, 3, 5, 7]
// CHECK:      llvm.store %{{.*}} : vector<8xf32>
// CHECK-NEXT: return
func.func @swap_fields(%first: i32, %p: !dotcompute.ptr) {
  %four = arith.constant 4 : i32
  dccpu.lanes 1 x 4 group %first of 1 {
    %i = dccpu.lane_index %first
    %x = dotcompute.offset %p[%i : i32] scale 8
    %y = dotcompute.offset %x[%four : i32] scale 1
    %a = dotcompute.load %x : f32
    %b = dotcompute.load %y : f32
    dotcompute.store %b, %x : f32
    dotcompute.store %a, %y : f32
  }
  return
}

// Only the divergent branch has a mask, and a uniform store in it runs if any lane does.
// CHECK-LABEL: @branches
// CHECK:      scf.if %arg2 {
// CHECK:        %[[MASK:.*]] = arith.cmpi slt, {{.*}} : vector<4xi32>
// CHECK-NEXT:   %[[ANY:.*]] = vector.reduction <or>, %[[MASK]]
// CHECK-NEXT:   scf.if %[[ANY]] {
// CHECK-NEXT:     dotcompute.store %arg3, %arg1
// CHECK:          llvm.intr.masked.store %{{.*}}, %{{.*}}, %[[MASK]]
func.func @branches(%first: i32, %p: !dotcompute.ptr, %c: i1, %n: i32) {
  dccpu.lanes 1 x 4 group %first of 1 {
    scf.if %c {
      %i = dccpu.lane_index %first
      %inside = arith.cmpi slt, %i, %n : i32
      scf.if %inside {
        dotcompute.store %n, %p : i32
        %own = dotcompute.offset %p[%i : i32] scale 4
        dotcompute.store %i, %own : i32
      }
    }
  }
  return
}

// The counter stays scalar. The loop also carries each lane's last count, and the mask.
// CHECK-LABEL: @divergent_loop
// CHECK: scf.while ({{.*}}) : (i32, vector<4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi1>)
func.func @divergent_loop(%first: i32, %p: !dotcompute.ptr) {
  %one = arith.constant 1 : i32
  dccpu.lanes 2 x 4 group %first of 1 {
    %i = dccpu.lane_index %first
    %count = scf.while (%k = %one) : (i32) -> i32 {
      %more = arith.cmpi slt, %k, %i : i32
      scf.condition(%more) %k : i32
    } do {
    ^bb0(%k: i32):
      %next = arith.addi %k, %one : i32
      scf.yield %next : i32
    }
    %own = dotcompute.offset %p[%i : i32] scale 4
    dotcompute.store %count, %own : i32
  }
  return
}

// CHECK-LABEL: @one_atomic_for_all
// CHECK:      %[[MOST:.*]] = vector.extract
// CHECK-NEXT: dotcompute.atomic max %arg1, %[[MOST]]
// CHECK-NEXT: return
func.func @one_atomic_for_all(%first: i32, %p: !dotcompute.ptr) {
  dccpu.lanes 1 x 4 group %first of 1 {
    %i = dccpu.lane_index %first
    %old = dotcompute.atomic max %p, %i relaxed grid : i32
  }
  return
}

// -----

func.func @partial_warp(%group: i32, %vote: i1) {
  dccpu.lanes 1 x 4 group %group of 1 {
    // expected-error @below {{cannot vectorise 'dotcompute.ballot' in 4 lanes}}
    %bits = dotcompute.ballot %vote
  }
  return
}

// -----

func.func @too_wide(%group: i32) {
  // expected-error @below {{has at most 64 lanes, not 128}}
  dccpu.lanes 8 x 16 group %group of 1 {
  ^bb0:
  }
  return
}
