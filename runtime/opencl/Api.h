// OpenCL's ICD loader. It is opened on first use, so one binary runs with or without it.
#pragma once

#include "runtime/support/Status.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <memory>

/// All are in OpenCL 1.2.
#define DCC_OPENCL_ENTRY_POINTS(X)                                                                 \
  X(clBuildProgram)                                                                                \
  X(clCreateBuffer)                                                                                \
  X(clCreateCommandQueue)                                                                          \
  X(clCreateContext)                                                                               \
  X(clCreateKernel)                                                                                \
  X(clCreateProgramWithSource)                                                                     \
  X(clEnqueueCopyBuffer)                                                                           \
  X(clEnqueueNDRangeKernel)                                                                        \
  X(clEnqueueReadBuffer)                                                                           \
  X(clEnqueueWriteBuffer)                                                                          \
  X(clFinish)                                                                                      \
  X(clGetDeviceIDs)                                                                                \
  X(clGetDeviceInfo)                                                                               \
  X(clGetKernelWorkGroupInfo)                                                                      \
  X(clGetPlatformIDs)                                                                              \
  X(clGetProgramBuildInfo)                                                                         \
  X(clReleaseCommandQueue)                                                                         \
  X(clReleaseContext)                                                                              \
  X(clReleaseKernel)                                                                               \
  X(clReleaseMemObject)                                                                            \
  X(clReleaseProgram)                                                                              \
  X(clSetKernelArg)

namespace dcc::runtime::opencl {

struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define DCC_DECLARE(name) decltype(&::name) name = nullptr;
  DCC_OPENCL_ENTRY_POINTS(DCC_DECLARE)
  /// Null in a loader from before OpenCL 2.1.
  DCC_DECLARE(clCreateProgramWithIL)
#undef DCC_DECLARE
};

/// Opens the loader, once. Every call gives the same answer.
Status loadApi();

/// Valid once `loadApi` has succeeded.
const Api &api();

/// Says "`call` failed with CL_NAME", unless `status` is success.
Status check(cl_int status, std::string_view call);

struct Release {
  void operator()(cl_command_queue queue) const { api().clReleaseCommandQueue(queue); }
  void operator()(cl_context context) const { api().clReleaseContext(context); }
  void operator()(cl_kernel kernel) const { api().clReleaseKernel(kernel); }
  void operator()(cl_mem buffer) const { api().clReleaseMemObject(buffer); }
  void operator()(cl_program program) const { api().clReleaseProgram(program); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a function that returns a new object, and whose last parameter is for its status.
template <class Handle, class... Parameters>
Result<Owned<Handle>> create(std::string_view call, Handle (*function)(Parameters...),
                             auto... arguments) {
  cl_int status = CL_SUCCESS;
  Owned<Handle> object(function(arguments..., &status));
  DCC_TRY(check(status, call));
  return object;
}

/// Calls a function whose last three parameters are those of a `clGet...Info`.
Result<std::string> readText(std::string_view call, auto function, auto... arguments) {
  size_t size = 0;
  DCC_TRY(check(function(arguments..., 0, nullptr, &size), call));
  std::string text(size + 1, '\0');
  DCC_TRY(check(function(arguments..., text.size(), text.data(), nullptr), call));
  text.resize(text.find('\0'));
  return text;
}

} // namespace dcc::runtime::opencl

// Each of these gives a `Result`, whose error names the function.
#define DCC_CL(name, ...) ::dcc::runtime::opencl::check(api().name(__VA_ARGS__), #name)
#define DCC_CL_CREATE(name, ...) ::dcc::runtime::opencl::create(#name, api().name, __VA_ARGS__)
#define DCC_CL_TEXT(name, ...) ::dcc::runtime::opencl::readText(#name, api().name, __VA_ARGS__)
