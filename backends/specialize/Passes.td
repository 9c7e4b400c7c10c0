include "mlir/Pass/PassBase.td"

defvar Builds = ["::mlir::arith::ArithDialect", "::mlir::math::MathDialect",
                 "::mlir::scf::SCFDialect"];

def Reassociates : Option<"reassociates", "reassociate", "bool", "false",
                          "Regroup floating-point updates too">;

def PlanVersionsPass : Pass<"dc-plan-versions", "::mlir::ModuleOp"> {
  let summary = "Copies each kernel for the launches that allow faster code";
  let description = [{
    The copies go into a nested module, best first, and each has its plan in `dotcompute.version`.
    All assume that spans are aligned to 16 bytes, and that none overlaps a writable one. A kernel
    that orders its accesses, waits for other blocks or is very long gets none.
  }];
  let options = [Reassociates];
  let dependentDialects = Builds;
  let statistics = [Statistic<"planned", "planned", "Versions made">];
}

def MergeVersionsPass : Pass<"dc-merge-versions", "::mlir::ModuleOp"> {
  let summary = "Moves the versions out of their nested module";
}

def CoarsenPass : Pass<"dc-coarsen", "::dcc::KernelOp"> {
  let summary = "Has each thread do the work of several";
  let description = [{
    The copies of the code run in lockstep, so what they share is computed and loaded once. A kernel
    that needs no block merges threads, and assumes that its bounds checks and clamps pass. Any
    other merges blocks, and shares each array that they would fill alike. At the edges, the copies
    run one after another.

    A version follows its plan, and takes the size of the launch as three more parameters. Any
    other kernel follows the options and keeps its launch, in which the spare threads do nothing; it
    now observes its block. An axis along which the kernel cannot be coarsened stays as it is.
  }];
  let options = [
    Option<"x", "x", "unsigned", "1", "Copies along x">,
    Option<"y", "y", "unsigned", "1", "Copies along y">,
    Option<"interleaves", "interleave", "bool", "false", "Merge threads a warp apart along x">,
    Option<"strides", "stride", "bool", "false", "Loop, so that a launch of any size does all">
  ];
  let dependentDialects = Builds;
  let statistics = [Statistic<"coarsened", "coarsened", "Kernels changed">];
}

def MergeRowsPass : Pass<"dc-merge-rows", "::dcc::KernelOp"> {
  let summary = "Coarsens along y where rows load the same vectors in a loop";
  let description = [{
    This is `dc-coarsen` with a CPU's cost model. The rows that do the work are spread through the
    launch, so that each worker gets its share.
  }];
  let dependentDialects = Builds;
  let statistics = [Statistic<"merged", "merged", "Kernels changed">];
}

def DropBarriersPass : Pass<"dc-drop-barriers", "::dcc::KernelOp"> {
  let summary = "Removes block barriers that order nothing";
  let description = [{
    One stays if memory that is written on one side of it may be used on the other.
  }];
  let statistics = [Statistic<"dropped", "dropped", "Barriers removed">];
}

def AssumeLaunchPass : Pass<"dc-assume-launch", "::dcc::KernelOp"> {
  let summary = "Writes what a version asks of its launch into its code";
  let description = [{
    The size of the block becomes a constant, and a parameter that must be a multiple of a power of
    two loses its low bits.
  }];
  let dependentDialects = Builds;
}

def CombineAtomicsPass : Pass<"dc-combine-atomics", "::dcc::KernelOp"> {
  let summary = "Makes one update of several to one address";
  let description = [{
    It takes relaxed updates whose results are not used: first those that follow each other in a
    thread, and then those of a warp, if the whole block has one address.
  }];
  let options = [Reassociates];
  let dependentDialects = Builds;
  let statistics = [Statistic<"merged", "merged", "Updates merged within a thread">,
                    Statistic<"reduced", "reduced", "Updates reduced across a warp">];
}

def PrivatizeAtomicsPass : Pass<"dc-privatize-atomics", "::dcc::KernelOp"> {
  let summary = "Totals a small span in shared memory";
  let description = [{
    It takes a span that only gets updates that commute, in a kernel with no barrier. Each block
    updates a copy, and merges that at its end. The span must overlap no other.
  }];
  let options = [Reassociates];
  let dependentDialects = Builds;
  let statistics = [Statistic<"privatized", "privatized", "Spans with a copy">];
}

def GroupAccessesPass : Pass<"dc-group-accesses", "::dcc::KernelOp"> {
  let summary = "Prepares neighbouring accesses to become one wide access";
  let description = [{
    Addresses that are a constant apart are formed from the first of them. In a version, an access
    also gets the alignment that follows from its index, as `dotcompute.alignment`.
  }];
  let dependentDialects = Builds;
  let statistics = [Statistic<"grouped", "grouped", "Addresses formed from another">];
}
