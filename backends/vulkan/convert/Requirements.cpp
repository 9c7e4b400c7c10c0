#include "backends/vulkan/convert/Requirements.h"

#include <set>

using namespace mlir;
using mlir::spirv::Capability;
using mlir::spirv::Extension;

namespace dcc::vulkan {
namespace {

class Requirements {
public:
  explicit Requirements(spirv::ModuleOp shader) {
    shader.walk([&](Operation *op) {
      for (Type type : op->getResultTypes())
        addValue(type);
      if (auto variable = dyn_cast<spirv::GlobalVariableOp>(op))
        addVariable(cast<spirv::PointerType>(variable.getType()));
      if (op->getName().getStringRef().starts_with("spirv.Atomic") &&
          op->getResult(0).getType().isInteger(64))
        add(Capability::Int64Atomics,
            isBuffer(cast<spirv::PointerType>(op->getOperand(0).getType()))
                ? "shaderBufferInt64Atomics"
                : "shaderSharedInt64Atomics");
    });
  }

  /// Without this, a device may assume that no float is a NaN, an infinity or a negative zero.
  void preserveSpecialValues(spirv::ModuleOp shader) {
    OpBuilder b = OpBuilder::atBlockEnd(shader.getBody());
    auto entry = *shader.getOps<spirv::EntryPointOp>().begin();
    for (int32_t width : floatWidths) {
      add(Capability::SignedZeroInfNanPreserve,
          "shaderSignedZeroInfNanPreserveFloat" + std::to_string(width));
      extensions.insert(Extension::SPV_KHR_float_controls);
      spirv::ExecutionModeOp::create(b, shader.getLoc(), entry.getFn(),
                                     spirv::ExecutionMode::SignedZeroInfNanPreserve,
                                     b.getI32ArrayAttr(width));
    }
  }

  void record(spirv::ModuleOp shader, Interface &interface) const {
    shader.setVceTripleAttr(
        spirv::VerCapExtAttr::get(spirv::Version::V_1_3, llvm::to_vector(capabilities),
                                  llvm::to_vector(extensions), shader.getContext()));
    interface.features.assign(features.begin(), features.end());
  }

private:
  static bool isBuffer(spirv::PointerType pointer) {
    return pointer.getStorageClass() == spirv::StorageClass::StorageBuffer;
  }

  void add(Capability capability, std::string feature) {
    capabilities.insert(capability);
    features.insert(std::move(feature));
  }

  void addValue(Type type) {
    if (type.isInteger(8))
      add(Capability::Int8, "shaderInt8");
    if (type.isInteger(16))
      add(Capability::Int16, "shaderInt16");
    if (type.isInteger(64))
      add(Capability::Int64, "shaderInt64");
    if (type.isF64())
      add(Capability::Float64, "shaderFloat64");
    if (isa<FloatType>(type))
      floatWidths.insert(type.getIntOrFloatBitWidth());
  }

  void addVariable(spirv::PointerType pointer) {
    auto block = dyn_cast<spirv::StructType>(pointer.getPointeeType());
    if (!block)
      return;
    for (Type member : block.getElementTypes()) {
      auto cells = dyn_cast<spirv::RuntimeArrayType>(member);
      Type scalar = cells ? cells.getElementType() : member;
      addValue(scalar);
      if (scalar.isInteger(16))
        add(Capability::StorageBuffer16BitAccess, "storageBuffer16BitAccess");
      if (scalar.isInteger(8)) {
        add(Capability::StorageBuffer8BitAccess, "storageBuffer8BitAccess");
        extensions.insert(Extension::SPV_KHR_8bit_storage);
      }
    }
  }

  std::set<Capability> capabilities = {Capability::Shader};
  std::set<Extension> extensions;
  std::set<std::string> features;
  std::set<int32_t> floatWidths;
};

} // namespace

void declareRequirements(spirv::ModuleOp shader, Interface &interface, Target target) {
  Requirements requirements(shader);
  if (target == Target::Vulkan)
    requirements.preserveSpecialValues(shader);
  requirements.record(shader, interface);
}

} // namespace dcc::vulkan
