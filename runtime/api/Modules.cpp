#include "runtime/api/Modules.h"

#include "runtime/api/Calls.h"
#include "runtime/api/Choice.h"
#include "runtime/module/Description.h"
#include "runtime/module/ModuleFile.h"

#include <filesystem>
#include <fstream>
#include <mutex>

using namespace dcc;
using namespace dcc::api;

static Result<dc_module *> decode(std::string_view bytes, const std::string &name) {
  auto module = std::make_unique<dc_module>();
  module->code = std::make_shared<Code>();
  module->code->module = DCC_TRY(runtime::decodeModule(bytes, name));
  module->description = runtime::writeDescription(module->code->module);
  for (const runtime::Kernel &kernel : module->code->module.kernels)
    module->kernels.push_back({*module, kernel});
  for (const runtime::Image &image : module->code->module.images)
    announceBackend(image.backend);
  return module.release();
}

dc_status dc_module_open(const char *path, dc_module **module) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(path);
    DCC_REFUSE_NULL(module);
    std::error_code failure;
    uintmax_t size = std::filesystem::file_size(path, failure);
    if (failure)
      return systemError(concat("cannot read '", path, "'"), failure.value());
    if (size > runtime::kMaxModuleBytes)
      return Error{ErrorCode::LimitExceeded, concat("'", path, "' is over the limit of 1 GiB")};
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
      return systemError(concat("cannot read '", path, "'"), errno);
    *module = DCC_TRY(decode(bytes, path));
    return {};
  });
}

dc_status dc_module_load(const void *bytes, size_t size, dc_module **module) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(bytes);
    DCC_REFUSE_NULL(module);
    *module = DCC_TRY(decode({static_cast<const char *>(bytes), size}, "the module"));
    return {};
  });
}

void dc_module_close(dc_module *module) {
  if (module)
    module->code->isClosed = true;
  delete module;
}

dc_status dc_module_describe(const dc_module *module, const char **json) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(module);
    DCC_REFUSE_NULL(json);
    *json = module->description.c_str();
    return {};
  });
}

static Result<const dc_kernel *> findKernel(const dc_module &module, std::string_view name) {
  std::vector<const dc_kernel *> all, matches;
  for (const dc_kernel &each : module.kernels) {
    if (each.kernel.name == name)
      return &each;
    all.push_back(&each);
    if (each.kernel.name.ends_with(concat("::", name)))
      matches.push_back(&each);
  }
  if (matches.size() == 1)
    return matches.front();
  auto nameOf = [](const dc_kernel *each) { return each->kernel.name; };
  if (matches.empty())
    return Error{ErrorCode::Usage, concat("the module has no kernel '", name, "'"),
                 "it has: " + join(all, ", ", nameOf)};
  return Error{ErrorCode::Usage, concat("the kernel name '", name, "' is ambiguous"),
               "name one: " + join(matches, ", ", nameOf)};
}

dc_status dc_module_find(const dc_module *module, const char *name, const dc_kernel **kernel) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(module);
    DCC_REFUSE_NULL(name);
    DCC_REFUSE_NULL(kernel);
    *kernel = DCC_TRY(findKernel(*module, name));
    return {};
  });
}

const dc_module *dc_kernel_module(const dc_kernel *kernel) {
  return kernel ? &kernel->module : nullptr;
}

static Result<const dc_module *> getModule(dc_embedded &embedded) {
  static std::mutex mutex;
  std::atomic_ref module(embedded.module);
  if (const dc_module *known = module)
    return known;
  if (embedded.api_version > DC_API_VERSION)
    return Error{ErrorCode::Unsupported,
                 concat("the kernels need version ", embedded.api_version,
                        " of dcc's runtime, but this is version ", DC_API_VERSION),
                 "use the libdcc-runtime.so of the dcc that compiled them"};
  std::lock_guard lock(mutex);
  if (!module.load())
    module = DCC_TRY(
        decode({static_cast<const char *>(embedded.bytes), embedded.size}, "the linked module"));
  return module.load();
}

dc_status dc_embedded_kernel(dc_embedded *embedded, size_t index, const dc_kernel **kernel) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(kernel);
    *kernel = &DCC_TRY(getModule(*embedded))->kernels[index];
    return {};
  });
}

void dc_embedded_announce(const char *backend) { announceBackend(backend); }
