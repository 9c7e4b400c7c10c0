include "mlir/Pass/PassBase.td"

// Each takes kernels whose calls are inlined and whose locals are promoted.

def DropDeadIndicesPass : Pass<"dc-drop-dead-indices", "::dcc::KernelOp"> {
  let summary = "Removes the thread and block indices that nothing depends on";
  let description = [{
    The rules infer a kernel's block from the axes that it reads. A frontend reads all three at once,
    and a branch may yield the unused ones. The canonicaliser would remove spin-waits with them.
  }];
  let dependentDialects = ["::mlir::ub::UBDialect"];
}

def CheckBoundsPass : Pass<"dc-check-bounds", "::dcc::KernelOp"> {
  let summary = "DC006: reports an index that can leave its span or array";
  let description = [{
    An index is reported if it grows with the launch and no test limits it, or if the range analysis
    finds a thread that passes the tests and is still outside. An index that depends on a loaded
    value is not judged.
  }];
  let options = [Option<"strict", "strict", "bool", "false",
                        "A span is guarded only by a test of its own size">];
}

def CheckAccessPatternPass : Pass<"dc-check-access-pattern", "::dcc::KernelOp"> {
  let summary = "DC007: reports a span that neighbouring threads reach far apart";
}

def CheckThreadUsePass : Pass<"dc-check-thread-use", "::dcc::KernelOp"> {
  let summary = "DC009: reports a kernel whose threads all do the same work";
}

def CheckThreadingPass : Pass<"dc-check-threading", "::dcc::KernelOp"> {
  let summary = "DC010: reports a wrong stride or index, and rows of data in a flat launch";
}

def CheckFusionPass : Pass<"dc-check-fusion", "::mlir::ModuleOp"> {
  let summary = "DC011: reports kernels, and loops, that pass over one span in turn";
}

def CheckBarriersPass : Pass<"dc-check-barriers", "::dcc::KernelOp"> {
  let summary = "DC101: reports a barrier that some threads of its scope skip";
  let description = [{
    Rehearses a block: runs it at compile time, with real thread indices, sample parameters and
    unknown memory. It is an error if the same threads skip the barrier on every sample.
  }];
}

def CheckRacesPass : Pass<"dc-check-races", "::dcc::KernelOp"> {
  let summary = "DC102: reports two accesses of different threads that nothing orders";
  let description = [{
    Rehearses a block, as `dc-check-barriers` does, and reports the races that every sample has. It
    stops at the first spin-wait or named barrier, whose order it cannot follow.
  }];
  let dependentDialects = ["::dcc::DCDialect"];
}

def CheckSpinsPass : Pass<"dc-check-spins", "::dcc::KernelOp"> {
  let summary = "DC103: reports a spin-wait that relaxed consistency does not support";
  let description = [{
    Run it before CSE or the canonicaliser, which remove a loop that only reads.
  }];
}

def CheckLocalIdsPass : Pass<"dc-check-local-ids", "::dcc::KernelOp"> {
  let summary = "DC104: reports the index in the launch where the index in the block is meant";
  let description = [{
    Judges only the reads that have a `dcsource.ambiguous_id`. Run it before CSE merges them.
  }];
}

def PrintIndicesPass : Pass<"dc-print-indices", "::dcc::KernelOp"> {
  let summary = "Reports each access's offset in bytes, and its guards, in each case of the range analysis";
}
