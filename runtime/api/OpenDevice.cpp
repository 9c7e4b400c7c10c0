#include "runtime/api/OpenDevice.h"

#include "runtime/Drivers.h"

#include <algorithm>

namespace dcc::api {

using runtime::Image;
using runtime::Routine;

Result<std::shared_ptr<OpenDevice>> OpenDevice::open(const dc_device_options &options) {
  if (options.max_threads < 0)
    return Error{ErrorCode::Usage, "'max_threads' is negative"};
  if (options.backend)
    return std::make_shared<OpenDevice>(
        DCC_TRY(openNamedDevice(options.backend,
                                {.workers = options.max_threads, .index = options.index})),
        std::nullopt);
  if (options.index != 0)
    return Error{ErrorCode::Usage, "a device's index needs its backend"};
  return std::make_shared<OpenDevice>(DCC_TRY(openBestDevice(options.max_threads)),
                                      options.max_threads);
}

OpenDevice::OpenDevice(Choice choice, std::optional<int> fallbackWorkers)
    : device(std::move(choice.device)), backend(std::move(choice.backend)),
      reason(std::move(choice.reason)), description(device->describe()),
      fallbackWorkers(backend == "cpu" ? std::nullopt : fallbackWorkers) {}

Result<OpenDevice *> OpenDevice::findRunner(const dc_kernel &kernel) {
  auto hasCodeFor = [&](std::string_view name) {
    return runtime::findImages(kernel.module.code->module, kernel.kernel, name).ok();
  };
  if (!fallbackWorkers || hasCodeFor(backend) || !hasCodeFor("cpu"))
    return this;
  std::lock_guard lock(loading);
  if (!fallback)
    fallback = DCC_TRY(open({"cpu", 0, *fallbackWorkers}));
  return fallback.get();
}

const std::shared_ptr<Routine> *OpenDevice::lookUp(const runtime::Kernel &kernel) {
  std::lock_guard lock(mutex);
  auto found = kernels.find(&kernel);
  return found == kernels.end() ? nullptr : &found->second.routine;
}

Result<const std::shared_ptr<Routine> *> OpenDevice::findRoutine(const dc_kernel &kernel) {
  if (const auto *known = lookUp(kernel.kernel))
    return known;
  std::lock_guard turn(loading);
  if (const auto *known = lookUp(kernel.kernel))
    return known;
  unloadClosedModules();
  LoadedKernel loaded = {kernel.module.code.get(), DCC_TRY(load(kernel))};
  std::lock_guard lock(mutex);
  return &kernels.emplace(&kernel.kernel, std::move(loaded)).first->second.routine;
}

Result<std::shared_ptr<Routine>> OpenDevice::load(const dc_kernel &kernel) {
  const std::shared_ptr<Code> &code = kernel.module.code;
  const Image &image =
      device->choose(DCC_TRY(runtime::findImages(code->module, kernel.kernel, backend)));
  if (!images.contains(&image))
    images.emplace(
        &image, std::make_shared<LoadedImage>(LoadedImage{code, DCC_TRY(device->load(image)), {}}));
  const std::shared_ptr<LoadedImage> &loaded = images.at(&image);
  loaded->routines.push_back(DCC_TRY(loaded->program->open(kernel.kernel)));
  return std::shared_ptr<Routine>(loaded, loaded->routines.back().get());
}

void OpenDevice::unloadClosedModules() {
  std::vector<const Code *> closed;
  for (const auto &[image, loaded] : images)
    if (loaded->code->isClosed)
      closed.push_back(loaded->code.get());
  if (closed.empty())
    return;
  drainStreams();
  auto isClosed = [&](const Code *code) { return std::ranges::count(closed, code) > 0; };
  {
    std::lock_guard lock(mutex);
    std::erase_if(kernels, [&](const auto &entry) { return isClosed(entry.second.code); });
  }
  std::erase_if(images, [&](const auto &entry) { return isClosed(entry.second->code.get()); });
}

std::shared_ptr<runtime::Stream> OpenDevice::adopt(std::unique_ptr<runtime::Stream> stream) {
  std::shared_ptr<runtime::Stream> shared = std::move(stream);
  std::lock_guard lock(mutex);
  std::erase_if(streams, [](const auto &each) { return each.expired(); });
  streams.push_back(shared);
  return shared;
}

void OpenDevice::drainStreams() {
  std::unique_lock lock(mutex);
  std::vector all = streams;
  lock.unlock();
  for (const auto &each : all)
    if (std::shared_ptr stream = each.lock())
      stream->drain();
}

} // namespace dcc::api
