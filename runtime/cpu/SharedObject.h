#pragma once

#include "runtime/support/FileDescriptor.h"
#include "runtime/support/Status.h"

#include <memory>

namespace dcc::runtime {

/// An ELF shared object, loaded from memory.
class SharedObject {
public:
  static Result<SharedObject> load(std::string_view bytes);

  /// Null if it exports no such symbol.
  const void *find(const std::string &symbol) const;

private:
  struct Unload {
    void operator()(void *handle) const;
  };

  SharedObject(FileDescriptor file, void *handle) : file(std::move(file)), handle(handle) {}

  /// glibc knows a loaded object by its path, /proc/PID/fd/N. While this stays open, no other
  /// image can get the same N and be taken for this one.
  FileDescriptor file;
  std::unique_ptr<void, Unload> handle;
};

} // namespace dcc::runtime
