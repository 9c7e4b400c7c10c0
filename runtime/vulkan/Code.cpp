#include "runtime/vulkan/Code.h"

#include "runtime/abi/vulkan_abi.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

namespace dcc::runtime::vulkan {
namespace {

using Instruction = std::span<const uint32_t>;

constexpr size_t kHeaderWords = 5;

/// An execution mode for floats, and whether the device has it for f32 and f64.
struct FloatControl {
  spv::Capability capability;
  spv::ExecutionMode mode;
  bool forFloat, forDouble;
};

std::vector<FloatControl> findFloatControls(const Gpu &gpu) {
  std::vector<FloatControl> controls;
  auto add = [&](FloatControl control, VkShaderFloatControlsIndependence independence) {
    if (independence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE
            ? control.forFloat || control.forDouble
            : control.forFloat && control.forDouble)
      controls.push_back(control);
  };
  add({spv::CapabilityDenormPreserve, spv::ExecutionModeDenormPreserve,
       gpu.v12.shaderDenormPreserveFloat32 != 0, gpu.v12.shaderDenormPreserveFloat64 != 0},
      gpu.v12.denormBehaviorIndependence);
  add({spv::CapabilityRoundingModeRTE, spv::ExecutionModeRoundingModeRTE,
       gpu.v12.shaderRoundingModeRTEFloat32 != 0, gpu.v12.shaderRoundingModeRTEFloat64 != 0},
      gpu.v12.roundingModeIndependence);
  return controls;
}

bool is(Instruction instruction, spv::Op opcode) {
  return (instruction[0] & spv::OpCodeMask) == opcode;
}

bool isFloatMode(Instruction instruction) {
  return is(instruction, spv::OpExecutionMode) && instruction.size() == 4 &&
         instruction[2] == spv::ExecutionModeSignedZeroInfNanPreserve;
}

/// Code that has floats asks for signed zeros, once as a capability and once for each width. The
/// other controls go in the same places.
void addControlsAfter(Instruction instruction, std::span<const FloatControl> controls,
                      const std::vector<uint32_t> &widths, std::vector<uint32_t> &code) {
  for (const FloatControl &control : controls) {
    auto applies = [&](uint32_t width) {
      return width == 64 ? control.forDouble : control.forFloat;
    };
    if (is(instruction, spv::OpCapability) &&
        instruction.back() == spv::CapabilitySignedZeroInfNanPreserve &&
        std::ranges::any_of(widths, applies))
      code.insert(code.end(), {instruction[0], control.capability});
    if (isFloatMode(instruction) && applies(instruction[3]))
      code.insert(code.end(), {instruction[0], instruction[1], control.mode, instruction[3]});
  }
}

Result<std::vector<Instruction>> splitInstructions(Instruction words) {
  Error malformed{ErrorCode::BadInput, "the Vulkan image is not SPIR-V"};
  if (words.size() <= kHeaderWords || words[0] != spv::MagicNumber)
    return malformed;
  std::vector<Instruction> instructions;
  for (words = words.subspan(kHeaderWords); !words.empty();) {
    size_t length = words[0] >> spv::WordCountShift;
    if (length == 0 || length > words.size())
      return malformed;
    instructions.push_back(words.first(length));
    words = words.subspan(length);
  }
  return instructions;
}

Status checkFeatures(const Image &image, const Gpu &gpu) {
  std::vector<std::string> missing = image.features;
  std::erase_if(missing, [&](const std::string &feature) { return gpu.has(feature); });
  if (missing.empty())
    return {};
  return Error{ErrorCode::Unsupported,
               concat("kernel '", join(image.kernels, "', '"), "' needs Vulkan features that ",
                      gpu.name(), " lacks: ", join(missing, ", "))};
}

} // namespace

Result<std::vector<uint32_t>> adaptCode(const Image &image, size_t codeBytes, const Gpu &gpu) {
  DCC_TRY(checkFeatures(image, gpu));
  std::vector<uint32_t> words(codeBytes / sizeof(uint32_t));
  std::copy_n(image.bytes.data(), words.size() * sizeof(uint32_t),
              reinterpret_cast<char *>(words.data()));
  std::vector<Instruction> instructions = DCC_TRY(splitInstructions(words));
  if (gpu.cutsLoopsShort() && std::ranges::any_of(instructions, [](Instruction each) {
        return is(each, spv::OpLoopMerge);
      }))
    return Error{ErrorCode::Unsupported,
                 concat("kernel '", join(image.kernels, "', '"),
                        "' has a loop, and this lavapipe (", gpu.v12.driverInfo,
                        ") may end loops early, with wrong results"),
                 "use lavapipe from Mesa 26.2 or later, and name its manifest in VK_ICD_FILENAMES"};

  std::vector<uint32_t> widths;
  for (Instruction instruction : instructions)
    if (isFloatMode(instruction))
      widths.push_back(instruction[3]);
  std::vector<FloatControl> controls = findFloatControls(gpu);
  std::vector<uint32_t> code(words.begin(), words.begin() + kHeaderWords);
  for (Instruction instruction : instructions) {
    code.insert(code.end(), instruction.begin(), instruction.end());
    addControlsAfter(instruction, controls, widths, code);
  }
  return code;
}

bool takesFirstCells(std::span<const uint32_t> code) {
  return std::ranges::any_of(splitInstructions(code).take(), [](Instruction each) {
    return is(each, spv::OpDecorate) && each.size() == 4 && each[2] == spv::DecorationSpecId &&
           each[3] >= abi::kFirstCellConstant;
  });
}

} // namespace dcc::runtime::vulkan
