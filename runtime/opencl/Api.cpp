#include "runtime/opencl/Api.h"

#include "runtime/opencl/Isolation.h"
#include "runtime/support/Symbols.h"

#include <cstdlib>
#include <dlfcn.h>

namespace dcc::runtime::opencl {

static constexpr char kLoader[] = "libOpenCL.so.1";

static Api entryPoints;

static Status openLoader() {
  // Otherwise PoCL 7.1 may repeat a load after a barrier, and so read a later value. It has no
  // build option for this.
  setenv("POCL_PREGION_VALUE_REMAT", "0", /*replace=*/0);
  // Otherwise it puts barriers of its own into loops, and may lose a thread's values across them.
  setenv("POCL_FORCE_PARALLEL_OUTER_LOOP", "0", /*replace=*/0);
  isolateDrivers();
  // Drivers start threads, so it is never closed.
  void *loader = dlopen(kLoader, RTLD_NOW | RTLD_LOCAL);
  if (!loader)
    return Error{ErrorCode::Unsupported, concat("there is no OpenCL here: ", dlerror()),
                 "install an ICD loader and a driver, such as Debian's pocl-opencl-icd"};
#define DCC_REQUIRE(name)                                                                          \
  if (!findSymbol(loader, #name, entryPoints.name))                                                \
    return Error{ErrorCode::Unsupported, concat(kLoader, " has no " #name)};
  DCC_OPENCL_ENTRY_POINTS(DCC_REQUIRE)
#undef DCC_REQUIRE
  findSymbol(loader, "clCreateProgramWithIL", entryPoints.clCreateProgramWithIL);
  return {};
}

Status loadApi() {
  static const Status loaded = openLoader();
  return loaded;
}

const Api &api() { return entryPoints; }

/// Of the errors that the entry points can give.
static std::string nameOf(cl_int status) {
#define DCC_NAME(code)                                                                             \
  {                                                                                                \
    code, #code                                                                                    \
  }
  static constexpr std::pair<cl_int, std::string_view> kNames[] = {
      DCC_NAME(CL_BUILD_PROGRAM_FAILURE),
      DCC_NAME(CL_COMPILER_NOT_AVAILABLE),
      DCC_NAME(CL_DEVICE_NOT_AVAILABLE),
      DCC_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
      DCC_NAME(CL_INVALID_ARG_INDEX),
      DCC_NAME(CL_INVALID_ARG_SIZE),
      DCC_NAME(CL_INVALID_ARG_VALUE),
      DCC_NAME(CL_INVALID_BINARY),
      DCC_NAME(CL_INVALID_BUFFER_SIZE),
      DCC_NAME(CL_INVALID_BUILD_OPTIONS),
      DCC_NAME(CL_INVALID_COMMAND_QUEUE),
      DCC_NAME(CL_INVALID_CONTEXT),
      DCC_NAME(CL_INVALID_DEVICE),
      DCC_NAME(CL_INVALID_GLOBAL_OFFSET),
      DCC_NAME(CL_INVALID_GLOBAL_WORK_SIZE),
      DCC_NAME(CL_INVALID_KERNEL_ARGS),
      DCC_NAME(CL_INVALID_KERNEL_NAME),
      DCC_NAME(CL_INVALID_MEM_OBJECT),
      DCC_NAME(CL_INVALID_OPERATION),
      DCC_NAME(CL_INVALID_PLATFORM),
      DCC_NAME(CL_INVALID_PROGRAM_EXECUTABLE),
      DCC_NAME(CL_INVALID_VALUE),
      DCC_NAME(CL_INVALID_WORK_GROUP_SIZE),
      DCC_NAME(CL_INVALID_WORK_ITEM_SIZE),
      DCC_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE),
      DCC_NAME(CL_OUT_OF_HOST_MEMORY),
      DCC_NAME(CL_OUT_OF_RESOURCES)};
#undef DCC_NAME
  for (auto [code, name] : kNames)
    if (code == status)
      return std::string(name);
  return concat("error ", status);
}

Status check(cl_int status, std::string_view call) {
  if (status == CL_SUCCESS)
    return {};
  return Error{ErrorCode::System, concat(call, " failed with ", nameOf(status))};
}

} // namespace dcc::runtime::opencl
