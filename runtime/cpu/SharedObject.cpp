#include "runtime/cpu/SharedObject.h"

#include <dlfcn.h>
#include <filesystem>
#include <sys/mman.h>

namespace dcc::runtime {

Result<SharedObject> SharedObject::load(std::string_view bytes) {
  FileDescriptor file(memfd_create("dcc-image", MFD_CLOEXEC));
  if (!file.isOpen() || !writeAll(file.get(), bytes))
    return systemError("cannot place the CPU image in memory", errno);
  // A debugger opens the same path, and to it /proc/self is another process.
  std::error_code failure;
  std::filesystem::path process = std::filesystem::canonical("/proc/self", failure);
  if (failure)
    return systemError("cannot load the CPU image without /proc", failure.value());
  void *handle =
      dlopen(concat(process.native(), "/fd/", file.get()).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle)
    return Error{ErrorCode::BadInput, concat("cannot load the CPU image: ", dlerror())};
  return SharedObject(std::move(file), handle);
}

const void *SharedObject::find(const std::string &symbol) const {
  return dlsym(handle.get(), symbol.c_str());
}

void SharedObject::Unload::operator()(void *handle) const { dlclose(handle); }

} // namespace dcc::runtime
