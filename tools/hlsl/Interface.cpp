#include "tools/hlsl/Interface.h"

#include "runtime/abi/vulkan_foreign_abi.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <span>
#include <spirv_cross/spirv_cross.hpp>

using spirv_cross::SPIRType;

namespace dcc::hlsl {
namespace {

using runtime::DataType;
using Kind = DataType::Kind;

constexpr size_t kHeaderWords = 5;
constexpr int64_t kMaxTypeBytes = int64_t{1} << 30;
constexpr uint32_t kWhole = UINT32_MAX;

/// Every buffer is packed as Direct3D packs a structured one, which is as C does. That goes for
/// constant buffers too, since the host gives their members one by one.
class Adapter {
public:
  Adapter(const Source &source, const Words &words) : source(source), shader(words) {}

  Result<Interface> describe(const std::string &entry, bool onlyUsed) {
    auto used = shader.get_active_interface_variables();
    DCC_TRY(checkResources(shader.get_shader_resources(used)));
    spirv_cross::ShaderResources all =
        onlyUsed ? shader.get_shader_resources(used) : shader.get_shader_resources();
    for (const spirv_cross::Resource &resource : all.storage_buffers)
      DCC_TRY(addSpan(resource));
    for (const spirv_cross::Resource &resource : all.uniform_buffers)
      DCC_TRY(addValues(resource, onlyUsed));
    // Any that are not used are still in the code, and must be as valid.
    for (const auto &resource : shader.get_shader_resources().uniform_buffers)
      constantBlocks.insert(resource.base_type_id);

    result.kernel.name = entry;
    DCC_TRY(describeBlock(entry));
    DCC_TRY(listFeatures(entry));
    bindParameters();
    return std::move(result);
  }

  void patch(Words &words) const {
    for (std::span rest = std::span(words).subspan(kHeaderWords); !rest.empty();) {
      std::span op = rest.first(rest[0] >> spv::WordCountShift);
      rest = rest.subspan(op.size());
      bool isMember = (op[0] & spv::OpCodeMask) == spv::OpMemberDecorate;
      if (!isMember && (op[0] & spv::OpCodeMask) != spv::OpDecorate)
        continue;
      uint32_t &decoration = op[isMember ? 3 : 2];
      if (decoration == spv::DecorationBlock && constantBlocks.contains(op[1]))
        decoration = spv::DecorationBufferBlock;
      else if (decoration == spv::DecorationDescriptorSet)
        op.back() = 0;
      else if (auto found = changes.find({op[1], isMember ? op[2] : kWhole, decoration});
               found != changes.end())
        op.back() = found->second;
    }
  }

private:
  struct Item {
    runtime::Parameter parameter;
    /// The variable, if it is a buffer of its own; or else its place in the argument block.
    std::optional<uint32_t> variable;
    int64_t offset = 0;
  };

  Status checkResources(const spirv_cross::ShaderResources &used) const {
    for (const auto *list : {&used.separate_images, &used.storage_images, &used.sampled_images,
                             &used.separate_samplers, &used.acceleration_structures})
      if (!list->empty())
        return source.refuse(list->front().name,
                             concat("'", list->front().name,
                                    "' is a texture, a sampler or a typed buffer; dcc takes only "
                                    "structured, byte-address and constant buffers"));
    if (!used.push_constant_buffers.empty())
      return source.refuse("push_constant", "dcc places constants itself: use a plain cbuffer");
    if (!shader.get_specialization_constants().empty())
      return source.refuse("constant_id",
                           "dcc has no specialisation constants: use a macro and -D");
    return {};
  }

  Result<DataType> layOutScalar(const SPIRType &type, const std::string &owner) const {
    int64_t bytes = type.width / 8;
    switch (type.basetype) {
    case SPIRType::Int:
    case SPIRType::Int64:
      return DataType::scalar(Kind::Signed, bytes);
    case SPIRType::Boolean:
      return DataType::scalar(Kind::Unsigned, 4);
    case SPIRType::UInt:
    case SPIRType::UInt64:
      return DataType::scalar(Kind::Unsigned, bytes);
    case SPIRType::Float:
    case SPIRType::Double:
      return DataType::scalar(Kind::Float, bytes);
    default:
      return source.refuse(owner, concat("'", owner, "' holds a type that dcc cannot pass"));
    }
  }

  /// A matrix is an array of its numbers, in the order that they are stored.
  Result<DataType> layOut(uint32_t id, const std::string &owner) {
    const SPIRType &type = shader.get_type(id);
    if (!type.array.empty()) {
      DataType element = DCC_TRY(layOut(type.parent_type, owner));
      changes[{id, kWhole, spv::DecorationArrayStride}] = element.size;
      if (element.size * type.array.back() > kMaxTypeBytes)
        return source.refuse(owner, concat("'", owner, "' is over the limit of 1 GiB"));
      return DataType::sequence(Kind::Array, element, type.array.back());
    }
    if (type.basetype == SPIRType::Struct)
      return layOutStruct(type, owner);
    DataType scalar = DCC_TRY(layOutScalar(type, owner));
    if (type.columns > 1)
      return DataType::sequence(Kind::Array, scalar, int64_t{type.columns} * type.vecsize);
    return type.vecsize > 1 ? DataType::sequence(Kind::Vector, scalar, type.vecsize) : scalar;
  }

  /// Puts the member at `end` or soon after, and moves `end` past it.
  Result<runtime::Field> layOutMember(const SPIRType &block, uint32_t index, int64_t &end,
                                      const std::string &owner) {
    DataType type = DCC_TRY(layOut(block.member_types[index], owner));
    int64_t offset = llvm::alignTo(end, type.alignment);
    end = offset + type.size;
    if (end > kMaxTypeBytes)
      return source.refuse(owner, concat("'", owner, "' is over the limit of 1 GiB"));
    const SPIRType &member = shader.get_type(block.member_types[index]);
    bool byRows = shader.has_member_decoration(block.self, index, spv::DecorationRowMajor);
    changes[{block.self, index, spv::DecorationOffset}] = offset;
    changes[{block.self, index, spv::DecorationMatrixStride}] =
        (byRows ? member.columns : member.vecsize) * member.width / 8;
    return runtime::Field{shader.get_member_name(block.self, index), type, offset};
  }

  Result<DataType> layOutStruct(const SPIRType &type, const std::string &owner) {
    std::vector<runtime::Field> fields;
    int64_t end = 0, alignment = 1;
    for (uint32_t i = 0; i < type.member_types.size(); ++i) {
      fields.push_back(DCC_TRY(layOutMember(type, i, end, owner)));
      alignment = std::max(alignment, fields.back().type.alignment);
    }
    if (fields.empty())
      return source.refuse(owner, concat("'", owner, "' holds an empty struct"));
    return DataType::structure(shader.get_name(type.self), llvm::alignTo(end, alignment), alignment,
                               fields);
  }

  Status checkSingle(const spirv_cross::Resource &resource, const std::string &name) const {
    if (shader.get_type(resource.type_id).array.empty())
      return {};
    return source.refuse(name,
                         concat("'", name, "' is an array of buffers, which dcc cannot pass"));
  }

  Status addSpan(const spirv_cross::Resource &resource) {
    std::string name = shader.get_name(resource.id);
    if (name.find('@') != std::string::npos)
      return {};
    DCC_TRY(checkSingle(resource, name));
    DataType block = DCC_TRY(layOutStruct(shader.get_type(resource.base_type_id), name));
    const DataType &data = block.fields.front().type;
    if (block.fields.size() != 1 || data.kind != Kind::Array || data.size != 0)
      return source.refuse(name, "dcc takes no tbuffer: use a cbuffer or a structured buffer");
    bool readOnly = shader.get_buffer_block_flags(resource.id).get(spv::DecorationNonWritable);
    items.push_back({{name, data.element(), /*isSpan=*/true, readOnly}, resource.id});
    return {};
  }

  /// A `ConstantBuffer<T>` is one value. The members of every `cbuffer` share the argument block.
  Status addValues(const spirv_cross::Resource &resource, bool onlyUsed) {
    const SPIRType &block = shader.get_type(resource.base_type_id);
    if (std::string name = shader.get_name(resource.id); !name.empty()) {
      DCC_TRY(checkSingle(resource, name));
      items.push_back({{name, DCC_TRY(layOutStruct(block, name))}, resource.id});
      return {};
    }
    argumentVariables.push_back(resource.id);
    auto ranges = shader.get_active_buffer_ranges(resource.id);
    for (uint32_t i = 0; i < block.member_types.size(); ++i) {
      runtime::Field field =
          DCC_TRY(layOutMember(block, i, argumentBytes, shader.get_member_name(block.self, i)));
      if (!onlyUsed || std::ranges::count(ranges, i, &spirv_cross::BufferRange::index) > 0)
        items.push_back({{field.name, field.type}, std::nullopt, field.offset});
    }
    return {};
  }

  Status describeBlock(const std::string &entry) {
    runtime::Extent &block = result.kernel.declaredBlock.emplace();
    for (uint32_t axis = 0; axis < block.size(); ++axis) {
      block[axis] = shader.get_execution_mode_argument(spv::ExecutionModeLocalSize, axis);
      result.kernel.readsAxis[axis] = axis == 0 || block[axis] > 1;
    }
    if (std::ranges::max(block) > 1024 || runtime::volumeOf(block) > 1024 ||
        std::ranges::min(block) < 1)
      return source.refuse(entry, "[numthreads] takes from 1 to 1024 threads in all");
    result.kernel.observesBlock = true;
    result.layout.block = block;
    return {};
  }

  Status listFeatures(const std::string &entry) {
    result.features = {"scalarBlockLayout"};
    for (spv::Capability capability : shader.get_declared_capabilities()) {
      if (capability == spv::CapabilityFloat64)
        result.features.emplace_back("shaderFloat64");
      else if (capability == spv::CapabilityInt64)
        result.features.emplace_back("shaderInt64");
      else if (capability >= spv::CapabilityGroupNonUniform &&
               capability <= spv::CapabilityGroupNonUniformQuad)
        result.features.push_back(
            concat(abi::kSubgroupFeature, capability - spv::CapabilityGroupNonUniform));
      else if (capability == spv::CapabilityInt64Atomics || capability == spv::CapabilityFloat16 ||
               capability == spv::CapabilityInt16)
        return source.refuse(entry, "dcc takes no 16-bit types or 64-bit atomics in HLSL");
    }
    return {};
  }

  void bindParameters() {
    std::ranges::sort(items, {},
                      [&](const Item &item) { return source.positionOf(item.parameter.name); });
    abi::VulkanLayout &layout = result.layout;
    for (const auto &[parameter, variable, offset] : items) {
      int64_t index = std::ssize(result.kernel.parameters);
      result.kernel.parameters.push_back(parameter);
      if (!variable) {
        layout.fields.push_back(
            {abi::VulkanField::Kind::Value, index, offset, parameter.type.size});
        continue;
      }
      changes[{*variable, kWhole, spv::DecorationBinding}] = layout.buffers.size();
      layout.buffers.push_back({index, parameter.type.alignment, !parameter.readOnly});
    }
    if (argumentVariables.empty())
      return;
    // A field beyond the reach of push constants makes the block a buffer.
    layout.fields.push_back(
        {abi::VulkanField::Kind::SharedBytes, 0, std::max(argumentBytes, abi::kPushConstantBytes)});
    std::ranges::sort(layout.fields, {}, &abi::VulkanField::offset);
    for (uint32_t variable : argumentVariables)
      changes[{variable, kWhole, spv::DecorationBinding}] = *layout.argumentBinding();
  }

  const Source &source;
  spirv_cross::Compiler shader;
  std::vector<Item> items;
  std::vector<uint32_t> argumentVariables;
  int64_t argumentBytes = 0;
  std::set<uint32_t> constantBlocks;
  /// The new value of a decoration, by the id, the member or `kWhole`, and the decoration.
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, uint32_t> changes;
  Interface result;
};

int64_t sizeOf(const spirv_cross::Compiler &shader, uint32_t id) {
  const SPIRType &type = shader.get_type(id);
  if (!type.array.empty())
    return std::min(type.array.back() * sizeOf(shader, type.parent_type), kMaxTypeBytes);
  int64_t bytes = 0;
  for (uint32_t member : type.member_types)
    bytes = std::min(bytes + sizeOf(shader, member), kMaxTypeBytes);
  return type.member_types.empty() ? std::max(type.width / 8, 4U) * type.vecsize * type.columns
                                   : bytes;
}

} // namespace

Status refuseCounters(const Source &source, const Words &words) {
  spirv_cross::Compiler shader(words);
  for (uint32_t variable : shader.get_active_interface_variables())
    if (llvm::StringRef name = shader.get_name(variable); name.ends_with("@count"))
      return source.refuse(name.split('@').first,
                           "dcc has no buffers with a hidden counter: count with InterlockedAdd");
  return {};
}

int64_t countSharedBytes(const Words &words) {
  spirv_cross::Compiler shader(words);
  int64_t bytes = 0;
  for (std::span rest = std::span(words).subspan(kHeaderWords); !rest.empty();
       rest = rest.subspan(rest[0] >> spv::WordCountShift))
    if ((rest[0] & spv::OpCodeMask) == spv::OpVariable && rest[3] == spv::StorageClassWorkgroup)
      bytes += sizeOf(shader, shader.get_type(rest[1]).parent_type);
  return std::min(bytes, kMaxTypeBytes);
}

Result<Interface> adaptInterface(const Source &source, const std::string &entry, bool onlyUsed,
                                 Words &words) {
  try {
    Adapter adapter(source, words);
    Interface interface = DCC_TRY(adapter.describe(entry, onlyUsed));
    adapter.patch(words);
    return interface;
  } catch (const spirv_cross::CompilerError &error) {
    return source.refuse(entry,
                         concat("cannot read the resources of '", entry, "': ", error.what()));
  }
}

} // namespace dcc::hlsl
