// RUN: dcc-opt %s --dc-print-variation | FileCheck %s --check-prefixes=CHECK,ROW
// RUN: dcc-opt %s --dc-print-variation=across-block | FileCheck %s --check-prefixes=CHECK,BLOCK

// CHECK-LABEL: @values
dotcompute.kernel @values(%s: !dotcompute.span<i32> {dotcompute.name = "s"}, %n: i32 {dotcompute.name = "n"}) {
  %three = arith.constant 3 : i32
  %p = dotcompute.data %s : !dotcompute.span<i32>
  // CHECK: thread_id x {variation = "strided 1"}
  %x = dotcompute.thread_id x
  // ROW-NEXT:   "uniform"
  // BLOCK-NEXT: "likely 0"
  %y = dotcompute.thread_id y
  // CHECK-NEXT: "strided 3"
  %scaled = arith.muli %x, %three : i32
  // CHECK-NEXT: "strided -3"
  %reversed = arith.subi %n, %scaled : i32
  // CHECK-NEXT: "uniform"
  %cancelled = arith.addi %scaled, %reversed : i32
  // CHECK-NEXT: "varying"
  %pitched = arith.muli %x, %n : i32
  // CHECK-NEXT: "likely 1"
  %clamped = arith.minsi %x, %n : i32
  // CHECK-NEXT: "likely 0"
  %row = arith.divsi %x, %n : i32
  // CHECK-NEXT: "strided 1"
  %cannotWrap = arith.extsi %x : i32 to i64
  // CHECK-NEXT: "likely 3"
  %mayWrap = arith.extsi %scaled : i32 to i64
  // CHECK-NEXT: "strided 12"
  %q = dotcompute.offset %p[%scaled : i32] scale 4
  // CHECK-NEXT: "varying"
  %own = dotcompute.load %q : i32
  // CHECK-NEXT: "uniform"
  %common = dotcompute.load %p : i32
  // CHECK-NEXT: "varying"
  %ticket = dotcompute.atomic add %p, %n relaxed grid : i32
  // CHECK-NEXT: "varying"
  %local = dotcompute.local size 4 align 4
  // ROW-NEXT:   "uniform"
  // BLOCK-NEXT: "likely 0"
  %total = dotcompute.warp_reduce add %own : i32
  dotcompute.return
}

// CHECK-LABEL: @loops
dotcompute.kernel @loops(%n: i32 {dotcompute.name = "n"}) {
  %x = dotcompute.thread_id x
  // Threads leave at different times: the counter is uniform inside, and not after.
  // CHECK:      ^bb0
  // CHECK-NEXT:   "uniform"
  // CHECK-NEXT:   "strided 1"
  // CHECK:      } attributes {variation = "varying, varying"}
  %after:2 = scf.while (%k = %n, %i = %x) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi slt, %i, %n : i32
    scf.condition(%more) %k, %i : i32, i32
  } do {
  ^bb0(%k: i32, %i: i32):
    %count = arith.addi %k, %n : i32
    %next = arith.addi %i, %n : i32
    scf.yield %count, %next : i32, i32
  }
  // The stride grows with each trip, which only the second pass over the body shows.
  // CHECK: } attributes {variation = "uniform, varying"}
  %grown:2 = scf.while (%k = %n, %sum = %n) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi slt, %k, %n : i32
    scf.condition(%more) %k, %sum : i32, i32
  } do {
  ^bb0(%k: i32, %sum: i32):
    %next = arith.addi %sum, %x : i32
    scf.yield %k, %next : i32, i32
  }
  dotcompute.return
}
