#include "runtime/cpu/SharedObject.h"

#include <dlfcn.h>
#include <sys/mman.h>

namespace dcc::runtime {

Result<SharedObject> SharedObject::load(std::string_view bytes) {
  FileDescriptor file(memfd_create("dcc-image", MFD_CLOEXEC));
  if (!file.isOpen() || !writeAll(file.get(), bytes))
    return systemError("cannot place the CPU image in memory", errno);
  void *handle = dlopen(concat("/proc/self/fd/", file.get()).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle)
    return Error{ErrorCode::BadInput, concat("cannot load the CPU image: ", dlerror())};
  return SharedObject(std::move(file), handle);
}

const void *SharedObject::find(const std::string &symbol) const {
  return dlsym(handle.get(), symbol.c_str());
}

void SharedObject::Unload::operator()(void *handle) const { dlclose(handle); }

} // namespace dcc::runtime
