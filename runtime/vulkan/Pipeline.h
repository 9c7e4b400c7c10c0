// A kernel, compiled for one launch and bound to its buffers.
#pragma once

#include "runtime/vulkan/Context.h"

#include <map>
#include <span>

namespace dcc::runtime::vulkan {

class Pipeline {
public:
  struct Description {
    VkShaderModule code;
    std::string entryPoint;
    /// By ID.
    std::span<const uint32_t> constants;
    /// By binding.
    std::span<const VkDescriptorBufferInfo> buffers;
    uint32_t pushConstantBytes;
  };

  struct Compiled {
    Owned<VkDescriptorSetLayout> setLayout;
    Owned<VkPipelineLayout> layout;
    Owned<VkPipeline> pipeline;
  };

  /// What one shader has been compiled to, by its constants.
  struct Cache {
    std::mutex mutex;
    std::map<std::vector<uint32_t>, std::shared_ptr<const Compiled>> versions;
  };

  static Result<Pipeline> create(const Context &context, const Description &description,
                                 Cache &cache);

  void bind(VkCommandBuffer commands) const;
  void push(VkCommandBuffer commands, std::span<const char> constants) const;

private:
  Status bindBuffers(const Context &context, std::span<const VkDescriptorBufferInfo> buffers);

  std::shared_ptr<const Compiled> compiled;
  Owned<VkDescriptorPool> pool;
  VkDescriptorSet set = VK_NULL_HANDLE;
};

} // namespace dcc::runtime::vulkan
