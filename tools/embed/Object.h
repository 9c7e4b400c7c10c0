// An object file or a shared library that holds a module, and a function that finds each kernel.
#pragma once

#include "tools/embed/Names.h"

#include <span>

namespace dcc::embed {

struct Contents {
  const runtime::Module &module;
  /// Of its .dcm file.
  std::string_view bytes;
  std::span<const Export> exports;
  bool isForArm;
};

/// It is position-independent.
Result<std::string> writeObject(const Contents &contents);

/// It looks for libdcc-runtime.so beside itself, and where this dcc has it.
Result<std::string> writeLibrary(const Contents &contents);

} // namespace dcc::embed
