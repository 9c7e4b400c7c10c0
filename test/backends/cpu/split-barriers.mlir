// RUN: dcc-opt %s --dc-cpu-split-barriers --canonicalize | FileCheck %s

// The loaded value waits in memory; its address is recomputed.
// CHECK-LABEL: @straight
// CHECK:      %[[SLOT:.*]] = dotcompute.local size 4
// CHECK:      dccpu.threads {
// CHECK:        %[[V:.*]] = dotcompute.load
// CHECK-NEXT:   dotcompute.store %[[V]], %[[SLOT]]
// CHECK-NEXT: }
// CHECK:      dccpu.threads {
// CHECK-NEXT:   %[[KEPT:.*]] = dotcompute.load %[[SLOT]]
// CHECK-NEXT:   dotcompute.thread_idx x
// CHECK-NEXT:   %[[P:.*]] = dotcompute.offset
// CHECK-NEXT:   dotcompute.store %[[KEPT]], %[[P]]
dotcompute.kernel @straight() {
  %s = dotcompute.shared size 1024 align 4
  %t = dotcompute.thread_idx x
  %p = dotcompute.offset %s[%t : i32] scale 4
  %v = dotcompute.load %p : f32
  dotcompute.barrier block
  dotcompute.store %v, %p : f32
  dotcompute.return
}

// CHECK-LABEL: @uniform_branch
// CHECK:      scf.if %arg0 {
// CHECK-NEXT:   dccpu.threads {
// CHECK-NEXT:     dotcompute.fence
dotcompute.kernel @uniform_branch(%c: i1 {dotcompute.name = "c"}) {
  scf.if %c {
    dotcompute.barrier block
    dotcompute.fence seq_cst grid
  }
  dotcompute.return
}

// Threads that return early are left out of the later runs.
// CHECK-LABEL: @early_return
// CHECK:      %[[ANY:.*]] = dotcompute.load %{{.*}} : i1
// CHECK-NEXT: scf.if %[[ANY]] {
// CHECK-NEXT:   dccpu.threads {
// CHECK-NEXT:     dotcompute.thread_idx x
// CHECK-NEXT:     %[[STAYED:.*]] = arith.cmpi slt
// CHECK-NEXT:     scf.if %[[STAYED]] {
// CHECK-NEXT:       dotcompute.fence
dotcompute.kernel @early_return(%n: i32 {dotcompute.name = "n"}) {
  %t = dotcompute.thread_idx x
  %stays = arith.cmpi slt, %t, %n : i32
  scf.if %stays {
    dotcompute.barrier block
    dotcompute.fence seq_cst grid
  }
  dotcompute.return
}

// Some threads wait at the first barrier while others wait at the second, so each has a state.
// CHECK-LABEL: @may_skip
// CHECK:      scf.while : () -> () {
// CHECK:        dccpu.threads {
// CHECK-NEXT:     dotcompute.load %[[RESUME:.*]] : i32
// CHECK:          dotcompute.store %{{.*}}, %[[RESUME]] : i32
// CHECK:        %[[WAITING:.*]] = dotcompute.load %{{.*}} : i1
// CHECK-NEXT:   scf.condition(%[[WAITING]])
dotcompute.kernel @may_skip(%n: i32 {dotcompute.name = "n"}) {
  %t = dotcompute.thread_idx x
  %waits = arith.cmpi slt, %t, %n : i32
  scf.if %waits {
    dotcompute.barrier block
  }
  dotcompute.barrier block
  dotcompute.return
}
