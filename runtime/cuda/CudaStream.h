// Launches and copies that do not wait, on a stream of the driver's.
#pragma once

#include "runtime/Stream.h"
#include "runtime/cuda/Code.h"

namespace dcc::runtime::cuda {

/// `borrowed` is the caller's own, of the same context. With none, it makes a stream.
Result<std::unique_ptr<Stream>> createCudaStream(const SharedContext &context,
                                                 std::optional<CUstream> borrowed);

/// The only kind of routine that such a stream takes.
std::unique_ptr<Routine> createCudaRoutine(Program &program, Code &code, const Kernel &kernel);

} // namespace dcc::runtime::cuda
