include "mlir/Pass/PassBase.td"

def InlinePass : Pass<"dc-inline", "::mlir::ModuleOp"> {
  let summary = "Replaces every call in a kernel with the callee's body";
  let description = [{
    Then erases the functions, and moves the shared arrays to the top of the kernel.
    An op with no location, as library code has, takes the call's.
    Recursion, a callee with no body and a kernel that would grow past the limit are errors.
  }];
  let options = [Option<"maxOps", "max-ops", "uint64_t", "::dcc::kMaxKernelOps",
                        "The largest kernel, in ops">];
}

def CheckKernelPass : Pass<"dc-check-kernel", "::dcc::KernelOp"> {
  let summary = "Refuses ops and types that the other passes do not know";
  let description = [{
    An inlined kernel holds scalars and pointers, ops of `dotcompute`, `arith`, `math` and `ub`,
    and `scf.if` and `scf.while`. Frontends produce nothing else; handwritten IR might.
  }];
}

def CheckRingPass : Pass<"dc-check-ring", "::dcc::KernelOp"> {
  let summary = "Checks the directions of a ring kernel's queues and messages";
  let description = [{
    It also refuses what needs a block, since a ring kernel's threads are suspended one by one.
  }];
}

def ResolveDefaultsPass : Pass<"dc-resolve-defaults", "::dcc::KernelOp"> {
  let summary = "Writes the kernel's barrier scope and consistency onto its ops";
  let description = [{
    A barrier with no scope gets the kernel's. Under `release_acquire` or `sequential`, each access
    to a span or to shared memory gets that order. An ordered access has block scope in shared
    memory. In a span it has grid scope; or system scope, if a barrier or fence of the kernel does.
    No later pass needs the kernel's attributes to know what an op means.
  }];
}

def GuardBarriersPass : Pass<"dc-guard-barriers"> {
  let summary = "Checks the operands of named barriers";
  let description = [{
    A constant `id` or `count` that is out of range is an error. Any other gets a test and a trap.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::scf::SCFDialect"];
}

def SelectKernelsPass : Pass<"dc-select-kernels", "::mlir::ModuleOp"> {
  let summary = "Drops kernels meant for other backends, and refuses those that need too much memory";
  let options = [
    Option<"backend", "backend", "std::string", [{"cpu"}], "As a kernel's `backends` names it">,
    Option<"maxLocalBytes", "max-local-bytes", "int64_t", "INT64_MAX", "The limit for a thread">,
    Option<"maxSharedBytes", "max-shared-bytes", "int64_t", "INT64_MAX", "The limit for a block">
  ];
}

def SetFloatModePass : Pass<"dc-set-float-mode"> {
  let summary = "Gives floating-point ops the fast-math flags of a mode";
  let description = [{
    `strict` adds none and `default` adds `contract`. `fast` also adds `reassoc`, `nsz`, `arcp` and
    `afn`; infinities and NaNs keep their meaning.
  }];
  let options = [Option<"mode", "fp", "::dcc::FloatMode", "::dcc::FloatMode::Default",
                        "The floating-point mode", "::dcc::floatModeValues()">];
}

def PromoteLocalsPass : Pass<"dc-promote-locals"> {
  let summary = "Turns local variables, and their fields, into SSA values";
  let description = [{
    A `local` goes if it is only loaded and stored, at constant offsets. To make that so, pointers
    are moved out of branches and loops, and an access through a `select` becomes a branch. So
    references, iterators, lambdas and `std::max` cost nothing.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::scf::SCFDialect",
                           "::mlir::ub::UBDialect"];
  let statistics = [Statistic<"promoted", "promoted", "Locals that became values">];
}

def ForwardLoadsPass : Pass<"dc-forward-loads"> {
  let summary = "Reuses a value that was loaded or stored before";
  let description = [{
    Unlike CSE, it looks into branches and loops, and past stores to other roots. Any two spans may
    overlap. A barrier, fence, atomic or ordered access ends all reuse.
  }];
  let statistics = [Statistic<"forwarded", "forwarded", "Loads removed">];
}

def SpeculatePass : Pass<"dc-speculate"> {
  let summary = "Turns cheap branches with no effects into selects";
  let description = [{
    Both sides run, so neither may access memory or divide by what could be zero.
  }];
  let options = [Option<"maxOps", "max-ops", "unsigned", "12", "The most ops on both sides">];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
  let statistics = [Statistic<"flattened", "flattened", "Branches removed">];
}

def HoistInvariantsPass : Pass<"dc-hoist-invariants"> {
  let summary = "Moves invariant arithmetic out of loops";
  let description = [{
    Upstream's `loop-invariant-code-motion` also hoists a remainder whose divisor may be zero.
  }];
  let statistics = [Statistic<"hoisted", "hoisted", "Ops moved">];
}

def UnrollPass : Pass<"dc-unroll"> {
  let summary = "Fully unrolls short loops with a constant trip count";
  let description = [{
    The trip count comes from running the loop on constants, so any update serves: `++k`,
    `gap /= 2`. A loop that indexes a local array gets four times the budget, since the array can
    then live in registers. A loop with a barrier stays.
  }];
  let options = [Option<"maxOps", "max-ops", "unsigned", "512", "The most ops after unrolling">];
  let statistics = [Statistic<"unrolled", "unrolled", "Loops removed">];
}

def FusePass : Pass<"dc-fuse", "::mlir::ModuleOp"> {
  let summary = "Adds a kernel that does the work of several in one launch";
  let description = [{
    The module's `dotcompute.fusions` lists them, each with its `name`, `kernels` and
    `temporaries`. Parameters are paired by name. A span that one kernel writes and another uses
    must be shared out among the threads in one way; a temporary one becomes a local variable.
    Neighbouring loops over the same elements become one.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::scf::SCFDialect",
                           "::mlir::ub::UBDialect"];
  let statistics = [Statistic<"made", "made", "Kernels added">];
}

def PrintWaitingPass : Pass<"dc-print-waiting", "::dcc::KernelOp"> {
  let summary = "Reports each loop in which a thread may wait for another, as a remark";
}

def PrintVariationPass : Pass<"dc-print-variation", "::dcc::KernelOp"> {
  let summary = "Marks each op with the result of the uniformity and stride analysis";
  let description = [{
    Adds a `variation` attribute with one entry a result: `uniform`, `strided N`, `likely N` or
    `varying`.
  }];
  let options = [Option<"acrossBlock", "across-block", "bool", "false",
                        "Compare all threads of a block, not only neighbours along x">];
}
