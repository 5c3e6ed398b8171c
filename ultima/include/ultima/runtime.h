// The runtime API, declared only so that the code around a launch parses.
#pragma once

// Sources test these before they define their helpers.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__

enum cudaError { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation, cudaErrorNotReady = 600 };
typedef cudaError cudaError_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct cudaArray *cudaArray_t;
typedef struct cudaGraphicsResource *cudaGraphicsResource_t;
typedef unsigned long long cudaGraphConditionalHandle, CUdeviceptr, CUtexObject, CUsurfObject;

enum cudaMemcpyKind { cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout };
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual };
enum { cudaStreamDefault, cudaStreamNonBlocking };
enum { cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard };

struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
    int major, minor, multiProcessorCount, warpSize, regsPerBlock, l2CacheSize, clockRate, memoryClockRate, memoryBusWidth;
    int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
};

struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs;
};

// Kernels take these two as parameters.
struct cudaExtent { size_t width, height, depth; };
struct cudaPitchedPtr {
    void *ptr;
    size_t pitch, xsize, ysize;
};

const char *cudaGetErrorName(cudaError_t), *cudaGetErrorString(cudaError_t);

// No call is ever translated, so any arguments will do.
#define __ultima_api(name)                                  \
    template <class... A> __host__ __device__ cudaError_t cuda##name(A...) \
        __ultima_refuse("a kernel cannot call the runtime API", "call it from the host");
__ultima_api(CreateTextureObject) __ultima_api(DestroyTextureObject) __ultima_api(DeviceGetAttribute)
__ultima_api(DeviceReset) __ultima_api(DeviceSynchronize) __ultima_api(EventCreate) __ultima_api(EventCreateWithFlags)
__ultima_api(EventDestroy) __ultima_api(EventElapsedTime) __ultima_api(EventQuery) __ultima_api(EventRecord)
__ultima_api(EventSynchronize) __ultima_api(Free) __ultima_api(FreeArray) __ultima_api(FreeAsync)
__ultima_api(FreeHost) __ultima_api(FuncGetAttributes) __ultima_api(FuncSetAttribute) __ultima_api(FuncSetCacheConfig)
__ultima_api(GetDevice) __ultima_api(GetDeviceCount) __ultima_api(GetDeviceProperties) __ultima_api(GetLastError)
__ultima_api(GraphSetConditional) __ultima_api(HostAlloc) __ultima_api(HostGetDevicePointer)
__ultima_api(LaunchCooperativeKernel) __ultima_api(LaunchKernel) __ultima_api(Malloc) __ultima_api(MallocArray)
__ultima_api(MallocAsync) __ultima_api(MallocHost) __ultima_api(MallocManaged) __ultima_api(MallocPitch)
__ultima_api(MemGetInfo) __ultima_api(MemPrefetchAsync) __ultima_api(Memcpy) __ultima_api(Memcpy2D)
__ultima_api(MemcpyAsync) __ultima_api(MemcpyFromSymbol) __ultima_api(MemcpyToSymbol) __ultima_api(Memset)
__ultima_api(MemsetAsync) __ultima_api(OccupancyMaxActiveBlocksPerMultiprocessor)
__ultima_api(OccupancyMaxPotentialBlockSize) __ultima_api(PeekAtLastError) __ultima_api(SetDevice)
__ultima_api(StreamCreate) __ultima_api(StreamCreateWithFlags) __ultima_api(StreamDestroy)
__ultima_api(StreamSynchronize) __ultima_api(StreamWaitEvent)
__ultima_api(StreamQuery) __ultima_api(GraphicsMapResources) __ultima_api(GraphicsUnmapResources)
__ultima_api(GraphicsResourceGetMappedPointer) __ultima_api(GraphicsResourceSetMapFlags)
