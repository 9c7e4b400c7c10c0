#include "runtime/cuda/Context.h"

namespace dcc::runtime::cuda {

Result<SharedContext> Context::retain(const Gpu &gpu) {
  CUcontext handle = nullptr;
  DCC_TRY(api().cuDevicePrimaryCtxRetain(&handle, gpu.handle));
  return std::make_shared<const Context>(gpu, handle);
}

Context::~Context() { api().cuDevicePrimaryCtxRelease.unchecked(gpu.handle); }

Result<Context::Scope> Context::enter() const {
  DCC_TRY(api().cuCtxPushCurrent(handle));
  return Scope();
}

Context::Scope::~Scope() {
  CUcontext popped = nullptr;
  if (isPushed)
    api().cuCtxPopCurrent.unchecked(&popped);
}

Result<Owned<CUstream>> createStream(const SharedContext &context) {
  CUstream stream = nullptr;
  DCC_TRY(api().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  return Owned(context, stream, api().cuStreamDestroy);
}

Result<Owned<CUevent>> createEvent(const SharedContext &context, unsigned flags) {
  CUevent event = nullptr;
  DCC_TRY(api().cuEventCreate(&event, flags));
  return Owned(context, event, api().cuEventDestroy);
}

Result<Owned<CUdeviceptr>> allocate(const SharedContext &context, size_t bytes) {
  CUdeviceptr base = 0;
  if (Status allocated = api().cuMemAlloc(&base, bytes); !allocated.ok())
    return Error{allocated.error().code,
                 concat("cannot allocate ", bytes, " bytes on ", context->gpu.name, ", which has ",
                        context->gpu.memoryBytes, ": ", allocated.error().cause)};
  return Owned(context, base, api().cuMemFree);
}

} // namespace dcc::runtime::cuda
