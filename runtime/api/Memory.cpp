// Buffers, and the memory that copies and launches take.

#include "runtime/api/Memory.h"

#include "runtime/api/Calls.h"
#include "runtime/api/OpenDevice.h"

#include <algorithm>
#include <cstring>

using namespace dcc;
using namespace dcc::api;
using runtime::Argument;
using runtime::Placement;

struct dc_buffer { // NOLINT(readability-identifier-naming): the C API's name
  std::shared_ptr<OpenDevice> owner;
  /// Null if it is empty.
  std::unique_ptr<runtime::Buffer> memory;
  size_t bytes;
};

/// Far above any device's memory, and far below where sizes overflow.
static constexpr size_t kMaxBytes = size_t{1} << 48;

static Result<Argument> locateInBuffer(std::string_view name, const dc_memory &memory,
                                       const OpenDevice *device) {
  const auto *buffer = static_cast<const dc_buffer *>(memory.base);
  if (!buffer)
    return refuseNull(name);
  if (buffer->owner.get() != device)
    return Error{ErrorCode::Usage, concat("'", name, "' is a buffer of another device")};
  if (memory.offset > buffer->bytes || memory.bytes > buffer->bytes - memory.offset)
    return Error{ErrorCode::Usage, concat("'", name, "' is ", memory.bytes, " bytes from byte ",
                                          memory.offset, " of a buffer that has ", buffer->bytes)};
  auto count = static_cast<int64_t>(memory.bytes);
  if (count == 0)
    return Argument{nullptr, 0, Placement::OnDevice};
  if (char *address = buffer->memory->address())
    return Argument{address + memory.offset, count, Placement::OnDevice};
  return Argument{nullptr, count, Placement::OnDevice, buffer->memory.get(), memory.offset};
}

/// The result counts bytes.
static Result<Argument> locate(std::string_view name, const dc_memory &memory,
                               const OpenDevice *device) {
  if (memory.bytes > kMaxBytes)
    return Error{ErrorCode::LimitExceeded, concat("'", name, "' is larger than any memory")};
  if (memory.place == DC_IN_BUFFER)
    return locateInBuffer(name, memory, device);
  if (memory.place != DC_IN_HOST && memory.place != DC_IN_DEVICE)
    return Error{ErrorCode::Usage, concat("'", name, "' has an unknown dc_place")};
  if (memory.place == DC_IN_DEVICE && device->backend != "cuda" && device->backend != "cpu")
    return Error{
        ErrorCode::Unsupported,
        concat("'", name, "' is a device address, which ", device->backend, " does not have"),
        "use a dc_buffer"};
  if (!memory.base && memory.bytes > 0)
    return refuseNull(name);
  char *base = static_cast<char *>(const_cast<void *>(memory.base));
  return Argument{base ? base + memory.offset : nullptr, static_cast<int64_t>(memory.bytes),
                  memory.place == DC_IN_HOST ? Placement::Copied : Placement::OnDevice};
}

static uintptr_t startOf(const Argument &argument) {
  return reinterpret_cast<uintptr_t>(argument.data) + argument.offset;
}

Result<Argument> api::toArgument(const runtime::Parameter &parameter, const dc_memory &memory,
                                 const OpenDevice *device) {
  auto size = static_cast<size_t>(parameter.type.size);
  if (parameter.isSpan ? memory.bytes % size != 0 : memory.bytes != size)
    return Error{ErrorCode::BadInput,
                 concat("'", parameter.name, "' holds ", parameter.type.str(), ", of ", size,
                        " bytes, but its argument has ", memory.bytes)};
  if (!parameter.isSpan && memory.place != DC_IN_HOST)
    return Error{ErrorCode::Usage,
                 concat("'", parameter.name, "' is a value, and must be in the host's memory")};
  Argument argument = DCC_TRY(locate(parameter.name, memory, device));
  if (parameter.isSpan && memory.bytes > 0 && startOf(argument) % parameter.type.alignment != 0)
    return Error{ErrorCode::BadInput, concat("'", parameter.name, "' must be aligned to ",
                                             parameter.type.alignment, " bytes")};
  argument.count /= parameter.type.size;
  return argument;
}

dc_status dc_buffer_open(dc_device *device, size_t bytes, dc_buffer **buffer) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(buffer);
    if (bytes > kMaxBytes)
      return Error{ErrorCode::LimitExceeded, "the buffer is larger than any memory"};
    std::shared_ptr<OpenDevice> owner = DCC_TRY(resolve(dc_device_stream(device)))->owner;
    std::unique_ptr<runtime::Buffer> memory;
    if (bytes > 0)
      memory = DCC_TRY(owner->device->allocate(bytes));
    *buffer = new dc_buffer{owner, std::move(memory), bytes};
    return {};
  });
}

void dc_buffer_close(dc_buffer *buffer) {
  if (buffer)
    buffer->owner->drainStreams();
  delete buffer;
}

size_t dc_buffer_size(const dc_buffer *buffer) { return buffer ? buffer->bytes : 0; }

void *dc_buffer_address(const dc_buffer *buffer) {
  return buffer && buffer->memory ? buffer->memory->address() : nullptr;
}

dc_status dc_copy(dc_stream *stream, dc_memory to, dc_memory from) {
  return attempt([&]() -> Status {
    stream = DCC_TRY(resolve(stream));
    Argument target = DCC_TRY(locate("to", to, stream->owner.get()));
    Argument source = DCC_TRY(locate("from", from, stream->owner.get()));
    if (to.bytes != from.bytes)
      return Error{ErrorCode::Usage, concat("cannot copy ", from.bytes, " bytes to ", to.bytes)};
    if (to.bytes == 0)
      return {};
    auto [low, high] = std::minmax({startOf(target), startOf(source)});
    if (target.buffer == source.buffer && high - low < to.bytes)
      return Error{ErrorCode::Usage, "the two sides of the copy overlap"};
    if (to.place != DC_IN_HOST || from.place != DC_IN_HOST)
      return stream->stream->copy(target, source);
    std::memcpy(target.data, source.data, to.bytes);
    return {};
  });
}
