/* The C API of dcc's runtime. Link with -ldcc-runtime. docs/embedding.md describes it.
 *
 * Any thread may call any function at any time, but may not use a handle that is being closed.
 * Handles may be closed in any order, and closing a null one does nothing. A null device is the
 * default device, and a null stream is its stream. */
#ifndef DOTCOMPUTE_RUNTIME_H
#define DOTCOMPUTE_RUNTIME_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It rises when something is added. Nothing is changed or removed. */
#define DC_API_VERSION 2

/* That of the library. A program needs at least the version that it was compiled with. */
uint32_t dc_api_version(void);

typedef enum dc_status {
  DC_OK = 0,
  DC_ERROR_USAGE = 1,       /* The call makes no sense. */
  DC_ERROR_BAD_INPUT = 2,   /* A module or other data is malformed, or of the wrong type. */
  DC_ERROR_UNSUPPORTED = 3, /* This machine or this module cannot do it. */
  DC_ERROR_LIMIT = 4,
  DC_ERROR_SYSTEM = 5,
  DC_ERROR_KERNEL_FAULT = 6,
  DC_TIMEOUT = 7,
  DC_CLOSED = 8 /* The ring has been terminated. */
} dc_status;

/* Why this thread's last failed call failed. It is valid until the next one fails. */
const char *dc_last_error(void);

/* Modules and kernels */

typedef struct dc_module dc_module;
/* It lives as long as its module. */
typedef struct dc_kernel dc_kernel;

/* Reads a .dcm file, or the bytes of one. Work that has been launched does not need it open. */
dc_status dc_module_open(const char *path, dc_module **module);
dc_status dc_module_load(const void *bytes, size_t size, dc_module **module);
void dc_module_close(dc_module *module);

/* Its kernels and their parameters, as the JSON of docs/modules.md. It lives as long as `module`.
 */
dc_status dc_module_describe(const dc_module *module, const char **json);

/* `name` is the qualified name, or a shorter one that is unique. */
dc_status dc_module_find(const dc_module *module, const char *name, const dc_kernel **kernel);

const dc_module *dc_kernel_module(const dc_kernel *kernel);

/* Devices */

typedef struct dc_device dc_device;

/* Zero is the default for each. */
typedef struct dc_device_options {
  const char *backend; /* "cpu", "cuda", "opencl" or "vulkan"; null takes the best present. */
  int index;           /* Among the backend's devices. */
  int max_threads;     /* The most host threads that run kernels at once, the caller included. */
} dc_device_options;

/* `options` may be null. */
dc_status dc_device_open(const dc_device_options *options, dc_device **device);
/* Waits for its own stream. */
void dc_device_close(dc_device *device);

/* The best device present, opened at the first call. It is never closed. */
dc_status dc_default_device(dc_device **device);

/* These live as long as the device. The reason says why each better backend was passed over. */
const char *dc_device_backend(const dc_device *device);
const char *dc_device_description(const dc_device *device);
const char *dc_device_reason(const dc_device *device);

/* Loads a kernel now, in place of at its first launch, and gives the backend that will run it.
 * `backend` may be null. */
dc_status dc_device_prepare(dc_device *device, const dc_kernel *kernel, const char **backend);

/* Streams and events */

typedef struct dc_stream dc_stream;
typedef struct dc_event dc_event;

/* The device's own stream, which closes with it. Null for a null device. */
dc_stream *dc_device_stream(dc_device *device);

dc_status dc_stream_open(dc_device *device, dc_stream **stream);
/* `cuda_stream` is a cudaStream_t or a CUstream of the GPU's primary context, or null for its
 * default stream. It stays the caller's, and must outlive the result. */
dc_status dc_stream_wrap_cuda(dc_device *device, void *cuda_stream, dc_stream **stream);
/* Waits for its work. */
void dc_stream_close(dc_stream *stream);

/* Waits for the work so far, and reports its first failure. */
dc_status dc_stream_synchronize(dc_stream *stream);

/* Makes an event that is reached when the stream's work so far is done. */
dc_status dc_stream_record(dc_stream *stream, dc_event **event);
/* Holds the stream's later work back until `event`, which may be of any device. */
dc_status dc_stream_wait(dc_stream *stream, const dc_event *event);

dc_status dc_event_wait(const dc_event *event);
dc_status dc_event_query(const dc_event *event, int *is_reached);
/* Waits for two events of one device, and gives the time between them. */
dc_status dc_event_elapsed(const dc_event *start, const dc_event *end, double *milliseconds);
void dc_event_close(dc_event *event);

/* Memory */

typedef struct dc_buffer dc_buffer;

/* Its content is unspecified. */
dc_status dc_buffer_open(dc_device *device, size_t bytes, dc_buffer **buffer);
/* Waits for the streams of its device. */
void dc_buffer_close(dc_buffer *buffer);

size_t dc_buffer_size(const dc_buffer *buffer);
/* A host address on the CPU, and a device address on CUDA. Otherwise, or if it is empty, null. */
void *dc_buffer_address(const dc_buffer *buffer);

typedef enum dc_place {
  DC_IN_HOST = 0,   /* `base` is a host address. */
  DC_IN_BUFFER = 1, /* `base` is a dc_buffer. */
  DC_IN_DEVICE = 2  /* `base` is the caller's own address on the device, as from cudaMalloc. */
} dc_place;

/* The `bytes` from `offset` on. */
typedef struct dc_memory {
  dc_place place;
  const void *base;
  size_t offset;
  size_t bytes;
} dc_memory;

/* A product too large for memory stays too large. */
static inline size_t dc_bytes_of(size_t count, size_t each) {
  return count > SIZE_MAX / each ? SIZE_MAX : count * each;
}

static inline dc_memory dc_in_host(const void *address, size_t bytes) {
  dc_memory memory = {DC_IN_HOST, address, 0, bytes};
  return memory;
}

static inline dc_memory dc_in_device(const void *address, size_t bytes) {
  dc_memory memory = {DC_IN_DEVICE, address, 0, bytes};
  return memory;
}

static inline dc_memory dc_in_part(const dc_buffer *buffer, size_t offset, size_t bytes) {
  dc_memory memory = {DC_IN_BUFFER, buffer, offset, bytes};
  return memory;
}

static inline dc_memory dc_in_buffer(const dc_buffer *buffer) {
  return dc_in_part(buffer, 0, dc_buffer_size(buffer));
}

/* The two have one size and do not overlap. If either is the host's, it returns when done. */
dc_status dc_copy(dc_stream *stream, dc_memory to, dc_memory from);

/* Launches */

/* Along the first `rank` axes. */
typedef struct dc_extent {
  int64_t rank;
  int64_t size[3];
} dc_extent;

typedef struct dc_grid {
  dc_extent threads;
  dc_extent block;      /* Of rank 0: the kernel's own, or the default. */
  int64_t shared_bytes; /* Of dc::dynamic_shared. If 0: the kernel's dc::shared_memory_bytes. */
} dc_grid;

static inline dc_grid dc_grid_1d(int64_t x) {
  dc_grid grid = {{1, {x, 1, 1}}, {0, {0, 0, 0}}, 0};
  return grid;
}

static inline dc_grid dc_grid_2d(int64_t x, int64_t y) {
  dc_grid grid = {{2, {x, y, 1}}, {0, {0, 0, 0}}, 0};
  return grid;
}

static inline dc_grid dc_grid_3d(int64_t x, int64_t y, int64_t z) {
  dc_grid grid = {{3, {x, y, z}}, {0, {0, 0, 0}}, 0};
  return grid;
}

/* Takes an argument for each parameter, in order; a value is in the host's memory. If the kernel
 * has spans and all are on the device, the launch is queued. Otherwise it returns when done. */
dc_status dc_launch(dc_stream *stream, const dc_kernel *kernel, const dc_grid *grid,
                    const dc_memory *arguments, size_t argument_count);

/* Groups: launches and host threads that meet at system barriers. From version 2. */

typedef struct dc_group dc_group;

/* On the CPU or on CUDA. Every argument is in the host's memory, and outlives the group. */
typedef struct dc_group_launch {
  dc_device *device;
  const dc_kernel *kernel;
  dc_grid grid;
  const dc_memory *arguments;
  size_t argument_count;
} dc_group_launch;

/* Starts all the launches, or none. `host_threads` more members, numbered from 0, are the caller's.
 */
dc_status dc_group_start(const dc_group_launch *launches, int launch_count, int host_threads,
                         dc_group **group);
/* A host thread's dc::barrier(dc::scope::system). One thread at a time may use each number. */
dc_status dc_group_arrive(dc_group *group, int host_thread);
/* From now on, the others do not wait for it. A launch leaves when it ends. */
dc_status dc_group_leave(dc_group *group, int host_thread);
/* Has every host thread leave, waits for the launches, closes the group, and reports their first
 * failure. */
dc_status dc_group_finish(dc_group *group);

/* For the objects that dcc writes */

typedef struct dc_embedded {
  uint64_t api_version;
  const void *bytes;
  size_t size;
  dc_module *module; /* Null until it is first used. */
} dc_embedded;

dc_status dc_embedded_kernel(dc_embedded *embedded, size_t index, const dc_kernel **kernel);
/* Says that the program has code for a backend, so that the best device may be one of those. */
void dc_embedded_announce(const char *backend);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
