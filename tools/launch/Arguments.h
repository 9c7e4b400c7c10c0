// Turns each `name=VALUE` into memory.
#pragma once

#include "runtime/Device.h"
#include "tools/launch/Buffer.h"
#include "tools/npy/NpyFile.h"

namespace dcc::launch {

/// An argument's memory, and the form that it has in a file.
struct Array {
  Buffer buffer;
  npy::Header header;
  npy::Conversion conversion;
  /// The file that it came from, if any.
  std::string path;
};

struct Argument {
  const runtime::Parameter *parameter;
  /// Spans given as `@other` share one.
  std::shared_ptr<Array> array;

  std::span<char> bytes() const { return array->buffer.bytes(); }
  int64_t count() const { return std::ssize(bytes()) / parameter->type.size; }
  bool isOutput() const { return parameter->isSpan && !parameter->readOnly; }
};

/// One argument for each parameter, in order.
Result<std::vector<Argument>> loadArguments(const runtime::Kernel &kernel,
                                            std::span<const std::string> assignments);

/// The same memory, as a driver takes it.
std::vector<runtime::Argument> toRuntime(std::span<const Argument> arguments);

/// The bytes of each argument that is an output, and nothing for the others.
using Snapshot = std::vector<std::string>;

Snapshot takeSnapshot(std::span<const Argument> arguments);
void restore(const Snapshot &snapshot, std::span<const Argument> arguments);

} // namespace dcc::launch
