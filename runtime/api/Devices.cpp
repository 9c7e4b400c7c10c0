// The functions of the C API for devices, streams and events.

#include "runtime/api/Calls.h"
#include "runtime/api/OpenDevice.h"
#include "runtime/cuda/CudaDevice.h"
#include "runtime/cuda/CudaStream.h"

using namespace dcc;
using namespace dcc::api;

struct dc_event { // NOLINT(readability-identifier-naming): the C API's name
  std::shared_ptr<OpenDevice> owner;
  std::shared_ptr<const runtime::Event> event;
};

static Result<dc_device *> openDevice(const dc_device_options &options) {
  std::shared_ptr<OpenDevice> owner = DCC_TRY(OpenDevice::open(options));
  std::shared_ptr stream = owner->adopt(DCC_TRY(owner->device->createStream()));
  return new dc_device{{owner, stream}};
}

/// It is never closed, since other threads may use it while the process exits.
static Result<dc_device *> getDefaultDevice() {
  static constinit std::atomic<dc_device *> device = nullptr;
  static std::mutex mutex;
  if (!device) {
    std::lock_guard lock(mutex);
    if (!device)
      device = DCC_TRY(openDevice({}));
  }
  return device.load();
}

Result<dc_stream *> api::resolve(dc_stream *stream) {
  return stream ? stream : &DCC_TRY(getDefaultDevice())->own;
}

static Result<std::shared_ptr<OpenDevice>> ownerOf(dc_device *device) {
  return DCC_TRY(resolve(dc_device_stream(device)))->owner;
}

dc_status dc_device_open(const dc_device_options *options, dc_device **device) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(device);
    *device = DCC_TRY(openDevice(options ? *options : dc_device_options{}));
    return {};
  });
}

void dc_device_close(dc_device *device) { delete device; }

dc_status dc_default_device(dc_device **device) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(device);
    *device = DCC_TRY(getDefaultDevice());
    return {};
  });
}

const char *dc_device_backend(const dc_device *device) {
  return device ? device->own.owner->backend.c_str() : "";
}

const char *dc_device_description(const dc_device *device) {
  return device ? device->own.owner->description.c_str() : "";
}

const char *dc_device_reason(const dc_device *device) {
  return device ? device->own.owner->reason.c_str() : "";
}

dc_status dc_device_prepare(dc_device *device, const dc_kernel *kernel, const char **backend) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(kernel);
    OpenDevice &runner = *DCC_TRY(DCC_TRY(ownerOf(device))->findRunner(*kernel));
    DCC_TRY(runner.findRoutine(*kernel));
    if (backend)
      *backend = runner.backend.c_str();
    return {};
  });
}

dc_stream *dc_device_stream(dc_device *device) { return device ? &device->own : nullptr; }

dc_status dc_stream_open(dc_device *device, dc_stream **stream) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(stream);
    std::shared_ptr<OpenDevice> owner = DCC_TRY(ownerOf(device));
    std::shared_ptr opened = owner->adopt(DCC_TRY(owner->device->createStream()));
    *stream = new dc_stream{owner, opened};
    return {};
  });
}

dc_status dc_stream_wrap_cuda(dc_device *device, void *cuda_stream, dc_stream **stream) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(stream);
    std::shared_ptr<OpenDevice> owner = DCC_TRY(ownerOf(device));
    if (owner->backend != "cuda")
      return Error{ErrorCode::Usage,
                   concat("a CUDA stream needs a CUDA device, but this one is ", owner->backend)};
    std::shared_ptr wrapped = owner->adopt(DCC_TRY(
        runtime::cuda::createCudaStream(DCC_TRY(runtime::contextOf(*owner->device)),
                                        static_cast<runtime::cuda::CUstream>(cuda_stream))));
    *stream = new dc_stream{owner, wrapped};
    return {};
  });
}

void dc_stream_close(dc_stream *stream) { delete stream; }

dc_status dc_stream_synchronize(dc_stream *stream) {
  return attempt([&]() -> Status { return DCC_TRY(resolve(stream))->stream->synchronize(); });
}

dc_status dc_stream_record(dc_stream *stream, dc_event **event) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(event);
    stream = DCC_TRY(resolve(stream));
    std::shared_ptr recorded = DCC_TRY(stream->stream->record());
    *event = new dc_event{stream->owner, recorded};
    return {};
  });
}

dc_status dc_stream_wait(dc_stream *stream, const dc_event *event) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(event);
    return DCC_TRY(resolve(stream))->stream->waitFor(event->event);
  });
}

dc_status dc_event_wait(const dc_event *event) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(event);
    return event->event->wait();
  });
}

dc_status dc_event_query(const dc_event *event, int *is_reached) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(event);
    DCC_REFUSE_NULL(is_reached);
    *is_reached = DCC_TRY(event->event->isReached()) ? 1 : 0;
    return {};
  });
}

dc_status dc_event_elapsed(const dc_event *start, const dc_event *end, double *milliseconds) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(start);
    DCC_REFUSE_NULL(end);
    DCC_REFUSE_NULL(milliseconds);
    if (start->owner != end->owner)
      return Error{ErrorCode::Usage, "the events are of different devices"};
    DCC_TRY(start->event->wait());
    DCC_TRY(end->event->wait());
    *milliseconds = DCC_TRY(end->event->millisecondsSince(*start->event));
    return {};
  });
}

void dc_event_close(dc_event *event) { delete event; }
