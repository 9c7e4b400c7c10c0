#include "runtime/vulkan/VulkanDevice.h"

#include "runtime/ThreadStream.h"
#include "runtime/abi/vulkan_foreign_abi.h"
#include "runtime/support/Rounding.h"
#include "runtime/vulkan/Buffer.h"
#include "runtime/vulkan/Code.h"
#include "runtime/vulkan/Plan.h"
#include "runtime/vulkan/VulkanLaunch.h"

namespace dcc::runtime {
namespace vulkan {
namespace {

class VulkanProgram final : public Program {
public:
  VulkanProgram(Context &context, std::string kernelName, Shader shader)
      : context(context), kernelName(std::move(kernelName)), shader(std::move(shader)) {}

private:
  Result<std::unique_ptr<Launch>> createLaunch(const Kernel &kernel, const Geometry &geometry,
                                               std::span<const Argument> arguments) override {
    if (kernel.name != kernelName)
      return missingKernel("Vulkan", kernel);
    return createVulkanLaunch(context, shader, kernel, geometry, arguments);
  }

  Context &context;
  std::string kernelName;
  Shader shader;
};

Result<abi::VulkanLayout> readLayout(const Image &image) {
  std::optional<abi::VulkanLayout> layout;
  if (image.entries.size() == 1)
    layout = abi::VulkanLayout::fromValues(image.entries.begin()->second.values);
  if (!layout || std::cmp_greater(layout->tableBytes, image.bytes.size()))
    return Error{ErrorCode::Unsupported, "this runtime cannot read the layout of the Vulkan image",
                 "use a newer dcc, or compile the source again with this one"};
  return *layout;
}

Status copyBytes(const Argument &to, const Argument &from) {
  const auto *target = static_cast<const Buffer *>(to.buffer);
  const auto *source = static_cast<const Buffer *>(from.buffer);
  size_t bytes = to.count;
  if (!source)
    return target->write(to.offset, {static_cast<const char *>(from.data), bytes});
  if (!target)
    return source->read(from.offset, {static_cast<char *>(to.data), bytes});
  return source->copyTo(*target, {from.offset, to.offset, bytes});
}

class VulkanDevice final : public Device {
public:
  explicit VulkanDevice(std::unique_ptr<Context> context) : context(std::move(context)) {}

  std::string describe() const override {
    const Gpu &gpu = context->gpu();
    uint32_t version = gpu.properties.apiVersion;
    return concat(gpu.name(), ", Vulkan ", VK_API_VERSION_MAJOR(version), ".",
                  VK_API_VERSION_MINOR(version), ", ", gpu.v12.driverInfo,
                  gpu.cutsLoopsShort() ? "; too old to run loops" : "");
  }

  Result<std::unique_ptr<Program>> load(const Image &image) override {
    abi::VulkanLayout layout = DCC_TRY(readLayout(image));
    size_t codeBytes = image.bytes.size() - layout.tableBytes;
    std::vector<uint32_t> words = DCC_TRY(adaptCode(image, codeBytes, context->gpu()));
    auto info = blank<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    info.codeSize = words.size() * sizeof(uint32_t);
    info.pCode = words.data();
    Owned<VkShaderModule> code =
        DCC_TRY(context->create(api().vkCreateShaderModule, info, api().vkDestroyShaderModule));
    const auto &[name, entry] = *image.entries.begin();
    return std::make_unique<VulkanProgram>(
        *context, name,
        Shader{std::move(code), entry.symbol, layout, image.bytes.substr(codeBytes),
               takesFirstCells(words), entry[abi::kFixedLaunch] != 0});
  }

  bool isGpu() const override {
    return context->gpu().properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
  }

  Result<std::unique_ptr<runtime::Buffer>> allocate(size_t bytes) override {
    return std::make_unique<Buffer>(
        DCC_TRY(Buffer::allocate(*context, roundUp(bytes, kMaxCellBytes))));
  }

  Result<std::unique_ptr<Stream>> createStream() override { return createThreadStream(copyBytes); }

private:
  std::unique_ptr<Context> context;
};

} // namespace
} // namespace vulkan

Result<int> countVulkanDevices() { return static_cast<int>(DCC_TRY(vulkan::findGpus()).size()); }

Result<std::unique_ptr<Device>> openVulkanDevice(const DeviceOptions &options) {
  std::vector<vulkan::Gpu> gpus = DCC_TRY(vulkan::findGpus());
  return std::make_unique<vulkan::VulkanDevice>(
      DCC_TRY(vulkan::Context::open(gpus[options.index])));
}

} // namespace dcc::runtime
