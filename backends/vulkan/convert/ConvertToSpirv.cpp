#include "backends/vulkan/Passes.h"
#include "backends/vulkan/Pipeline.h"
#include "backends/vulkan/convert/Requirements.h"
#include "backends/vulkan/convert/ShaderBuilder.h"
#include "mlir/Conversion/ArithToSPIRV/ArithToSPIRV.h"
#include "mlir/Conversion/FuncToSPIRV/FuncToSPIRV.h"
#include "mlir/Conversion/MathToSPIRV/MathToSPIRV.h"
#include "mlir/Conversion/SCFToSPIRV/SCFToSPIRV.h"
#include "mlir/Conversion/UBToSPIRV/UBToSPIRV.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"
#include "mlir/IR/Iterators.h"
#include "passes/analysis/Speculation.h"

using namespace mlir;
using mlir::spirv::Capability;
using mlir::spirv::Extension;

namespace dcc::vulkan {
#define GEN_PASS_DEF_CONVERTTOSPIRVPASS
#include "backends/vulkan/Passes.h.inc"

namespace {

/// Upstream's patterns would leave the device free to reassociate.
template <class From, class To>
struct KeepRounding final : OpConversionPattern<From> {
  KeepRounding(const TypeConverter &converter, MLIRContext *context, arith::FastMathFlags freeing)
      : OpConversionPattern<From>(converter, context, /*benefit=*/2), freeing(freeing) {}

  LogicalResult matchAndRewrite(From op, typename From::Adaptor adaptor,
                                ConversionPatternRewriter &rewriter) const override {
    auto result = To::create(rewriter, op.getLoc(), op.getType(), adaptor.getOperands());
    if (!bitEnumContainsAll(op.getFastmath(), freeing))
      result->setAttr("no_contraction", rewriter.getUnitAttr());
    rewriter.replaceOp(op, result);
    return success();
  }

  arith::FastMathFlags freeing;
};

LogicalResult convertPopCount(math::CtPopOp op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<spirv::BitCountOp>(op, op.getOperand());
  return success();
}

LogicalResult convertUpstreamOps(spirv::ModuleOp shader, const TargetTraits &traits) {
  MLIRContext *context = shader.getContext();
  // The patterns may use all of these. What the result does use is worked out afterwards.
  auto available =
      spirv::VerCapExtAttr::get(spirv::Version::V_1_3,
                                {Capability::Shader, Capability::Int8, Capability::Int16,
                                 Capability::Int64, Capability::Float64},
                                ArrayRef<Extension>(), context);
  auto environment = spirv::TargetEnvAttr::get(available, spirv::getDefaultResourceLimits(context));
  SPIRVTypeConverter converter(environment);
  ConversionTarget target(*context);
  // Upstream offers OpenCL's form of some ops as well.
  target.addDynamicallyLegalDialect<spirv::SPIRVDialect>([](Operation *op) {
    return !isa<spirv::OrderedOp, spirv::UnorderedOp>(op) &&
           !op->getName().getStringRef().starts_with("spirv.CL.");
  });

  RewritePatternSet patterns(context);
  ScfToSPIRVContext loops;
  arith::populateArithToSPIRVPatterns(converter, patterns);
  populateMathToSPIRVPatterns(converter, patterns);
  populateSCFToSPIRVPatterns(converter, loops, patterns);
  populateFuncToSPIRVPatterns(converter, patterns);
  ub::populateUBToSPIRVConversionPatterns(converter, patterns);
  patterns.add(convertPopCount, /*benefit=*/2);
  patterns
      .add<KeepRounding<arith::AddFOp, spirv::FAddOp>, KeepRounding<arith::SubFOp, spirv::FSubOp>,
           KeepRounding<arith::MulFOp, spirv::FMulOp>, KeepRounding<arith::DivFOp, spirv::FDivOp>,
           KeepRounding<math::FmaOp, spirv::GLFmaOp>>(
          converter, context,
          traits.reassociates ? arith::FastMathFlags::reassoc : arith::FastMathFlags::contract);
  return applyFullConversion(shader, target, std::move(patterns));
}

/// Mesa would take a conversion and its inverse to cancel, as in `double(float(x))`.
void keepConversions(spirv::ModuleOp shader) {
  shader.walk([](Operation *op) {
    if (isa<spirv::FConvertOp, spirv::ConvertSToFOp, spirv::ConvertUToFOp, spirv::ConvertFToSOp,
            spirv::ConvertFToUOp>(op))
      op->setAttr("no_contraction", UnitAttr::get(op->getContext()));
  });
}

/// Upstream makes a loop's whole test its header, and its whole body its continue construct.
/// Drivers expect the shape that GLSL compilers write, in which each holds only a branch. The
/// serialiser also gets the phis wrong for a loop that is inside a header.
void reshapeLoop(spirv::LoopOp loop) {
  auto splitBefore = [&](Block *block, Operation *op) {
    Block *rest = block->splitBlock(op);
    OpBuilder b = OpBuilder::atBlockEnd(block);
    spirv::BranchOp::create(b, loop.getLoc(), rest);
  };
  splitBefore(loop.getHeaderBlock(), &loop.getHeaderBlock()->front());
  splitBefore(loop.getContinueBlock(), loop.getContinueBlock()->getTerminator());
}

LogicalResult convertKernel(KernelOp kernel, Target target) {
  TargetTraits traits = getTraits(target);
  Interface interface = Interface::plan(kernel, traits);
  spirv::ModuleOp shader = buildShader(kernel, interface, traits);
  // They would become decorations that need an extension.
  shader.walk(dropOverflowFlags);
  if (failed(convertUpstreamOps(shader, traits)))
    return failure();
  kernel.erase();
  shader.walk(reshapeLoop);
  if (traits.reassociates)
    keepConversions(shader);
  // A value that nothing uses would still ask for its type's capability.
  shader.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumResults() > 0 && isOpTriviallyDead(op))
      op->erase();
  });

  declareRequirements(shader, interface, target);
  interface.writeTo(shader);
  return success();
}

struct ConvertToSpirvPass final : impl::ConvertToSpirvPassBase<ConvertToSpirvPass> {
  using Base::Base;

  void runOnOperation() override {
    for (KernelOp kernel : llvm::make_early_inc_range(getOperation().getOps<KernelOp>()))
      if (failed(convertKernel(kernel, target)))
        return signalPassFailure();
    for (auto function : llvm::make_early_inc_range(getOperation().getOps<func::FuncOp>()))
      function.erase();
  }
};

} // namespace
} // namespace dcc::vulkan

void dcc::registerSpirvDialect(DialectRegistry &registry) {
  registry.insert<spirv::SPIRVDialect>();
}
