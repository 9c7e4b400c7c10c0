// A device, with the kernels that it has loaded and the streams that it has open.
#pragma once

#include "runtime/Stream.h"
#include "runtime/api/Choice.h"
#include "runtime/api/Modules.h"

#include <dotcompute/runtime.h>
#include <mutex>
#include <unordered_map>

namespace dcc::api {

class OpenDevice {
public:
  static Result<std::shared_ptr<OpenDevice>> open(const dc_device_options &options);
  OpenDevice(Choice choice, std::optional<int> fallbackWorkers);

  /// The device that runs `kernel` over host memory: this one; or the CPU, if nobody asked for this
  /// one and the kernel has no code for it.
  Result<OpenDevice *> findRunner(const dc_kernel &kernel);

  /// Loads the kernel at the first call. The result lasts as long as the kernel's module is open.
  Result<const std::shared_ptr<runtime::Routine> *> findRoutine(const dc_kernel &kernel);

  /// From now on, `drainStreams` waits for it.
  std::shared_ptr<runtime::Stream> adopt(std::unique_ptr<runtime::Stream> stream);
  void drainStreams();

  const std::unique_ptr<runtime::Device> device;
  const std::string backend, reason, description;

private:
  struct LoadedImage {
    std::shared_ptr<Code> code;
    std::unique_ptr<runtime::Program> program;
    std::vector<std::unique_ptr<runtime::Routine>> routines;
  };
  struct LoadedKernel {
    const Code *code;
    std::shared_ptr<runtime::Routine> routine;
  };

  const std::shared_ptr<runtime::Routine> *lookUp(const runtime::Kernel &kernel);
  Result<std::shared_ptr<runtime::Routine>> load(const dc_kernel &kernel);
  void unloadClosedModules();

  const std::optional<int> fallbackWorkers;

  /// Held while code is loaded, which may take seconds.
  std::mutex loading;
  std::map<const runtime::Image *, std::shared_ptr<LoadedImage>> images;
  std::shared_ptr<OpenDevice> fallback;

  /// Held only briefly.
  std::mutex mutex;
  std::unordered_map<const runtime::Kernel *, LoadedKernel> kernels;
  std::vector<std::weak_ptr<runtime::Stream>> streams;
};

} // namespace dcc::api

// NOLINTBEGIN(readability-identifier-naming): the C API's names
struct dc_stream {
  std::shared_ptr<dcc::api::OpenDevice> owner;
  std::shared_ptr<dcc::runtime::Stream> stream;

  /// Another thread may be draining the stream, and so outlive this handle.
  ~dc_stream() { stream->drain(); }
};

struct dc_device {
  dc_stream own;
};
// NOLINTEND(readability-identifier-naming)

namespace dcc::api {

/// A null one is the default device's.
Result<dc_stream *> resolve(dc_stream *stream);

} // namespace dcc::api
