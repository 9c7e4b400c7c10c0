#include "backends/llvm/MemoryToLLVM.h"
#include "backends/specialize/Version.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace dcc {
namespace {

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

unsigned getAlignment(Operation *access, Type type) {
  auto known = access->getAttrOfType<IntegerAttr>(specialize::kAlignmentAttr);
  return known && known.getValue().isPowerOf2() ? known.getValue().getLimitedValue(1 << 12)
                                                : sizeOf(type);
}

class MemoryBuilder : ImplicitLocOpBuilder {
public:
  MemoryBuilder(Location loc, OpBuilder &builder, const SyncScopes &scopes)
      : ImplicitLocOpBuilder(loc, builder), scopes(scopes) {}

  Value lower(NullOp, NullOp::Adaptor) {
    return LLVM::ZeroOp::create(*this, getType<LLVM::LLVMPointerType>());
  }

  Value lower(OffsetOp op, OffsetOp::Adaptor in) {
    return LLVM::GEPOp::create(*this, in.getBase().getType(),
                               LLVM::LLVMArrayType::get(getI8Type(), op.getScale()), in.getBase(),
                               in.getIndex());
  }

  Value lower(DistanceOp op, DistanceOp::Adaptor in) {
    Value lhs = LLVM::PtrToIntOp::create(*this, op.getType(), in.getLhs());
    return LLVM::SubOp::create(*this, lhs,
                               LLVM::PtrToIntOp::create(*this, op.getType(), in.getRhs()));
  }

  Value lower(LoadOp op, LoadOp::Adaptor in) {
    Type type = op.getType();
    bool isBool = type.isInteger(1);
    if (isBool || isa<PointerType>(type))
      type = isBool ? getI8Type() : in.getAddress().getType();
    auto load = LLVM::LoadOp::create(*this, type, castToAddressSpace(*this, op, in.getAddress()),
                                     getAlignment(op, op.getType()));
    load.setOrdering(getOrdering(op.getOrder()));
    load.setSyncscopeAttr(getSyncScope(op.getScope()));
    if (!isBool)
      return load;
    return LLVM::ICmpOp::create(*this, LLVM::ICmpPredicate::ne, load,
                                LLVM::ConstantOp::create(*this, type, 0));
  }

  Value lower(StoreOp op, StoreOp::Adaptor in) {
    Value value = in.getValue();
    if (value.getType().isInteger(1))
      value = LLVM::ZExtOp::create(*this, getI8Type(), value);
    auto store = LLVM::StoreOp::create(*this, value, castToAddressSpace(*this, op, in.getAddress()),
                                       getAlignment(op, op.getValue().getType()));
    store.setOrdering(getOrdering(op.getOrder()));
    store.setSyncscopeAttr(getSyncScope(op.getScope()));
    return {};
  }

  Value lower(AtomicOp op, AtomicOp::Adaptor in) {
    auto update = LLVM::AtomicRMWOp::create(
        *this, getBinOp(op.getKind(), isa<FloatType>(op.getType())),
        castToAddressSpace(*this, op, in.getAddress()), in.getValue(), getOrdering(op.getOrder()));
    update.setSyncscopeAttr(getSyncScope(op.getScope()));
    return update;
  }

  Value lower(CompareExchangeOp op, CompareExchangeOp::Adaptor in) {
    Type bits = getIntegerType(op.getType().getIntOrFloatBitWidth());
    Value expected = LLVM::BitcastOp::create(*this, bits, in.getExpected());
    Value desired = LLVM::BitcastOp::create(*this, bits, in.getDesired());
    // A failed exchange stores nothing, so it cannot release.
    Order order = op.getOrder();
    Order onFailure = order == Order::AcquireRelease ? Order::Acquire : order;
    auto pair = LLVM::AtomicCmpXchgOp::create(
        *this, castToAddressSpace(*this, op, in.getAddress()), expected, desired,
        getOrdering(order), getOrdering(order == Order::Release ? Order::Relaxed : onFailure));
    pair.setSyncscopeAttr(getSyncScope(op.getScope()));
    return LLVM::BitcastOp::create(*this, op.getType(),
                                   LLVM::ExtractValueOp::create(*this, pair, 0));
  }

  Value lower(FenceOp op, FenceOp::Adaptor) {
    LLVM::FenceOp::create(*this, getOrdering(op.getOrder()), getSyncScope(op.getScope()));
    return {};
  }

private:
  StringAttr getSyncScope(std::optional<Scope> scope) {
    StringRef name = scope ? scopes[static_cast<size_t>(*scope)] : "";
    return name.empty() ? StringAttr() : getStringAttr(name);
  }

  const SyncScopes &scopes;
};

template <class Op>
struct Lowering final : ConvertOpToLLVMPattern<Op> {
  Lowering(const LLVMTypeConverter &converter, const SyncScopes &scopes)
      : ConvertOpToLLVMPattern<Op>(converter), scopes(scopes) {}

  LogicalResult matchAndRewrite(Op op, typename Op::Adaptor operands,
                                ConversionPatternRewriter &rewriter) const override {
    Value result = MemoryBuilder(op.getLoc(), rewriter, scopes).lower(op, operands);
    rewriter.replaceOp(op, result ? ValueRange(result) : ValueRange());
    return success();
  }

  SyncScopes scopes;
};

} // namespace

Value castToAddressSpace(ImplicitLocOpBuilder &b, Operation *access, Value address) {
  auto space = access->getAttrOfType<IntegerAttr>(kAddressSpaceAttr);
  if (!space)
    return address;
  return LLVM::AddrSpaceCastOp::create(b, b.getType<LLVM::LLVMPointerType>(space.getInt()),
                                       address);
}

void populateMemoryToLLVMPatterns(LLVMTypeConverter &converter, RewritePatternSet &patterns,
                                  const SyncScopes &scopes) {
  converter.addConversion(
      [](PointerType type) { return LLVM::LLVMPointerType::get(type.getContext()); });
  patterns
      .add<Lowering<NullOp>, Lowering<OffsetOp>, Lowering<DistanceOp>, Lowering<LoadOp>,
           Lowering<StoreOp>, Lowering<AtomicOp>, Lowering<CompareExchangeOp>, Lowering<FenceOp>>(
          converter, scopes);
}

} // namespace dcc
