#include "runtime/vulkan/VulkanLaunch.h"

#include "runtime/Regions.h"
#include "runtime/vulkan/Buffer.h"
#include "runtime/vulkan/Pipeline.h"
#include "runtime/vulkan/Plan.h"

#include <cstring>
#include <deque>

namespace dcc::runtime::vulkan {
namespace {

class VulkanLaunch final : public Launch {
public:
  VulkanLaunch(Context &context, const Kernel &kernel, abi::VulkanLayout layout, Plan plan,
               std::span<const Argument> arguments)
      : context(context), kernelName(kernel.name), layout(std::move(layout)), plan(std::move(plan)),
        writable(findWritableRegions(kernel, arguments)) {}

  Status prepare(Shader &shader) {
    std::vector<VkDescriptorBufferInfo> buffers = DCC_TRY(copyIn());
    uint32_t pushed = layout.argumentBinding() ? 0 : plan.arguments.size();
    pipeline = DCC_TRY(Pipeline::create(
        context, {shader.code.get(), shader.entryPoint, plan.constants, buffers, pushed},
        *shader.compiled));
    if (context.gpu().timestampBits > 0) {
      auto info = blank<VkQueryPoolCreateInfo>(VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
      info.queryType = VK_QUERY_TYPE_TIMESTAMP;
      info.queryCount = 2;
      timestamps = DCC_TRY(context.create(api().vkCreateQueryPool, info, api().vkDestroyQueryPool));
    }
    launch =
        DCC_TRY(Commands::record(context, [&](VkCommandBuffer commands) { record(commands); }));
    return {};
  }

  Status run() override {
    DCC_TRY(launch.run());
    uint32_t code = 0;
    if (layout.statusBinding())
      DCC_TRY(status.read(0, {reinterpret_cast<char *>(&code), sizeof code}));
    if (code == 0)
      return {};
    return kernelFault(kernelName, layout.faults[code]);
  }

  Result<double> time() override {
    const Gpu &gpu = context.gpu();
    if (!timestamps)
      return Error{ErrorCode::Unsupported, concat(gpu.name(), " has no clock to time a launch by")};
    DCC_TRY(run());
    uint64_t ticks[2];
    DCC_TRY(api().vkGetQueryPoolResults(context.device(), timestamps.get(), 0, 2, sizeof ticks,
                                        ticks, sizeof ticks[0],
                                        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    uint64_t elapsed = (ticks[1] - ticks[0]) & (UINT64_MAX >> (64 - gpu.timestampBits));
    return static_cast<double>(elapsed) * gpu.properties.limits.timestampPeriod / 1e6;
  }

  Status copyBack() override {
    for (const Region &region : writable)
      DCC_TRY(copy(region.bytes, Toward::Host));
    return {};
  }

  Status copy(std::span<char> bytes, Toward side) override {
    for (size_t i = 0; i < storage.size(); ++i)
      if (std::optional<size_t> offset = findWithin(plan.storage[i].host, bytes)) {
        uint64_t start = plan.storage[i].start + *offset;
        return side == Toward::Host ? storage[i]->read(start, bytes)
                                    : storage[i]->write(start, bytes);
      }
    return {};
  }

private:
  /// Returns what each binding gets.
  Result<std::vector<VkDescriptorBufferInfo>> copyIn() {
    for (const Plan::Storage &each : plan.storage) {
      if (each.resident) {
        storage.push_back(static_cast<const Buffer *>(each.resident));
        continue;
      }
      storage.push_back(&copies.emplace_back(DCC_TRY(Buffer::allocate(context, each.bytes))));
      DCC_TRY(storage.back()->write(each.start, each.host));
    }
    std::vector<VkDescriptorBufferInfo> buffers;
    buffers.reserve(plan.bindings.size());
    for (const Plan::Binding &binding : plan.bindings)
      buffers.push_back({storage[binding.storage]->handle(), binding.offset, binding.range});
    if (layout.argumentBinding()) {
      argumentBlock = DCC_TRY(Buffer::allocate(context, plan.arguments.size()));
      DCC_TRY(argumentBlock.write(0, plan.arguments));
      buffers.push_back({argumentBlock.handle(), 0, VK_WHOLE_SIZE});
    }
    if (layout.statusBinding()) {
      status = DCC_TRY(Buffer::allocate(context, sizeof(uint32_t)));
      buffers.push_back({status.handle(), 0, VK_WHOLE_SIZE});
    }
    return buffers;
  }

  void record(VkCommandBuffer commands) {
    if (layout.statusBinding()) {
      api().vkCmdFillBuffer(commands, status.handle(), 0, VK_WHOLE_SIZE, 0);
      recordBarrier(commands);
    }
    pipeline.bind(commands);
    if (timestamps)
      api().vkCmdResetQueryPool(commands, timestamps.get(), 0, 2);
    recordTime(commands, 0);
    for (const Plan::Dispatch &dispatch : plan.dispatches) {
      if (&dispatch != plan.dispatches.data())
        recordBarrier(commands);
      recordArguments(commands, dispatch.first);
      api().vkCmdDispatch(commands, dispatch.count[0], dispatch.count[1], dispatch.count[2]);
    }
    recordTime(commands, 1);
  }

  void recordTime(VkCommandBuffer commands, uint32_t query) {
    if (timestamps)
      api().vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps.get(),
                                query);
  }

  void recordArguments(VkCommandBuffer commands, const Extent &firstBlock) {
    for (const abi::VulkanField &field : layout.fields) {
      if (field.kind != abi::VulkanField::Kind::FirstBlock)
        continue;
      auto first = static_cast<uint32_t>(firstBlock[field.index]);
      std::memcpy(&plan.arguments[field.offset], &first, sizeof first);
      if (layout.argumentBinding())
        api().vkCmdFillBuffer(commands, argumentBlock.handle(), field.offset, sizeof first, first);
    }
    if (layout.argumentBinding())
      recordBarrier(commands);
    else
      pipeline.push(commands, plan.arguments);
  }

  Context &context;
  std::string kernelName;
  abi::VulkanLayout layout;
  Plan plan;
  std::vector<Region> writable;
  /// One for each of the plan's.
  std::vector<const Buffer *> storage;
  std::deque<Buffer> copies;
  Buffer argumentBlock, status;
  Pipeline pipeline;
  Owned<VkQueryPool> timestamps;
  Commands launch;
};

/// Refuses a plan that relies on constants which the code does not have.
Status checkFits(const Shader &shader, const Kernel &kernel, const Geometry &geometry,
                 const Plan &plan) {
  auto refuse = [&](const std::string &why, const char *remedy) {
    return Error{ErrorCode::Unsupported, concat("kernel '", kernel.name, "' ", why), remedy};
  };
  if (shader.isFixed && geometry.block != shader.layout.block)
    return refuse(concat("runs only in its own block, ", join(shader.layout.block, "x")), "");
  if (shader.isFixed && plan.dispatches.size() > 1)
    return refuse("cannot have more blocks than one dispatch takes",
                  "launch fewer along that axis");
  for (size_t i = 0; i < shader.layout.buffers.size() && !shader.takesFirstCells; ++i)
    if (shader.layout.buffers[i].cellBytes != 0 && plan.constants[abi::kFirstCellConstant + i] != 0)
      return refuse("cannot take a span at that offset in its memory",
                    shader.isFixed ? "start it at a multiple of 256 bytes"
                                   : "compile it again with this dcc");
  return {};
}

} // namespace

Result<std::unique_ptr<Launch>> createVulkanLaunch(Context &context, Shader &shader,
                                                   const Kernel &kernel, const Geometry &geometry,
                                                   std::span<const Argument> arguments) {
  // To the shader, its tables are one more parameter.
  Kernel extended = kernel;
  std::vector<Argument> all(arguments.begin(), arguments.end());
  if (!shader.tables.empty()) {
    DataType byte = DataType::scalar(DataType::Kind::Unsigned, 1);
    extended.parameters.push_back(
        {"its tables", DataType::sequence(DataType::Kind::Array, byte, shader.tables.size())});
    all.push_back({shader.tables.data(), 1});
  }
  Plan plan = DCC_TRY(planLaunch(context.gpu(), extended, shader.layout, geometry, all));
  DCC_TRY(checkFits(shader, kernel, geometry, plan));
  auto launch =
      std::make_unique<VulkanLaunch>(context, kernel, shader.layout, std::move(plan), arguments);
  DCC_TRY(launch->prepare(shader));
  return launch;
}

} // namespace dcc::runtime::vulkan
