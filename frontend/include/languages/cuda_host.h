// The commonest names of CUDA's runtime API. Host code is never compiled, and its errors are not
// shown; but a launch must parse for its template kernel to be instantiated.
#pragma once
#pragma clang system_header

// clang-format off

enum cudaError { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorNotReady = 600 };
enum cudaMemcpyKind {
  cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault
};
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual };
enum cudaChannelFormatKind { cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat };
enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };

typedef cudaError cudaError_t;
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct cudaArray *cudaArray_t;

struct cudaChannelFormatDesc { int x, y, z, w; cudaChannelFormatKind f; };
struct cudaExtent { size_t width, height, depth; };
struct cudaPitchedPtr { void *ptr; size_t pitch, xsize, ysize; };
struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerMultiprocessor, memPitch;
  int major, minor, warpSize, multiProcessorCount, regsPerBlock, clockRate, maxThreadsPerBlock;
  int maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
};

const char *cudaGetErrorString(cudaError_t);
const char *cudaGetErrorName(cudaError_t);
template <class = void, class... _Rest> cudaChannelFormatDesc cudaCreateChannelDesc(_Rest...);

#define __DCC_API(name) template <class... _Arguments> cudaError_t cuda##name(const _Arguments &...);
__DCC_API(Malloc) __DCC_API(MallocHost) __DCC_API(MallocManaged) __DCC_API(MallocPitch) __DCC_API(MallocArray)
__DCC_API(HostAlloc) __DCC_API(Free) __DCC_API(FreeHost) __DCC_API(FreeArray) __DCC_API(MemGetInfo)
__DCC_API(Memcpy) __DCC_API(MemcpyAsync) __DCC_API(Memcpy2D) __DCC_API(Memcpy2DAsync) __DCC_API(MemcpyToArray)
__DCC_API(MemcpyToSymbol) __DCC_API(MemcpyToSymbolAsync) __DCC_API(MemcpyFromSymbol) __DCC_API(GetSymbolAddress)
__DCC_API(Memset) __DCC_API(MemsetAsync) __DCC_API(GetLastError) __DCC_API(PeekAtLastError)
__DCC_API(GetDevice) __DCC_API(SetDevice) __DCC_API(GetDeviceCount) __DCC_API(GetDeviceProperties)
__DCC_API(DeviceSynchronize) __DCC_API(DeviceReset) __DCC_API(ThreadSynchronize) __DCC_API(ThreadExit)
__DCC_API(StreamCreate) __DCC_API(StreamDestroy) __DCC_API(StreamSynchronize) __DCC_API(StreamWaitEvent)
__DCC_API(EventCreate) __DCC_API(EventDestroy) __DCC_API(EventRecord) __DCC_API(EventSynchronize)
__DCC_API(EventElapsedTime) __DCC_API(FuncSetCacheConfig) __DCC_API(LaunchKernel) __DCC_API(LaunchCooperativeKernel)
__DCC_API(BindTexture) __DCC_API(BindTextureToArray) __DCC_API(UnbindTexture)
#undef __DCC_API
