/* The C API for ring kernels. Link with -ldcc-runtime. docs/ring-kernels.md describes it.
 *
 * Any thread may call any function at any time, except that nothing else may use a ring during
 * dc_ring_connect or dc_ring_destroy. A timeout is in nanoseconds: 0 does not wait, and DC_FOREVER
 * has no limit. */
#ifndef DOTCOMPUTE_RING_H
#define DOTCOMPUTE_RING_H

#include "runtime.h"

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#ifdef __cplusplus
extern "C" {
#endif

#define DC_FOREVER INT64_MAX

typedef struct dc_ring dc_ring;

/* For a parameter that is no queue. A value is copied. A span's memory must outlive the ring, and
 * is the kernel's while that is active. */
typedef struct dc_argument {
  const char *name;
  void *data;
  size_t bytes;
} dc_argument;

/* Zero is the default for each. */
typedef struct dc_ring_options {
  const char *backend; /* "cpu", "cuda", "opencl" or "vulkan" */
  int device;
  int64_t capacity; /* In place of dc::queue_capacity. */
  int64_t threads;  /* Of a parallel or hybrid kernel. */
} dc_ring_options;

/* `name` is the ring kernel's id or qualified name. `options` may be null. It starts inactive. */
dc_status dc_ring_launch(const dc_module *module, const char *name, const dc_ring_options *options,
                         const dc_argument *arguments, size_t argument_count, dc_ring **ring);

/* Makes the outgoing messages of `source` the incoming ones of `sink`, which may be the same ring.
 * Neither may have been active yet. */
dc_status dc_ring_connect(dc_ring *source, dc_ring *sink);

dc_status dc_ring_activate(dc_ring *ring);
/* Pauses the kernel, even in the middle of a message, and brings its spans up to date. */
dc_status dc_ring_deactivate(dc_ring *ring, int64_t timeout);

/* `size` is that of one message, and must be the kernel's. */
dc_status dc_ring_send(dc_ring *ring, const void *message, size_t size, int64_t timeout);
dc_status dc_ring_receive(dc_ring *ring, void *message, size_t size, int64_t timeout);

/* Sends all `count`, or fails with the number that went in `sent`. */
dc_status dc_ring_send_batch(dc_ring *ring, const void *messages, size_t size, size_t count,
                             int64_t timeout, size_t *sent);
/* Waits for one message, and takes up to `count`. */
dc_status dc_ring_receive_batch(dc_ring *ring, void *messages, size_t size, size_t count,
                                int64_t timeout, size_t *received);

/* Waits until every message so far has been handled, and its replies are in the outgoing queue. */
dc_status dc_ring_wait_idle(dc_ring *ring, int64_t timeout);

typedef enum dc_ring_state {
  DC_RING_INACTIVE = 0,
  DC_RING_ACTIVE = 1,
  DC_RING_TERMINATED = 2,
  DC_RING_FAULTED = 3
} dc_ring_state;

typedef struct dc_ring_metrics {
  dc_ring_state state;
  uint64_t accepted, taken;     /* Messages that have entered and left the incoming queue. */
  uint64_t produced, delivered; /* The same for the outgoing queue. */
  uint64_t launches;
  uint64_t incoming_size, outgoing_size; /* Of one message, in bytes; 0 with no such queue. */
} dc_ring_metrics;

dc_status dc_ring_get_metrics(const dc_ring *ring, dc_ring_metrics *metrics);

typedef struct dc_ring_leftovers {
  uint64_t unhandled;   /* Messages still in the incoming queue. */
  uint64_t unreceived;  /* In the outgoing queue, still receivable unless it feeds a kernel. */
  uint64_t interrupted; /* Threads that were stopped in the middle of a message. */
  uint64_t waiting;     /* Threads that were stopped while trying for one, with what they held. */
} dc_ring_leftovers;

/* Refuses new messages, gives the kernel `timeout` to finish those that wait, stops it for good,
 * and brings its spans up to date. `leftovers` may be null. */
dc_status dc_ring_terminate(dc_ring *ring, int64_t timeout, dc_ring_leftovers *leftovers);

/* Terminates it at once, if need be, and frees it. */
void dc_ring_destroy(dc_ring *ring);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
