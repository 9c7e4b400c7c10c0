#include "backends/cpu/vector/LaneBuilder.h"
#include "dialects/dotcompute/Types.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace dcc::cpu {

LaneBuilder::LaneBuilder(LanesOp lanes)
    : ImplicitLocOpBuilder(lanes.getLoc(), lanes), variation(lanes.analyze()),
      width(lanes.getWidth()), partCount(lanes.getParts()) {}

Value LaneBuilder::getFirst(Value original) const {
  auto found = defined.find(original);
  return found == defined.end() ? original : found->second.front();
}

Value LaneBuilder::getPart(Value original, int64_t part) {
  Variation how = variation[original];
  if (!how.isAffine())
    return defined.at(original)[part];
  Value first = splat(getFirst(original));
  if (how.isUniform())
    return first;
  return arith::AddIOp::create(
      *this, first, steps(getElementTypeOrSelf(first), part * width * how.stride, how.stride));
}

Parts LaneBuilder::getParts(Value original) {
  return forEachPart([&](int64_t part) { return getPart(original, part); });
}

Parts LaneBuilder::forEachPart(function_ref<Value(int64_t)> build) const {
  return llvm::map_to_vector<4>(llvm::seq(partCount), build);
}

Parts LaneBuilder::narrowMask(const Parts &condition) {
  // A select, unlike an `and`, stops the poison of an idle lane.
  return mask.empty() ? condition : whereRunning(condition, constant(mask.front().getType(), 0));
}

Parts LaneBuilder::whereRunning(const Parts &value, Value otherwise) {
  if (mask.empty())
    return value;
  return forEachPart([&](int64_t part) { return select(mask[part], value[part], otherwise); });
}

Value LaneBuilder::getMaskBits() {
  return mask.empty() ? constant(getIntegerType(width * partCount), -1) : toBits(concatenate(mask));
}

VectorType LaneBuilder::getVectorType(Type scalar, int64_t perLane) {
  return VectorType::get(width * perLane, isa<PointerType>(scalar) ? getI64Type() : scalar);
}

static APInt truncate(Type integer, int64_t value) {
  return APInt(64, value, /*isSigned=*/true).sextOrTrunc(integer.getIntOrFloatBitWidth());
}

Value LaneBuilder::constant(Type type, int64_t value) {
  Type element = getElementTypeOrSelf(type);
  if (isa<FloatType>(element))
    return createScalarOrSplatConstant(
        *this, getLoc(), type, getFloatAttr(element, static_cast<double>(value)).getValue());
  return createScalarOrSplatConstant(*this, getLoc(), type, truncate(element, value));
}

Value LaneBuilder::steps(Type element, int64_t first, int64_t step) {
  auto values = llvm::map_to_vector(
      llvm::seq(width), [&](int64_t lane) { return truncate(element, first + lane * step); });
  return arith::ConstantOp::create(*this, DenseElementsAttr::get(getVectorType(element), values));
}

Value LaneBuilder::splat(Value scalar) {
  if (isa<PointerType>(scalar.getType()))
    scalar = LLVM::PtrToIntOp::create(*this, getI64Type(), toLlvmPointer(scalar));
  return createOrFold<vector::BroadcastOp>(getVectorType(scalar.getType()), scalar);
}

Value LaneBuilder::select(Value condition, Value whenTrue, Value whenFalse) {
  return arith::SelectOp::create(*this, condition, whenTrue, whenFalse);
}

Value LaneBuilder::negate(Value condition) {
  return arith::XOrIOp::create(*this, condition, constant(condition.getType(), 1));
}

static int64_t getLength(Value vector) { return cast<VectorType>(vector.getType()).getDimSize(0); }

Value LaneBuilder::toBits(Value conditions) {
  return LLVM::BitcastOp::create(*this, getIntegerType(getLength(conditions)), conditions);
}

Value LaneBuilder::any(const Parts &conditions) {
  Value either = conditions.front();
  for (Value part : llvm::drop_begin(conditions))
    either = arith::OrIOp::create(*this, either, part);
  return vector::ReductionOp::create(*this, vector::CombiningKind::OR, either);
}

Value LaneBuilder::shuffle(Value vector, int64_t count, function_ref<int64_t(int64_t)> source) {
  return vector::ShuffleOp::create(*this, vector, vector,
                                   llvm::map_to_vector(llvm::seq(count), source));
}

Value LaneBuilder::concatenate(Parts vectors) {
  int64_t length = getLength(vectors.front()) * static_cast<int64_t>(vectors.size());
  while (vectors.size() > 1) {
    Parts joined;
    for (size_t i = 0; i < vectors.size(); i += 2)
      joined.push_back(
          vector::ShuffleOp::create(*this, vectors[i], vectors[std::min(i + 1, vectors.size() - 1)],
                                    llvm::to_vector(llvm::seq(2 * getLength(vectors[i])))));
    vectors = joined;
  }
  Value whole = vectors.front();
  return getLength(whole) == length ? whole : shuffle(whole, length, [](int64_t i) { return i; });
}

Parts LaneBuilder::split(Value whole) {
  return forEachPart([&](int64_t part) {
    return shuffle(whole, width, [&](int64_t lane) { return part * width + lane; });
  });
}

Value LaneBuilder::toLlvmPointer(Value pointer) {
  return UnrealizedConversionCastOp::create(*this, getType<LLVM::LLVMPointerType>(), pointer)
      .getResult(0);
}

} // namespace dcc::cpu
