#include "runtime/vulkan/Pipeline.h"

namespace dcc::runtime::vulkan {

static Status createLayout(const Context &context, const Pipeline::Description &description,
                           Pipeline::Compiled &result) {
  std::vector<VkDescriptorSetLayoutBinding> bindings(description.buffers.size());
  for (uint32_t i = 0; i < bindings.size(); ++i)
    bindings[i] = {i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
  auto ofSet =
      blank<VkDescriptorSetLayoutCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
  ofSet.bindingCount = bindings.size();
  ofSet.pBindings = bindings.data();
  result.setLayout = DCC_TRY(
      context.create(api().vkCreateDescriptorSetLayout, ofSet, api().vkDestroyDescriptorSetLayout));

  VkDescriptorSetLayout only = result.setLayout.get();
  VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, description.pushConstantBytes};
  auto info = blank<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  info.setLayoutCount = 1;
  info.pSetLayouts = &only;
  info.pushConstantRangeCount = range.size > 0 ? 1 : 0;
  info.pPushConstantRanges = &range;
  result.layout =
      DCC_TRY(context.create(api().vkCreatePipelineLayout, info, api().vkDestroyPipelineLayout));
  return {};
}

static Status compile(const Context &context, const Pipeline::Description &description,
                      Pipeline::Compiled &result) {
  constexpr uint32_t kWord = sizeof(uint32_t);
  std::vector<VkSpecializationMapEntry> entries(description.constants.size());
  for (uint32_t id = 0; id < entries.size(); ++id)
    entries[id] = {id, id * kWord, kWord};
  VkSpecializationInfo constants = {static_cast<uint32_t>(entries.size()), entries.data(),
                                    description.constants.size_bytes(),
                                    description.constants.data()};

  auto info = blank<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.module = description.code;
  info.stage.pName = description.entryPoint.c_str();
  info.stage.pSpecializationInfo = &constants;
  info.layout = result.layout.get();
  VkPipeline handle = VK_NULL_HANDLE;
  DCC_TRY(
      api().vkCreateComputePipelines(context.device(), VK_NULL_HANDLE, 1, &info, nullptr, &handle));
  result.pipeline = context.own(handle, api().vkDestroyPipeline);
  return {};
}

Result<Pipeline> Pipeline::create(const Context &context, const Description &description,
                                  Cache &cache) {
  constexpr size_t kMaxVersions = 256;
  std::lock_guard lock(cache.mutex);
  if (cache.versions.size() > kMaxVersions)
    cache.versions.clear();
  auto &version = cache.versions[{description.constants.begin(), description.constants.end()}];
  if (!version) {
    auto fresh = std::make_shared<Compiled>();
    DCC_TRY(createLayout(context, description, *fresh));
    DCC_TRY(compile(context, description, *fresh));
    version = fresh;
  }
  Pipeline result;
  result.compiled = version;
  if (!description.buffers.empty())
    DCC_TRY(result.bindBuffers(context, description.buffers));
  return result;
}

Status Pipeline::bindBuffers(const Context &context,
                             std::span<const VkDescriptorBufferInfo> buffers) {
  VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                               static_cast<uint32_t>(buffers.size())};
  auto info = blank<VkDescriptorPoolCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
  info.maxSets = 1;
  info.poolSizeCount = 1;
  info.pPoolSizes = &size;
  pool = DCC_TRY(context.create(api().vkCreateDescriptorPool, info, api().vkDestroyDescriptorPool));

  VkDescriptorSetLayout only = compiled->setLayout.get();
  auto allocation =
      blank<VkDescriptorSetAllocateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO);
  allocation.descriptorPool = pool.get();
  allocation.descriptorSetCount = 1;
  allocation.pSetLayouts = &only;
  DCC_TRY(api().vkAllocateDescriptorSets(context.device(), &allocation, &set));

  auto write = blank<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
  write.dstSet = set;
  write.descriptorCount = 1;
  write.descriptorType = size.type;
  for (const VkDescriptorBufferInfo &buffer : buffers) {
    write.pBufferInfo = &buffer;
    api().vkUpdateDescriptorSets(context.device(), 1, &write, 0, nullptr);
    ++write.dstBinding;
  }
  return {};
}

void Pipeline::bind(VkCommandBuffer commands) const {
  api().vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compiled->pipeline.get());
  if (set != VK_NULL_HANDLE)
    api().vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, compiled->layout.get(),
                                  0, 1, &set, 0, nullptr);
}

void Pipeline::push(VkCommandBuffer commands, std::span<const char> constants) const {
  if (!constants.empty())
    api().vkCmdPushConstants(commands, compiled->layout.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                             constants.size(), constants.data());
}

} // namespace dcc::runtime::vulkan
