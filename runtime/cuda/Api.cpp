#include "runtime/cuda/Api.h"

#include "runtime/support/Symbols.h"

#include <dlfcn.h>

namespace dcc::runtime::cuda {

static constexpr char kLibrary[] = "libcuda.so.1";
static constexpr char kUpdate[] = "update the NVIDIA driver";

static Api &table() {
  static Api entryPoints;
  return entryPoints;
}

const Api &api() { return table(); }

static ErrorCode classify(CUresult result) {
  switch (result) {
  case CUDA_ERROR_OUT_OF_MEMORY:
  case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
  case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
    return ErrorCode::LimitExceeded;
  case CUDA_ERROR_INVALID_IMAGE:
  case CUDA_ERROR_INVALID_PTX:
  case CUDA_ERROR_NOT_FOUND:
    return ErrorCode::BadInput;
  case CUDA_ERROR_STUB_LIBRARY:
  case CUDA_ERROR_NO_DEVICE:
  case CUDA_ERROR_NO_BINARY_FOR_GPU:
  case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
  case CUDA_ERROR_NOT_SUPPORTED:
    return ErrorCode::Unsupported;
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_LAUNCH_TIMEOUT:
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED:
    return ErrorCode::KernelFault;
  default:
    return ErrorCode::System;
  }
}

static std::string remedyFor(CUresult result) {
  switch (result) {
  case CUDA_ERROR_STUB_LIBRARY:
    return "take the toolkit's stubs folder out of LD_LIBRARY_PATH";
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    return kUpdate;
  case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    return "install the driver's PTX compiler, or compile the module with --arch for this GPU";
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
    return "to find the access, compile with -g and run under compute-sanitizer";
  default:
    return "";
  }
}

static std::string nameOf(CUresult result) {
  const char *name = nullptr;
  const char *meaning = nullptr;
  if (api().cuGetErrorName.unchecked(result, &name) == CUDA_SUCCESS &&
      api().cuGetErrorString.unchecked(result, &meaning) == CUDA_SUCCESS)
    return concat(name, " (", meaning, ")");
  // The toolkit's stub fails those two calls as well.
  return result == CUDA_ERROR_STUB_LIBRARY ? "CUDA_ERROR_STUB_LIBRARY (the library is only a stub)"
                                           : concat("CUDA error ", result);
}

Status check(CUresult result, std::string_view call) {
  if (result == CUDA_SUCCESS)
    return {};
  return Error{classify(result), concat(call, " failed with ", nameOf(result)), remedyFor(result)};
}

static std::string spellVersion(int version) {
  return concat(version / 1000, ".", version % 1000 / 10);
}

/// Returns the first symbol that `library` lacks, or null.
static const char *resolveEntryPoints(void *library) {
#define DCC_RESOLVE(name, suffix, ...)                                                             \
  if (!findSymbol(library, #name #suffix, table().name.unchecked))                                 \
    return #name #suffix;
  DCC_CUDA_ENTRY_POINTS(DCC_RESOLVE)
#undef DCC_RESOLVE
  return nullptr;
}

static Status openLibrary() {
  // It is never closed: the driver keeps threads of its own.
  void *library = dlopen(kLibrary, RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return Error{
        ErrorCode::Unsupported, concat("cannot load the NVIDIA driver: ", dlerror()),
        "the cuda backend needs an NVIDIA GPU and its driver; --backend cpu needs neither"};
  const char *missing = resolveEntryPoints(library);
  std::string oldest = spellVersion(kOldestDriver);
  if (missing)
    return Error{ErrorCode::Unsupported,
                 concat("the NVIDIA driver is too old: ", kLibrary, " has no ", missing,
                        ", and dcc needs one for CUDA ", oldest, " or later"),
                 kUpdate};
  int version = 0;
  DCC_TRY(api().cuDriverGetVersion(&version));
  table().version = spellVersion(version);
  if (version < kOldestDriver)
    return Error{ErrorCode::Unsupported,
                 concat("the NVIDIA driver is too old: it is for CUDA ", api().version,
                        ", and dcc needs ", oldest, " or later"),
                 kUpdate};
  if (Status started = api().cuInit(0); !started.ok())
    return Error{started.error().code, "no NVIDIA GPU can be used: " + started.error().cause,
                 started.error().remedy};
  return {};
}

Status loadApi() {
  static const Status loaded = openLibrary();
  return loaded;
}

} // namespace dcc::runtime::cuda
