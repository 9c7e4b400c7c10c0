include "mlir/Pass/PassBase.td"

defvar Arith = "::mlir::arith::ArithDialect";
defvar Cpu = "::dcc::cpu::CpuDialect";
defvar LLVM = "::mlir::LLVM::LLVMDialect";
defvar SCF = "::mlir::scf::SCFDialect";
defvar Vector = "::mlir::vector::VectorDialect";

defvar VectorBits = Option<"vectorBits", "vector-bits", "unsigned", "512",
                           "The size of the target's vectors: 128, 256 or 512">;

def PlanVectorsPass : Pass<"dc-cpu-plan-vectors", "::dcc::KernelOp"> {
  let summary = "Chooses how many threads run at once";
  let description = [{
    Sets `dccpu.vectors`. A cost model keeps a kernel scalar if gathers or atomics would make
    vectors slower, and otherwise puts as many vectors in flight as the registers hold. A kernel
    that moves only bytes and half-words gets twice the lanes in a vector. One with warp operations
    runs one warp at a time.
  }];
  let options = [
    VectorBits,
    Option<"lanes", "lanes", "unsigned", "0", "Threads at once; 0 asks the cost model">,
    Option<"remarks", "remarks", "bool", "false", "Say what is gathered or scalar, and why">
  ];
}

def GuardDivisionPass : Pass<"dc-cpu-guard-division"> {
  let summary = "Traps before an integer division by zero, or one that overflows";
  let description = [{
    The fault then names its source line, and does not depend on how the division is lowered.
  }];
  let dependentDialects = [Arith, SCF, "::dcc::DCDialect"];
}

def PlaceWaitsPass : Pass<"dc-cpu-place-waits", "::dcc::KernelOp"> {
  let summary = "Makes a kernel run in rounds, if block barriers cannot serve it";
  let description = [{
    They can if they are all it has, or if the block goes through all its barriers as one. They
    cannot if a thread may wait for another in a loop, or a barrier is wider than a block.

    Each barrier then becomes a `dccpu.wait`. So does every sixteenth trip of a waiting loop, and
    the place before a warp operation where lanes may have fallen behind.
  }];
  let dependentDialects = [Arith, Cpu, SCF];
  let statistics = [Statistic<"inRounds", "in-rounds", "Kernels that run in rounds">];
}

def SplitBarriersPass : Pass<"dc-cpu-split-barriers", "::dcc::KernelOp"> {
  let summary = "Cuts a kernel at its barriers into loops over the block's threads";
  let description = [{
    Code between barriers goes into `dccpu.threads`, and a branch or loop around a barrier runs
    once for the block. That needs the threads to agree on it, apart from those that then return.
    Any other kernel becomes a state machine, which runs each thread to its own next barrier or
    `dccpu.wait`.

    A value that crosses a barrier is recomputed if that is cheap, and otherwise kept in memory.
  }];
  let dependentDialects = [Arith, Cpu, SCF, "::mlir::math::MathDialect"];
  let statistics = [Statistic<"stateMachines", "state-machines", "Kernels that could not be split">];
}

def FormLanesPass : Pass<"dc-cpu-form-lanes", "::dcc::KernelOp"> {
  let summary = "Builds the loops that deal threads to lanes";
  let description = [{
    A kernel that needs no block runs along whole rows of the launch. Any other runs block by
    block, in one version for its likely block and one for all others.
  }];
  let options = [Option<"specialize", "specialize", "bool", "true",
                        "Add a version for the likely block">];
  let dependentDialects = [Arith, Cpu, SCF];
}

def PrivatizeAtomicsPass : Pass<"dc-cpu-privatize-atomics", "::dcc::KernelOp"> {
  let summary = "Gives each worker its own copy of a small span that only takes updates";
  let description = [{
    The span holds integers, and the kernel only updates it, with one kind of atomic whose results
    it ignores. A worker totals its share of the launch in the copy, and merges that at the end. At
    run time, a span that is large or overlaps another gets no copy. A kernel with a fence or an
    ordered access is left alone, since its threads can tell when an update was made.
  }];
  let dependentDialects = [Arith, SCF];
  let statistics = [Statistic<"privatized", "privatized", "Spans given a copy">];
}

def VersionInteriorPass : Pass<"dc-cpu-version-interior"> {
  let summary = "Adds a copy of each group's code in which bounds checks and clamps are gone";
  let description = [{
    A comparison of a strided index with a uniform bound has one answer in all lanes, except at the
    edges. The copy assumes the answer that leads to more work, and runs when scalar tests on the
    first and last lane prove every assumption. It needs no masks, and `min(i, n)` is just `i`.

    A second copy may also assume that `i / n` is the same in all lanes, and that spans do not
    overlap where their fields can then share wide accesses. It has `dccpu.apart`, if so.
  }];
  let dependentDialects = [Arith, LLVM, SCF];
  let statistics = [Statistic<"assumed", "assumed", "Comparisons, clamps and divisions removed">];
}

def FenceAccessesPass : Pass<"dc-cpu-fence-accesses"> {
  let summary = "Turns ordered loads and stores of several lanes into plain ones and fences";
  let description = [{
    They can then be vector accesses, with one fence for all the lanes. On x86-64 only the fence
    after a sequential store is an instruction; the others just hold the compiler back.
  }];
}

def LayOutLocalsPass : Pass<"dc-cpu-lay-out-locals", "::dcc::KernelOp"> {
  let summary = "Places the threads' local arrays side by side in the worker's memory";
  let description = [{
    Elements of neighbouring lanes are interleaved, so that a uniform index is a vector access. An
    array whose address escapes keeps its layout, and is gathered.
  }];
  let dependentDialects = [Arith, Cpu];
}

def VectorizePass : Pass<"dc-cpu-vectorize"> {
  let summary = "Replaces `dccpu.lanes` with vector code";
  let description = [{
    Uniform and strided values stay scalar. Only divergent branches and loops get masks. An access
    becomes a scalar or vector access, wide accesses and shuffles, or a gather or scatter, by its
    stride. Atomics on one address are combined across the lanes.
  }];
  let dependentDialects = [Arith, LLVM, SCF, Vector, "::dcc::DCDialect"];
}

def LowerMathPass : Pass<"dc-cpu-lower-math", "::mlir::ModuleOp"> {
  let summary = "Replaces math functions with inline code or library calls";
  let description = [{
    `exp`, `exp2`, `log`, `log2` and `rsqrt` of floats, and small whole powers, are inline. Other
    vectors go to glibc's libmvec, and scalars to libm.
  }];
  let options = [
    VectorBits,
    Option<"libmvec", "libmvec", "bool", "true", "If false, call libm for each lane of a vector">
  ];
  let dependentDialects = [Arith, LLVM, Vector, "::mlir::math::MathDialect"];
}

def LowerLaunchPass : Pass<"dc-cpu-lower-launch", "::mlir::ModuleOp"> {
  let summary = "Turns each kernel into the function and descriptor that the runtime calls";
  let description = [{
    Parameters, launch sizes, shared arrays, tables and traps follow `runtime/abi/cpu_abi.h`.
  }];
  let dependentDialects = [LLVM];
}

def OutlinePass : Pass<"dc-cpu-outline", "::mlir::ModuleOp"> {
  let summary = "Cuts very long code into functions";
  let description = [{
    LLVM's time grows faster than a function's length. Each part is long enough that calling it
    costs little.
  }];
  let options = [Option<"maxOps", "max-ops", "unsigned", "3000", "The longest code to leave whole">];
  let dependentDialects = [LLVM, "::mlir::func::FuncDialect"];
  let statistics = [Statistic<"outlined", "outlined", "Functions made">];
}

def MergeStoresPass : Pass<"dc-cpu-merge-stores"> {
  let summary = "Makes one store of those that end both sides of a branch";
  let description = [{
    They must be to one address. The store that follows the branch needs no mask.
  }];
  let statistics = [Statistic<"merged", "merged", "Pairs of stores merged">];
}

def StreamStoresPass : Pass<"dc-cpu-stream-stores", "::dcc::KernelOp"> {
  let summary = "Marks the stores that fill a span which the kernel never reads";
  let description = [{
    If the span turns out to be too large for the cache, whole vectors go straight to memory, and
    save reading each line first.
  }];
  let statistics = [Statistic<"marked", "marked", "Stores marked">];
}

def ConvertToLLVMPass : Pass<"dc-cpu-convert-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Converts the remaining ops to the LLVM dialect";
  let description = [{
    One worker runs a whole block, so an atomic of block scope is a plain load and store.
  }];
  let dependentDialects = [Arith, LLVM, "::mlir::cf::ControlFlowDialect"];
}
