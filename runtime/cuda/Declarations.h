// The part of the CUDA driver API that dcc uses, so that building dcc needs no toolkit.
// test/runtime/cuda/declarations.cpp checks it against NVIDIA's cuda.h.
#pragma once

#include <cstddef>

namespace dcc::runtime::cuda {

using CUresult = int;
using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUcontext = struct ContextState *;
using CUmodule = struct ModuleState *;
using CUfunction = struct FunctionState *;
using CUstream = struct StreamState *;
using CUevent = struct EventState *;

#define DCC_CUDA_RESULTS(X)                                                                        \
  X(CUDA_SUCCESS, 0)                                                                               \
  X(CUDA_ERROR_INVALID_VALUE, 1)                                                                   \
  X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                   \
  X(CUDA_ERROR_NOT_INITIALIZED, 3)                                                                 \
  X(CUDA_ERROR_STUB_LIBRARY, 34)                                                                   \
  X(CUDA_ERROR_NO_DEVICE, 100)                                                                     \
  X(CUDA_ERROR_INVALID_DEVICE, 101)                                                                \
  X(CUDA_ERROR_INVALID_IMAGE, 200)                                                                 \
  X(CUDA_ERROR_INVALID_CONTEXT, 201)                                                               \
  X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209)                                                             \
  X(CUDA_ERROR_INVALID_PTX, 218)                                                                   \
  X(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, 221)                                                        \
  X(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                                                       \
  X(CUDA_ERROR_INVALID_HANDLE, 400)                                                                \
  X(CUDA_ERROR_NOT_FOUND, 500)                                                                     \
  X(CUDA_ERROR_NOT_READY, 600)                                                                     \
  X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                                               \
  X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701)                                                       \
  X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                                                \
  X(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, 704)                                                   \
  X(CUDA_ERROR_ASSERT, 710)                                                                        \
  X(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, 712)                                                \
  X(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, 713)                                                    \
  X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                                                          \
  X(CUDA_ERROR_ILLEGAL_INSTRUCTION, 715)                                                           \
  X(CUDA_ERROR_MISALIGNED_ADDRESS, 716)                                                            \
  X(CUDA_ERROR_INVALID_ADDRESS_SPACE, 717)                                                         \
  X(CUDA_ERROR_INVALID_PC, 718)                                                                    \
  X(CUDA_ERROR_LAUNCH_FAILED, 719)                                                                 \
  X(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, 720)                                                  \
  X(CUDA_ERROR_NOT_SUPPORTED, 801)

#define DCC_CUDA_CONSTANTS(X)                                                                      \
  DCC_CUDA_RESULTS(X)                                                                              \
  X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                                                        \
  X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3)                                                        \
  X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                                                        \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                                                         \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                                                         \
  X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                                                         \
  X(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 12)                                               \
  X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                  \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                              \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                              \
  X(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 95)                                                    \
  X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                                     \
  X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                    \
  X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                                                        \
  X(CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                                                                 \
  X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                                            \
  X(CU_FUNC_CACHE_PREFER_NONE, 0)                                                                  \
  X(CU_FUNC_CACHE_PREFER_SHARED, 1)                                                                \
  X(CU_FUNC_CACHE_PREFER_L1, 2)                                                                    \
  X(CU_FUNC_CACHE_PREFER_EQUAL, 3)                                                                 \
  X(CU_JIT_MAX_REGISTERS, 0)                                                                       \
  X(CU_JIT_ERROR_LOG_BUFFER, 5)                                                                    \
  X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                                         \
  X(CU_JIT_GENERATE_LINE_INFO, 13)                                                                 \
  X(CU_LIMIT_PRINTF_FIFO_SIZE, 1)                                                                  \
  X(CU_MEMHOSTREGISTER_PORTABLE, 1)                                                                \
  X(CU_MEMHOSTREGISTER_DEVICEMAP, 2)                                                               \
  X(CU_STREAM_NON_BLOCKING, 1)                                                                     \
  X(CU_EVENT_DEFAULT, 0)                                                                           \
  X(CU_EVENT_BLOCKING_SYNC, 1)

#define DCC_DECLARE(name, value) inline constexpr int name = value;
DCC_CUDA_CONSTANTS(DCC_DECLARE)
#undef DCC_DECLARE

/// Each is X(name, the suffix of its symbol, parameter types...), and returns a CUresult. An `int`
/// stands for any enumeration.
#define DCC_CUDA_ENTRY_POINTS(X)                                                                   \
  X(cuDriverGetVersion, , int *)                                                                   \
  X(cuGetErrorName, , CUresult, const char **)                                                     \
  X(cuGetErrorString, , CUresult, const char **)                                                   \
  X(cuInit, , unsigned)                                                                            \
  X(cuDeviceGetCount, , int *)                                                                     \
  X(cuDeviceGet, , CUdevice *, int)                                                                \
  X(cuDeviceGetName, , char *, int, CUdevice)                                                      \
  X(cuDeviceGetAttribute, , int *, int, CUdevice)                                                  \
  X(cuDeviceCanAccessPeer, , int *, CUdevice, CUdevice)                                            \
  X(cuDeviceTotalMem, _v2, size_t *, CUdevice)                                                     \
  X(cuDevicePrimaryCtxRetain, , CUcontext *, CUdevice)                                             \
  X(cuDevicePrimaryCtxRelease, _v2, CUdevice)                                                      \
  X(cuCtxPushCurrent, _v2, CUcontext)                                                              \
  X(cuCtxPopCurrent, _v2, CUcontext *)                                                             \
  X(cuCtxEnablePeerAccess, , CUcontext, unsigned)                                                  \
  X(cuCtxGetLimit, , size_t *, int)                                                                \
  X(cuCtxSetLimit, , int, size_t)                                                                  \
  X(cuModuleLoadDataEx, , CUmodule *, const void *, unsigned, int *, void **)                      \
  X(cuModuleUnload, , CUmodule)                                                                    \
  X(cuModuleGetFunction, , CUfunction *, CUmodule, const char *)                                   \
  X(cuFuncGetAttribute, , int *, int, CUfunction)                                                  \
  X(cuFuncSetAttribute, , CUfunction, int, int)                                                    \
  X(cuFuncSetCacheConfig, , CUfunction, int)                                                       \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, , int *, CUfunction, int, size_t)                 \
  X(cuMemAlloc, _v2, CUdeviceptr *, size_t)                                                        \
  X(cuMemFree, _v2, CUdeviceptr)                                                                   \
  X(cuMemcpyHtoDAsync, _v2, CUdeviceptr, const void *, size_t, CUstream)                           \
  X(cuMemcpyDtoHAsync, _v2, void *, CUdeviceptr, size_t, CUstream)                                 \
  X(cuMemcpyDtoDAsync, _v2, CUdeviceptr, CUdeviceptr, size_t, CUstream)                            \
  X(cuMemHostRegister, _v2, void *, size_t, unsigned)                                              \
  X(cuMemHostUnregister, , void *)                                                                 \
  X(cuMemHostGetDevicePointer, _v2, CUdeviceptr *, void *, unsigned)                               \
  X(cuStreamCreate, , CUstream *, unsigned)                                                        \
  X(cuStreamDestroy, _v2, CUstream)                                                                \
  X(cuStreamSynchronize, , CUstream)                                                               \
  X(cuStreamWaitEvent, , CUstream, CUevent, unsigned)                                              \
  X(cuEventCreate, , CUevent *, unsigned)                                                          \
  X(cuEventDestroy, _v2, CUevent)                                                                  \
  X(cuEventRecord, , CUevent, CUstream)                                                            \
  X(cuEventQuery, , CUevent)                                                                       \
  X(cuEventSynchronize, , CUevent)                                                                 \
  X(cuEventElapsedTime, , float *, CUevent, CUevent)                                               \
  X(cuLaunchKernel, , CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,      \
    unsigned, CUstream, void **, void **)                                                          \
  X(cuLaunchCooperativeKernel, , CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned,     \
    unsigned, unsigned, CUstream, void **)

// The same for NCCL. Each is X(name, parameter types...), and returns 0 for success.

using ncclComm_t = struct Communicator *;
inline constexpr int kNcclUint8 = 1;

#define DCC_NCCL_ENTRY_POINTS(X)                                                                   \
  X(ncclCommInitAll, ncclComm_t *, int, const int *)                                               \
  X(ncclCommAbort, ncclComm_t)                                                                     \
  X(ncclGroupStart, void)                                                                          \
  X(ncclGroupEnd, void)                                                                            \
  X(ncclSend, const void *, size_t, int, int, ncclComm_t, CUstream)                                \
  X(ncclRecv, void *, size_t, int, int, ncclComm_t, CUstream)

} // namespace dcc::runtime::cuda
