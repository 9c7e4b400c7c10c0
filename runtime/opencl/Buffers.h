// A launch's memory on the device.
#pragma once

#include "runtime/Regions.h"
#include "runtime/opencl/Devices.h"

namespace dcc::runtime::opencl {

/// A new buffer that holds `bytes`, after `lead` bytes of padding.
Result<Owned<cl_mem>> upload(const Queue &queue, std::span<const char> bytes, size_t lead = 0);

Result<std::unique_ptr<Buffer>> allocateBuffer(const Queue &queue, size_t bytes);

/// Copies bytes, to or from a buffer of `allocateBuffer`, and waits.
Status copyBytes(const Queue &queue, const Argument &to, const Argument &from);

/// Spans that overlap share a buffer. Sub-buffers would not do: they start at aligned offsets only,
/// and writes to overlapping ones are undefined.
class SpanBuffers {
public:
  struct Position {
    /// Null for an empty span.
    cl_mem buffer = nullptr;
    cl_long offset = 0;
  };

  static Result<SpanBuffers> create(const Queue &queue, const Kernel &kernel,
                                    std::span<const Argument> arguments);

  [[nodiscard]] const Position &find(size_t parameter) const { return positions[parameter]; }
  [[nodiscard]] Status copyBack(const Queue &queue) const;
  [[nodiscard]] Status copy(const Queue &queue, std::span<char> bytes, Launch::Toward side) const;

private:
  std::vector<Owned<cl_mem>> buffers;
  std::vector<Position> positions;
  std::vector<std::pair<std::span<char>, Position>> regions;
  std::vector<Region> outputs;
};

} // namespace dcc::runtime::opencl
