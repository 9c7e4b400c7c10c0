include "mlir/Pass/PassBase.td"

def FenceOrdersPass : Pass<"dc-source-fence-orders", "::dcc::KernelOp"> {
  let summary = "Makes each ordered access a relaxed one between fences";
  let description = [{
    A fence goes before an access that releases or is sequential, and after one that acquires.
    Memory that no other thread can write needs no atomics, so its accesses become plain. Every
    address must be a root plus offsets.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def VaryLoopsPass : Pass<"dc-source-vary-loops", "::dcc::KernelOp"> {
  let summary = "Keeps a driver from taking a loop's results to be the same in every thread";
  let description = [{
    In a kernel with a barrier, a divergent loop starts from values that seem to depend on the
    thread. PoCL would otherwise keep one copy of its results across the barrier.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def WidenPass : Pass<"dc-source-widen", "::dcc::KernelOp"> {
  let summary = "Computes on 32 bits or more, as C does";
  let description = [{
    An op on narrower integers, or on `f16`, gets its operands extended and its result truncated.
    An extended multiply is left only for the high half of a 128-bit product. Canonicalisation
    would undo this, so it comes last.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}
