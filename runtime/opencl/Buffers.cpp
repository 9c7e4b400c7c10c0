#include "runtime/opencl/Buffers.h"

#include <algorithm>

namespace dcc::runtime::opencl {
namespace {

struct OpenClBuffer final : Buffer {
  explicit OpenClBuffer(Owned<cl_mem> handle) : handle(std::move(handle)) {}
  Owned<cl_mem> handle;
};

cl_mem handleOf(const Argument &argument) {
  return static_cast<const OpenClBuffer *>(argument.buffer)->handle.get();
}

} // namespace

Result<std::unique_ptr<Buffer>> allocateBuffer(const Queue &queue, size_t bytes) {
  if (std::cmp_greater(bytes, queue.device.maxBufferBytes))
    return Error{ErrorCode::LimitExceeded,
                 concat("a buffer of ", bytes, " bytes is too large for ", queue.device.name,
                        ": the limit is ", queue.device.maxBufferBytes)};
  return std::make_unique<OpenClBuffer>(DCC_TRY(
      DCC_CL_CREATE(clCreateBuffer, queue.context.get(), CL_MEM_READ_WRITE, bytes, nullptr)));
}

Status copyBytes(const Queue &queue, const Argument &to, const Argument &from) {
  cl_command_queue commands = queue.commands.get();
  size_t bytes = to.count;
  if (!from.buffer)
    return DCC_CL(clEnqueueWriteBuffer, commands, handleOf(to), CL_TRUE, to.offset, bytes,
                  from.data, 0, nullptr, nullptr);
  if (!to.buffer)
    return DCC_CL(clEnqueueReadBuffer, commands, handleOf(from), CL_TRUE, from.offset, bytes,
                  to.data, 0, nullptr, nullptr);
  DCC_TRY(DCC_CL(clEnqueueCopyBuffer, commands, handleOf(from), handleOf(to), from.offset,
                 to.offset, bytes, 0, nullptr, nullptr));
  return DCC_CL(clFinish, commands);
}

Result<Owned<cl_mem>> upload(const Queue &queue, std::span<const char> bytes, size_t lead) {
  Owned<cl_mem> buffer = DCC_TRY(DCC_CL_CREATE(clCreateBuffer, queue.context.get(),
                                               CL_MEM_READ_WRITE, lead + bytes.size(), nullptr));
  DCC_TRY(DCC_CL(clEnqueueWriteBuffer, queue.commands.get(), buffer.get(), CL_TRUE, lead,
                 bytes.size(), bytes.data(), 0, nullptr, nullptr));
  return buffer;
}

/// The padding that leaves each span of `region` as aligned as it is on the host.
static size_t findLead(const Kernel &kernel, const Region &region) {
  int64_t alignment = 1;
  for (size_t index : region.parameters)
    alignment = std::max(alignment, kernel.parameters[index].type.alignment);
  return reinterpret_cast<uintptr_t>(region.bytes.data()) % alignment;
}

Result<SpanBuffers> SpanBuffers::create(const Queue &queue, const Kernel &kernel,
                                        std::span<const Argument> arguments) {
  SpanBuffers result;
  result.positions.resize(arguments.size());
  for (size_t index = 0; index < arguments.size(); ++index)
    if (const Argument &argument = arguments[index]; argument.buffer)
      result.positions[index] = {handleOf(argument), static_cast<cl_long>(argument.offset)};
  auto startOf = [&](size_t index) { return static_cast<char *>(arguments[index].data); };
  for (const Region &region : findRegions(kernel, arguments)) {
    size_t lead = findLead(kernel, region);
    if (std::cmp_greater(lead + region.bytes.size(), queue.device.maxBufferBytes))
      return Error{ErrorCode::LimitExceeded,
                   concat("'", kernel.parameters[region.parameters.front()].name,
                          "' needs a buffer of ", lead + region.bytes.size(),
                          " bytes, but the limit on ", queue.device.name, " is ",
                          queue.device.maxBufferBytes)};
    result.buffers.push_back(DCC_TRY(upload(queue, region.bytes, lead)));
    result.regions.emplace_back(region.bytes,
                                Position{result.buffers.back().get(), static_cast<cl_long>(lead)});
    for (size_t index : region.parameters)
      result.positions[index] = {result.buffers.back().get(),
                                 static_cast<cl_long>(lead) +
                                     (startOf(index) - region.bytes.data())};
  }
  result.outputs = findWritableRegions(kernel, arguments);
  return result;
}

Status SpanBuffers::copyBack(const Queue &queue) const {
  for (const Region &region : outputs)
    DCC_TRY(copy(queue, region.bytes, Launch::Toward::Host));
  return {};
}

Status SpanBuffers::copy(const Queue &queue, std::span<char> bytes, Launch::Toward side) const {
  for (const auto &[whole, position] : regions) {
    std::optional<size_t> offset = findWithin(whole, bytes);
    if (!offset)
      continue;
    size_t start = position.offset + *offset;
    if (side == Launch::Toward::Device)
      return DCC_CL(clEnqueueWriteBuffer, queue.commands.get(), position.buffer, CL_TRUE, start,
                    bytes.size(), bytes.data(), 0, nullptr, nullptr);
    return DCC_CL(clEnqueueReadBuffer, queue.commands.get(), position.buffer, CL_TRUE, start,
                  bytes.size(), bytes.data(), 0, nullptr, nullptr);
  }
  return {};
}

} // namespace dcc::runtime::opencl
