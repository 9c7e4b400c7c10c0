#include "backends/cpu/Passes.h"
#include "backends/cpu/vector/Combine.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace dcc::cpu {
#define GEN_PASS_DEF_CONVERTTOLLVMPASS
#include "backends/cpu/Passes.h.inc"

namespace {

using Builder = ImplicitLocOpBuilder;
using Ordering = LLVM::AtomicOrdering;

Ordering getOrdering(std::optional<Order> order) {
  if (!order)
    return Ordering::not_atomic;
  switch (*order) {
  case Order::Relaxed:
    return Ordering::monotonic;
  case Order::Acquire:
    return Ordering::acquire;
  case Order::Release:
    return Ordering::release;
  case Order::AcquireRelease:
    return Ordering::acq_rel;
  case Order::Sequential:
    break;
  }
  return Ordering::seq_cst;
}

LLVM::AtomicBinOp getBinOp(AtomicKind kind, bool isFloat) {
  using Op = LLVM::AtomicBinOp;
  switch (kind) {
  case AtomicKind::Add:
    return isFloat ? Op::fadd : Op::add;
  case AtomicKind::Sub:
    return isFloat ? Op::fsub : Op::sub;
  case AtomicKind::Min:
    return isFloat ? Op::fmin : Op::min;
  case AtomicKind::Max:
    return isFloat ? Op::fmax : Op::max;
  case AtomicKind::UMin:
    return Op::umin;
  case AtomicKind::UMax:
    return Op::umax;
  case AtomicKind::And:
    return Op::_and;
  case AtomicKind::Or:
    return Op::_or;
  case AtomicKind::Xor:
    return Op::_xor;
  case AtomicKind::Exchange:
    break;
  }
  return Op::xchg;
}

Value lower(Builder &b, NullOp, NullOp::Adaptor) {
  return LLVM::ZeroOp::create(b, b.getType<LLVM::LLVMPointerType>());
}

Value lower(Builder &b, OffsetOp op, OffsetOp::Adaptor in) {
  return LLVM::GEPOp::create(b, in.getBase().getType(),
                             LLVM::LLVMArrayType::get(b.getI8Type(), op.getScale()), in.getBase(),
                             in.getIndex());
}

Value lower(Builder &b, DistanceOp op, DistanceOp::Adaptor in) {
  Value lhs = LLVM::PtrToIntOp::create(b, op.getType(), in.getLhs());
  return LLVM::SubOp::create(b, lhs, LLVM::PtrToIntOp::create(b, op.getType(), in.getRhs()));
}

Value lower(Builder &b, LoadOp op, LoadOp::Adaptor in) {
  Type type = op.getType();
  bool isBool = type.isInteger(1);
  if (isBool || isa<PointerType>(type))
    type = isBool ? b.getI8Type() : in.getAddress().getType();
  auto load = LLVM::LoadOp::create(b, type, in.getAddress(), sizeOf(op.getType()));
  load.setOrdering(getOrdering(op.getOrder()));
  if (!isBool)
    return load;
  return LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::ne, load,
                              LLVM::ConstantOp::create(b, type, 0));
}

Value lower(Builder &b, StoreOp op, StoreOp::Adaptor in) {
  Value value = in.getValue();
  if (value.getType().isInteger(1))
    value = LLVM::ZExtOp::create(b, b.getI8Type(), value);
  LLVM::StoreOp::create(b, value, in.getAddress(), sizeOf(op.getValue().getType()))
      .setOrdering(getOrdering(op.getOrder()));
  return {};
}

Value lower(Builder &b, AtomicOp op, AtomicOp::Adaptor in) {
  if (op.getScope() > Scope::Block)
    return LLVM::AtomicRMWOp::create(b, getBinOp(op.getKind(), isa<FloatType>(op.getType())),
                                     in.getAddress(), in.getValue(), getOrdering(op.getOrder()));
  Value old = LLVM::LoadOp::create(b, op.getType(), in.getAddress());
  LLVM::StoreOp::create(b, combine(b, op.getKind(), old, in.getValue()), in.getAddress());
  return old;
}

Value lower(Builder &b, CompareExchangeOp op, CompareExchangeOp::Adaptor in) {
  Type bits = b.getIntegerType(op.getType().getIntOrFloatBitWidth());
  Value expected = LLVM::BitcastOp::create(b, bits, in.getExpected());
  Value desired = LLVM::BitcastOp::create(b, bits, in.getDesired());
  Value old;
  if (op.getScope() > Scope::Block) {
    // A failed exchange stores nothing, so it cannot release.
    Order order = op.getOrder();
    Order onFailure = order == Order::AcquireRelease ? Order::Acquire : order;
    Value pair = LLVM::AtomicCmpXchgOp::create(
        b, in.getAddress(), expected, desired, getOrdering(order),
        getOrdering(order == Order::Release ? Order::Relaxed : onFailure));
    old = LLVM::ExtractValueOp::create(b, pair, 0);
  } else {
    old = LLVM::LoadOp::create(b, bits, in.getAddress());
    Value same = LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::eq, old, expected);
    LLVM::StoreOp::create(b, LLVM::SelectOp::create(b, same, desired, old), in.getAddress());
  }
  return LLVM::BitcastOp::create(b, op.getType(), old);
}

Value lower(Builder &b, FenceOp op, FenceOp::Adaptor) {
  LLVM::FenceOp::create(b, getOrdering(op.getOrder()),
                        op.getScope() > Scope::Block ? "" : "singlethread");
  return {};
}

template <class Op>
struct Lowering final : ConvertOpToLLVMPattern<Op> {
  using ConvertOpToLLVMPattern<Op>::ConvertOpToLLVMPattern;

  LogicalResult matchAndRewrite(Op op, typename Op::Adaptor operands,
                                ConversionPatternRewriter &rewriter) const override {
    Builder b(op.getLoc(), rewriter);
    Value result = lower(b, op, operands);
    rewriter.replaceOp(op, result ? ValueRange(result) : ValueRange());
    return success();
  }
};

struct ConvertToLLVMPass final : impl::ConvertToLLVMPassBase<ConvertToLLVMPass> {
  void runOnOperation() override {
    MLIRContext *context = &getContext();
    LLVMTypeConverter converter(context);
    converter.addConversion([&](PointerType) { return LLVM::LLVMPointerType::get(context); });

    RewritePatternSet patterns(context);
    patterns
        .add<Lowering<NullOp>, Lowering<OffsetOp>, Lowering<DistanceOp>, Lowering<LoadOp>,
             Lowering<StoreOp>, Lowering<AtomicOp>, Lowering<CompareExchangeOp>, Lowering<FenceOp>>(
            converter);
    populateSCFToControlFlowConversionPatterns(patterns);
    cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
    arith::populateArithToLLVMConversionPatterns(converter, patterns);
    populateMathToLLVMConversionPatterns(converter, patterns);
    populateVectorToLLVMConversionPatterns(converter, patterns);
    ub::populateUBToLLVMConversionPatterns(converter, patterns);

    LLVMConversionTarget target(*context);
    target.addLegalOp<ModuleOp>();
    if (failed(applyFullConversion(getOperation(), target, std::move(patterns))))
      signalPassFailure();
  }
};

} // namespace
} // namespace dcc::cpu
