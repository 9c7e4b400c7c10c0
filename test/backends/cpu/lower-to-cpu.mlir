// RUN: dcc-opt %s --dc-lower-to-cpu=cpu=x86-64-v3 | FileCheck %s
// RUN: not dcc-opt %s --dc-lower-to-cpu=cpu=z80 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// UNKNOWN: error: the processor is unknown

// CHECK: llvm.func internal @dcc.entry.count(
// CHECK: llvm.func internal @dcc.body.count({{.*}}!llvm.ptr {llvm.noalias}
// CHECK:   llvm.atomicrmw add %{{.*}} monotonic
// CHECK: llvm.mlir.global external constant @dcc_cpu_kernel.count()
// CHECK:   llvm.mlir.addressof @dcc.entry.count
dotcompute.kernel @count(%total: !dotcompute.span<i32> {dotcompute.name = "total"}) {
  %one = arith.constant 1 : i32
  %s = dotcompute.shared size 4 align 4
  %p = dotcompute.data %total : !dotcompute.span<i32>
  %ticket = dotcompute.atomic add %s, %one relaxed grid : i32
  %old = dotcompute.atomic add %p, %ticket relaxed grid : i32
  dotcompute.return
}
