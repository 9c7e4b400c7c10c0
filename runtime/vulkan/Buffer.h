// Memory on the device, and copies to and from it.
#pragma once

#include "runtime/Device.h"
#include "runtime/vulkan/Context.h"

#include <span>

namespace dcc::runtime::vulkan {

class Buffer final : public runtime::Buffer {
public:
  /// In the device's own memory.
  static Result<Buffer> allocate(Context &context, uint64_t bytes);

  [[nodiscard]] VkBuffer handle() const { return buffer.get(); }

  Status write(uint64_t offset, std::span<const char> bytes) const;
  Status read(uint64_t offset, std::span<char> bytes) const;
  Status copyTo(const Buffer &destination, const VkBufferCopy &piece) const;

private:
  /// Memory with the `preferred` properties is taken first.
  static Result<Buffer> allocate(Context &context, uint64_t bytes, VkMemoryPropertyFlags required,
                                 VkMemoryPropertyFlags preferred);

  /// A buffer for the pieces of a copy to pass through, and the host's view of it.
  [[nodiscard]] Result<std::pair<Buffer, std::span<char>>> stage(size_t bytes) const;

  Context *context = nullptr;
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> buffer;
};

} // namespace dcc::runtime::vulkan
