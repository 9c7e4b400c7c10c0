#include "backends/cuda/nvvm/Signature.h"
#include "backends/cuda/nvvm/Spaces.h"
#include "backends/specialize/Version.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "runtime/abi/cuda_abi.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace dcc::cuda {

std::string getSymbol(StringRef kernelName) {
  // Names that PTX, libdevice or the driver has, and those that LLVM makes for parameters.
  bool isTaken = kernelName.starts_with("_") || kernelName.contains("_param_") ||
                 kernelName.starts_with("printfFormat") || kernelName.starts_with("assert_") ||
                 llvm::is_contained<StringRef>(
                     {"WARP_SZ", "vprintf", "function_name", "inlined_at"}, kernelName);
  std::string symbol;
  for (char c : kernelName)
    if (llvm::isAlnum(c) || c == '_')
      symbol += c;
    else
      symbol += '$' + llvm::toHex(StringRef(&c, 1));
  return isTaken || symbol.empty() || !llvm::isAlpha(symbol.front()) ? "$k" + symbol : symbol;
}

namespace {

class SignatureBuilder : Builder {
public:
  SignatureBuilder(KernelOp kernel, bool aggregatesByAddress) : Builder(kernel) {
    result.aggregatesByAddress = aggregatesByAddress;
    std::optional<specialize::Version> version = specialize::Version::of(kernel);
    bool takesExtents = version && version->merged == specialize::Version::Merged::Threads &&
                        kernel.getNumArguments() >= 3;
    for (Type type : kernel.getArgumentTypes().drop_back(takesExtents ? 3 : 0)) {
      result.positions.push_back(result.types.size());
      addParameter(type);
    }
    addBytes(sizeof(abi::CudaLaunch), alignof(abi::CudaLaunch));
  }

  Signature result;
  uint64_t bytes = 0;

private:
  void addParameter(Type type) {
    if (type.isIntOrFloat())
      return add(type.isInteger(1) ? getI8Type() : type, sizeOf(type), sizeOf(type));
    if (!isa<SpanType>(type) && !result.aggregatesByAddress)
      return addBytes(sizeOf(type), alignmentOf(type));
    add(getType<LLVM::LLVMPointerType>(kGlobal), sizeof(void *), sizeof(void *));
    if (isa<SpanType>(type))
      addParameter(getI32Type());
  }

  void addBytes(int64_t size, int64_t alignment) {
    add(getType<LLVM::LLVMPointerType>(), size, alignment,
        {getNamedAttr(LLVM::LLVMDialect::getByValAttrName(),
                      TypeAttr::get(LLVM::LLVMArrayType::get(getI8Type(), size))),
         getNamedAttr(LLVM::LLVMDialect::getAlignAttrName(), getI64IntegerAttr(alignment))});
  }

  void add(Type type, int64_t size, int64_t alignment, ArrayRef<NamedAttribute> attributes = {}) {
    result.types.push_back(type);
    result.attributes.push_back(getDictionaryAttr(attributes));
    bytes = llvm::alignTo(bytes, alignment) + size;
  }
};

} // namespace

FailureOr<Signature> Signature::of(KernelOp kernel) {
  for (bool aggregatesByAddress : {false, true})
    if (SignatureBuilder builder(kernel, aggregatesByAddress);
        builder.bytes <= abi::kCudaMaxParameterBytes)
      return std::move(builder.result);
  return emitError(kernel.getLoc())
         << "kernel '" << kernel.getName()
         << "' has too many parameters for cuda, where they may take "
         << abi::kCudaMaxParameterBytes - sizeof(abi::CudaLaunch) << " bytes";
}

} // namespace dcc::cuda
