#include "passes/diagnostics/fixes/Spellings.h"

namespace dcc {

static constexpr Spellings kCpp = {
    .kernelAttribute = "[[dc::kernel]]",
    .spanName = "dc::span",
    .span = "dc::span<{0}>",
    .writableMark = "",
    .size = "{0}.size()",
    .integer = "int",
    .threadId = {"dc::thread_id().x", "dc::thread_id().y", "dc::thread_id().z"},
    .blockDim = {"dc::block_dim().x", "dc::block_dim().y", "dc::block_dim().z"},
    .gridDim = {"dc::grid_dim().x", "dc::grid_dim().y", "dc::grid_dim().z"},
    .barrier = "dc::barrier();",
    .blockBarrier = "dc::barrier(dc::scope::block);",
    .atomic = "dc::atomic_{0}({1}, {2})",
    .releaseAcquire = "dc::order::release_acquire",
    .consistencyItem = "dc::consistency({0})",
    .consistencyList = "[[dc::consistency({0})]] ",
    .summaryComment = "/// TODO: Say what {0} does.",
    .parameterComment = "/// \\param {0} TODO",
    .ifWithVariable = "if ({0} {1} = {2}; {3})",
};

static constexpr Spellings kCSharp = {
    .kernelAttribute = "[Kernel]",
    .spanName = "Span<T>",
    .span = "Span<{0}>",
    .writableMark = "Span",
    .size = "{0}.Length",
    .integer = "int",
    .threadId = {"Kernel.ThreadId.X", "Kernel.ThreadId.Y", "Kernel.ThreadId.Z"},
    .blockDim = {"Kernel.BlockDim.X", "Kernel.BlockDim.Y", "Kernel.BlockDim.Z"},
    .gridDim = {"Kernel.GridDim.X", "Kernel.GridDim.Y", "Kernel.GridDim.Z"},
    .barrier = "Kernel.Barrier();",
    .blockBarrier = "Kernel.SyncThreads();",
    .atomic = "Kernel.Atomic{0}(ref {1}, {2})",
    .releaseAcquire = "MemoryConsistencyModel.ReleaseAcquire",
    .consistencyItem = "MemoryConsistency = {0}",
    .consistencyList = "(MemoryConsistency = {0})",
    .summaryComment = "/// <summary>TODO: Say what {0} does.</summary>",
    .parameterComment = "/// <param name=\"{0}\">TODO</param>",
    .ifWithVariable = "if (({0})({2}) is var {1} && {3})",
};

// In these two languages a buffer has no size, and a kernel no consistency. What only the fixes
// that need those would spell is null.

static constexpr Spellings kOpenCl = {
    .kernelAttribute = "__kernel",
    .spanName = "pointer to plain data",
    .span = nullptr,
    .writableMark = "",
    .size = nullptr,
    .integer = "int",
    .threadId = {"get_global_id(0)", "get_global_id(1)", "get_global_id(2)"},
    .blockDim = {"get_local_size(0)", "get_local_size(1)", "get_local_size(2)"},
    .gridDim = {"get_num_groups(0)", "get_num_groups(1)", "get_num_groups(2)"},
    .barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
    .blockBarrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
    .atomic = "atomic_{0}(&{1}, {2})",
    .releaseAcquire = nullptr,
    .consistencyItem = nullptr,
    .consistencyList = nullptr,
    .summaryComment = kCpp.summaryComment,
    .parameterComment = kCpp.parameterComment,
    .ifWithVariable = nullptr,
};

static constexpr Spellings kCuda = {
    .kernelAttribute = "__global__",
    .spanName = "pointer to plain data",
    .span = nullptr,
    .writableMark = "",
    .size = nullptr,
    .integer = "int",
    .threadId = {"blockIdx.x * blockDim.x + threadIdx.x", "(blockIdx.y * blockDim.y + threadIdx.y)",
                 "(blockIdx.z * blockDim.z + threadIdx.z)"},
    .blockDim = {"blockDim.x", "blockDim.y", "blockDim.z"},
    .gridDim = {"gridDim.x", "gridDim.y", "gridDim.z"},
    .barrier = "__syncthreads();",
    .blockBarrier = "__syncthreads();",
    .atomic = "atomic{0}(&{1}, {2})",
    .releaseAcquire = nullptr,
    .consistencyItem = nullptr,
    .consistencyList = nullptr,
    .summaryComment = kCpp.summaryComment,
    .parameterComment = kCpp.parameterComment,
    .ifWithVariable = nullptr,
};

/// In the order of `source::InputLanguage`.
static constexpr Spellings kSpellings[] = {kCpp, kCSharp, kOpenCl, kCuda};

const Spellings &getSpellings(mlir::Operation *op) {
  source::FactsOp facts = source::findFacts(op);
  return kSpellings[facts ? static_cast<size_t>(facts.getLanguage()) : 0];
}

} // namespace dcc
