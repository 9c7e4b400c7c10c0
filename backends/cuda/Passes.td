include "mlir/Pass/PassBase.td"

defvar Arith = "::mlir::arith::ArithDialect";
defvar ControlFlow = "::mlir::cf::ControlFlowDialect";
defvar Cuda = "::dcc::cuda::CudaDialect";
defvar LLVM = "::mlir::LLVM::LLVMDialect";
defvar NVVM = "::mlir::NVVM::NVVMDialect";
defvar SCF = "::mlir::scf::SCFDialect";

def RelaxUnwrittenPass : Pass<"dc-cuda-relax-unwritten", "::mlir::ModuleOp"> {
  let summary = "Makes loads from spans that nothing writes plain";
  let description = [{
    Under `release_acquire` and `sequential`, such a load has no store to synchronise with. One that
    a loop waits on, or one of system scope, keeps its order.

    That is wrong if the span overlaps a written one, so a module also holds the kernel as it was,
    for the runtime to use then.
  }];
  let options = [Option<"keepOriginal", "keep-original", "bool", "false",
                        "Keep a copy of each changed kernel, as NAME.overlap">];
  let statistics = [Statistic<"relaxed", "relaxed", "Loads made plain">];
}

def MaskWarpsPass : Pass<"dc-cuda-mask-warps", "::dcc::KernelOp"> {
  let summary = "Gives each warp operation the mask of the lanes that run it";
  let description = [{
    A GPU does not promise to bring lanes together again after a branch, so the mask follows the
    control flow: each branch or loop that can part the lanes takes a ballot. Lanes that are about
    to wait at a barrier first leave the masks around it, so that the others can go on and return.
  }];
  let dependentDialects = [Arith, Cuda, SCF, "::mlir::math::MathDialect"];
}

def ExpandBarriersPass : Pass<"dc-cuda-expand-barriers", "::dcc::KernelOp"> {
  let summary = "Builds each barrier from those that the hardware has";
  let description = [{
    Warps, blocks and named barriers have instructions. Other tiles count their threads in shared
    memory, unless a block barrier will do. At a grid barrier, one thread of each block counts it
    in global memory. At a system barrier, one thread of the grid then meets the launch group.

    A thread that returns takes itself out of these counts.
  }];
  let dependentDialects = [Arith, Cuda, SCF];
}

def AssignSpacesPass : Pass<"dc-cuda-assign-spaces", "::dcc::KernelOp"> {
  let summary = "Marks each access with its address space";
  let description = [{
    Only an access through a pointer that is chosen at run time from several spaces stays generic.
    PTX has no atomics on a thread's own memory, so those become plain.
  }];
  let dependentDialects = [Arith, Cuda, SCF];
}

def ConvertToGpuPass : Pass<"dc-cuda-convert-to-gpu", "::mlir::ModuleOp"> {
  let summary = "Turns the kernels into the functions of a `gpu.module`";
  let description = [{
    Parameters, indices and shared memory follow `runtime/abi/cuda_abi.h`. Hints become launch
    bounds.
  }];
  let options = [Option<"maxRegisters", "max-registers", "unsigned", "0",
                        "For kernels with no such hint; 0 is no limit">];
  let dependentDialects = [Arith, ControlFlow, Cuda, LLVM, NVVM, SCF, "::mlir::gpu::GPUDialect"];
}

def ConvertToNVVMPass : Pass<"dc-cuda-convert-to-nvvm", "::mlir::ModuleOp"> {
  let summary = "Converts the remaining ops to the NVVM and LLVM dialects";
  let description = [{
    Math that is one exact instruction stays inline, and the rest calls libdevice. LLVM drops the
    order and scope of an atomic update, so those are inline PTX.
  }];
  let dependentDialects = [Arith, ControlFlow, LLVM, NVVM];
}
