#include "runtime/vulkan/Plan.h"

#include "runtime/Regions.h"
#include "runtime/support/Rounding.h"

#include <algorithm>
#include <cstring>

namespace dcc::runtime::vulkan {
namespace {

using Kind = abi::VulkanField::Kind;

/// Kernels count bytes in signed 32-bit integers.
constexpr uint64_t kMaxRange = INT32_MAX;
constexpr int64_t kMaxDispatches = 1 << 20;

/// To whole cells, and at least one: a binding cannot be empty.
uint64_t pad(uint64_t bytes, uint64_t cell) {
  return std::max<int64_t>(divideUp(bytes, cell), 1) * cell;
}

class Planner {
public:
  Planner(const Gpu &gpu, const Kernel &kernel, const abi::VulkanLayout &layout,
          const Geometry &geometry, std::span<const Argument> arguments)
      : gpu(gpu), limits(gpu.properties.limits), kernel(kernel), layout(layout), geometry(geometry),
        arguments(arguments), storageOf(arguments.size()) {}

  Result<Plan> run() {
    DCC_TRY(checkLayout());
    plan.constants.resize(abi::kFirstCellConstant + layout.buffers.size());
    DCC_TRY(chooseBlock());
    DCC_TRY(sizeSharedMemory());
    DCC_TRY(splitGrid());
    placeMemory();
    DCC_TRY(bindBuffers());
    plan.arguments.resize(layout.argumentBytes());
    for (const abi::VulkanField &field : layout.fields)
      DCC_TRY(fill(field));
    return std::move(plan);
  }

private:
  Error tooMuch(const std::string &what, const std::string &limit) const {
    return {ErrorCode::LimitExceeded,
            concat(what, " on ", gpu.name(), ": the limit there is ", limit)};
  }

  Status checkLayout() const {
    auto parameters = static_cast<int64_t>(arguments.size());
    auto fits = [&](const abi::VulkanField &field) {
      bool byAxis = field.kind == Kind::Threads || field.kind == Kind::Grid ||
                    field.kind == Kind::FirstBlock || field.kind == Kind::SharedBytes;
      return field.index < (byAxis ? 3 : parameters) && field.bytes >= 4 &&
             field.offset + field.bytes <= layout.argumentBytes();
    };
    if (std::ranges::all_of(layout.fields, fits) && std::ranges::min(layout.block) > 0 &&
        std::ranges::all_of(layout.buffers, [&](auto &b) { return b.parameter < parameters; }))
      return {};
    return Error{
        ErrorCode::BadInput,
        concat("the Vulkan image does not match the parameters of kernel '", kernel.name, "'")};
  }

  /// Threads may be grouped only along an axis where the kernel stops those beyond the launch.
  void groupThreads() {
    for (const abi::VulkanField &field : layout.fields)
      if (field.kind == Kind::Threads)
        block[field.index] =
            std::clamp<int64_t>(std::min<int64_t>(geometry.grid[field.index],
                                                  limits.maxComputeWorkGroupSize[field.index]),
                                1, layout.block[field.index]);
    while (volumeOf(block) > limits.maxComputeWorkGroupInvocations)
      *std::ranges::max_element(block) /= 2;
  }

  /// A kernel with a spin-wait has gained a barrier, and so cannot stop them. Its blocks must
  /// divide the launch, and are large, so that the awaited thread is in the same one.
  void groupExactly() {
    int64_t room = std::min<int64_t>(limits.maxComputeWorkGroupInvocations, kMaxThreadsPerBlock);
    for (size_t axis = 0; axis < block.size(); ++axis) {
      block[axis] = std::min<int64_t>(room, limits.maxComputeWorkGroupSize[axis]);
      while (block[axis] > 1 && geometry.grid[axis] % block[axis] != 0)
        --block[axis];
      room /= block[axis];
    }
  }

  Status chooseBlock() {
    block = geometry.block;
    if (geometry.ungrouped &&
        std::ranges::count(layout.fields, Kind::Threads, &abi::VulkanField::kind) > 0)
      groupThreads();
    else if (geometry.ungrouped)
      groupExactly();
    std::string tooLarge = concat("a block of ", join(block, "x"), " threads is too large");
    if (volumeOf(block) > limits.maxComputeWorkGroupInvocations)
      return tooMuch(tooLarge, concat(limits.maxComputeWorkGroupInvocations, " threads"));
    for (size_t axis = 0; axis < block.size(); ++axis) {
      if (block[axis] > limits.maxComputeWorkGroupSize[axis])
        return tooMuch(tooLarge, join(limits.maxComputeWorkGroupSize, "x"));
      plan.constants[abi::kBlockConstant + axis] = block[axis];
    }
    return {};
  }

  Status sizeSharedMemory() {
    int64_t cell = layout.sharedCellBytes;
    int64_t asked = std::min<int64_t>(geometry.dynamicSharedBytes, INT32_MAX);
    int64_t dynamic = cell == 0 ? 0 : pad(asked, cell);
    if (layout.staticSharedBytes + dynamic > limits.maxComputeSharedMemorySize)
      return tooMuch(concat("kernel '", kernel.name, "' needs too much shared memory (",
                            layout.staticSharedBytes, " static and ", geometry.dynamicSharedBytes,
                            " dynamic bytes)"),
                     concat(limits.maxComputeSharedMemorySize, " bytes"));
    plan.constants[abi::kSharedCellsConstant] = cell == 0 ? 1 : dynamic / cell;
    return {};
  }

  Status splitGrid() {
    Extent grid, most, pieces;
    for (size_t axis = 0; axis < grid.size(); ++axis) {
      grid[axis] = divideUp(geometry.threads()[axis], block[axis]);
      most[axis] = limits.maxComputeWorkGroupCount[axis];
      pieces[axis] = divideUp(grid[axis], most[axis]);
    }
    if (volumeOf(pieces) > kMaxDispatches)
      return tooMuch(concat("a launch of ", join(grid, "x"), " blocks is too large"),
                     concat(kMaxDispatches, " dispatches of ", join(most, "x")));
    for (int64_t piece = 0; piece < volumeOf(pieces); ++piece) {
      Plan::Dispatch &dispatch = plan.dispatches.emplace_back();
      for (int64_t axis = 0, rest = piece; axis < 3; rest /= pieces[axis++]) {
        dispatch.first[axis] = rest % pieces[axis] * most[axis];
        dispatch.count[axis] = std::min(most[axis], grid[axis] - dispatch.first[axis]);
      }
    }
    return {};
  }

  void addStorage(std::span<char> host, const std::vector<size_t> &parameters) {
    // Spans that share a buffer keep the alignment that they have on the host.
    uint64_t start =
        parameters.size() > 1 ? reinterpret_cast<uintptr_t>(host.data()) % kMaxCellBytes : 0;
    for (size_t parameter : parameters)
      storageOf[parameter] = plan.storage.size();
    plan.storage.push_back({host, start, pad(start + host.size(), kMaxCellBytes)});
  }

  void useResident(size_t parameter) {
    const Argument &argument = arguments[parameter];
    auto found = std::ranges::find(plan.storage, argument.buffer, &Plan::Storage::resident);
    if (found == plan.storage.end())
      found = plan.storage.insert(found, {{}, 0, 0, argument.buffer});
    found->bytes = std::max(found->bytes, pad(argument.offset + sizeOf(parameter), kMaxCellBytes));
    storageOf[parameter] = found - plan.storage.begin();
  }

  void placeMemory() {
    for (size_t parameter = 0; parameter < arguments.size(); ++parameter)
      if (arguments[parameter].buffer)
        useResident(parameter);
    for (const Region &region : findRegions(kernel, arguments))
      addStorage(region.bytes, region.parameters);
    for (const abi::VulkanBuffer &buffer : layout.buffers)
      if (size_t parameter = buffer.parameter; !storageOf[parameter])
        addStorage(bytesOfParameter(parameter), {parameter});
  }

  std::span<char> bytesOfParameter(size_t index) const {
    return bytesOf(kernel.parameters[index], arguments[index]);
  }

  uint64_t sizeOf(size_t parameter) const {
    return arguments[parameter].count * kernel.parameters[parameter].type.size;
  }

  uint64_t offsetOf(size_t parameter) const {
    if (arguments[parameter].buffer)
      return arguments[parameter].offset;
    const Plan::Storage &storage = plan.storage[*storageOf[parameter]];
    return storage.start + (bytesOfParameter(parameter).data() - storage.host.data());
  }

  Status bindBuffers() {
    size_t count = layout.buffers.size() + (layout.argumentBinding() ? 1 : 0) +
                   (layout.statusBinding() ? 1 : 0);
    uint32_t most = std::min({limits.maxPerStageDescriptorStorageBuffers,
                              limits.maxDescriptorSetStorageBuffers, limits.maxPerStageResources});
    if (count > most)
      return tooMuch(concat("kernel '", kernel.name, "' needs too many buffers (", count, ")"),
                     concat(most));
    for (const abi::VulkanBuffer &buffer : layout.buffers)
      DCC_TRY(bind(buffer));
    return {};
  }

  /// A binding starts at an offset that the device allows, and the kernel skips the rest.
  Status bind(const abi::VulkanBuffer &buffer) {
    const std::string &name = kernel.parameters[buffer.parameter].name;
    uint64_t cell = std::clamp<uint64_t>(buffer.cellBytes, 1, kMaxCellBytes);
    uint64_t offset = offsetOf(buffer.parameter), bytes = sizeOf(buffer.parameter);
    uint64_t skipped = offset % std::max(limits.minStorageBufferOffsetAlignment, kMaxCellBytes);
    if (skipped % cell != 0)
      return Error{ErrorCode::Unsupported,
                   concat("'", name,
                          arguments[buffer.parameter].buffer ? "' is in a buffer"
                                                             : "' overlaps another span",
                          ", and so must be aligned to ", cell, " bytes")};
    uint64_t range = pad(skipped + bytes, cell);
    if (uint64_t most = std::min<uint64_t>(limits.maxStorageBufferRange, kMaxRange); range > most)
      return tooMuch(concat("'", name, "' is too large (", bytes, " bytes)"),
                     concat(most, " bytes"));
    plan.constants[abi::kFirstCellConstant + plan.bindings.size()] = skipped / cell;
    plan.bindings.push_back({*storageOf[buffer.parameter], offset - skipped, range});
    return {};
  }

  /// The buffers are imagined end to end, with gaps between.
  Result<int64_t> placeOf(size_t parameter) const {
    uint64_t place = 0, end = 0;
    for (size_t i = 0; i < plan.storage.size(); ++i) {
      if (i == storageOf[parameter])
        place = end + offsetOf(parameter);
      end += plan.storage[i].bytes + kMaxCellBytes;
    }
    if (end > UINT32_MAX)
      return tooMuch(concat("kernel '", kernel.name, "' compares pointers into too much memory"),
                     "4 GiB");
    return place;
  }

  Result<int64_t> valueOf(const abi::VulkanField &field) const {
    switch (field.kind) {
    case Kind::Size:
      return arguments[field.index].count;
    case Kind::Threads:
      return geometry.threads()[field.index];
    case Kind::Grid:
      return geometry.grid[field.index];
    case Kind::SharedBytes:
      return geometry.dynamicSharedBytes;
    case Kind::Place:
      return placeOf(field.index);
    default:
      return 0;
    }
  }

  Status fill(const abi::VulkanField &field) {
    auto word = static_cast<uint32_t>(DCC_TRY(valueOf(field)));
    std::span<char> bytes = field.kind == Kind::Value
                                ? bytesOfParameter(field.index)
                                : std::span(reinterpret_cast<char *>(&word), sizeof word);
    std::memcpy(&plan.arguments[field.offset], bytes.data(),
                std::min<size_t>(bytes.size(), field.bytes));
    return {};
  }

  const Gpu &gpu;
  const VkPhysicalDeviceLimits &limits;
  const Kernel &kernel;
  const abi::VulkanLayout &layout;
  const Geometry &geometry;
  std::span<const Argument> arguments;
  /// By parameter.
  std::vector<std::optional<size_t>> storageOf;
  Extent block = {};
  Plan plan;
};

} // namespace

Result<Plan> planLaunch(const Gpu &gpu, const Kernel &kernel, const abi::VulkanLayout &layout,
                        const Geometry &geometry, std::span<const Argument> arguments) {
  return Planner(gpu, kernel, layout, geometry, arguments).run();
}

} // namespace dcc::runtime::vulkan
