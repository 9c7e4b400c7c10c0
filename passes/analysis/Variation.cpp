#include "passes/analysis/Variation.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace dcc {

//===----------------------------------------------------------------------===//
// The lattice
//===----------------------------------------------------------------------===//

/// Wider strides are of no use, and the bound keeps arithmetic on strides from overflowing.
static constexpr unsigned kStrideBits = 20;

Variation Variation::strided(int64_t stride) {
  if (!llvm::isInt<kStrideBits>(stride))
    return varying();
  return {stride == 0 ? Kind::Uniform : Kind::Strided, stride};
}

Variation Variation::likely(int64_t stride) {
  return llvm::isInt<kStrideBits>(stride) ? Variation{Kind::Likely, stride} : varying();
}

/// The guess for a value that is `a` in some threads and `b` in others.
static Variation mix(Variation a, Variation b) {
  if (a.isVarying() || b.isVarying() || (a.stride != b.stride && a.stride != 0 && b.stride != 0))
    return Variation::varying();
  return Variation::likely(a.stride != 0 ? a.stride : b.stride);
}

Variation Variation::join(Variation other) const {
  if (kind == other.kind && stride == other.stride)
    return {kind, stride, exact && other.exact};
  return mix(*this, other);
}

raw_ostream &operator<<(raw_ostream &os, Variation variation) {
  if (variation.isUniform() || variation.isVarying())
    return os << (variation.isUniform() ? "uniform" : "varying");
  return os << (variation.isStrided() ? "strided " : "likely ") << variation.stride;
}

/// The variation of `a * aFactor + b * bFactor`.
static Variation combine(Variation a, int64_t aFactor, Variation b = {}, int64_t bFactor = 0) {
  if (a.isVarying() || b.isVarying())
    return Variation::varying();
  int64_t stride = a.stride * aFactor + b.stride * bFactor;
  return a.isAffine() && b.isAffine() ? Variation::strided(stride) : Variation::likely(stride);
}

//===----------------------------------------------------------------------===//
// Groups
//===----------------------------------------------------------------------===//

static std::optional<Variation> ofThreadIndex(Operation *op, Variation acrossRows) {
  return TypeSwitch<Operation *, std::optional<Variation>>(op)
      .Case<ThreadIdOp, ThreadIdxOp>(
          [&](auto index) { return index.getAxis() == Axis::X ? Variation::index() : acrossRows; })
      .Case<BallotOp, WarpReduceOp>([&](auto) { return acrossRows; })
      .Default(std::nullopt);
}

std::optional<Variation> VariationAnalysis::acrossBlock(Operation *op) {
  // Equal strides of different origins do not cancel across a block, so they are only guesses.
  if (isa<LaneIdOp>(op))
    return Variation::likely(1);
  return ofThreadIndex(op, Variation::likely(0));
}

std::optional<Variation> VariationAnalysis::alongRow(Operation *op) {
  if (isa<LaneIdOp>(op))
    return Variation::index();
  return ofThreadIndex(op, Variation::uniform());
}

//===----------------------------------------------------------------------===//
// The analysis
//===----------------------------------------------------------------------===//

VariationAnalysis::VariationAnalysis(Region &region, Sources sources)
    : sources(std::move(sources)) {
  visit(region.front());
}

bool VariationAnalysis::diverges(Operation *op) const {
  auto loop = dyn_cast<scf::WhileOp>(op);
  Value condition =
      loop ? loop.getConditionOp().getCondition() : cast<scf::IfOp>(op).getCondition();
  return !(*this)[condition].isUniform();
}

void VariationAnalysis::visit(Block &block) {
  for (Operation &op : block) {
    if (auto branch = dyn_cast<scf::IfOp>(op)) {
      visit(branch);
    } else if (auto loop = dyn_cast<scf::WhileOp>(op)) {
      visit(loop);
    } else if (op.getNumResults() != 0) {
      Variation variation = transfer(&op);
      for (Value result : op.getResults())
        variations[result] = variation;
    }
  }
}

/// The variation of a value chosen from two by a condition.
static Variation choose(Variation condition, Variation a, Variation b) {
  if (condition.isUniform())
    return a.join(b);
  // Neighbours that choose between unrelated uniform values give no hint of a pattern.
  if (condition.isVarying() && a.stride == 0 && b.stride == 0)
    return Variation::varying();
  return mix(a, b);
}

void VariationAnalysis::visit(scf::IfOp branch) {
  visit(*branch.thenBlock());
  if (branch.elseBlock())
    visit(*branch.elseBlock());
  for (OpResult result : branch.getResults()) {
    unsigned index = result.getResultNumber();
    Variation variation =
        choose((*this)[branch.getCondition()], (*this)[branch.thenYield().getOperand(index)],
               (*this)[branch.elseYield().getOperand(index)]);
    variations[result] = variation;
  }
}

void VariationAnalysis::visit(scf::WhileOp loop) {
  // Carried values only rise in the lattice, over all visits, so nested loops settle quickly.
  auto carry = [&](ValueRange incoming) {
    bool changed = false;
    for (auto [argument, value] : llvm::zip_equal(loop.getBeforeArguments(), incoming)) {
      Variation next = (*this)[value];
      Variation &known = variations.try_emplace(argument, next).first->second;
      changed |= known != known.join(next);
      known = known.join(next);
    }
    return changed;
  };
  ValueRange forwarded = loop.getConditionOp().getArgs();
  carry(loop.getInits());
  do {
    visit(*loop.getBeforeBody());
    for (auto [argument, value] : llvm::zip_equal(loop.getAfterArguments(), forwarded))
      variations.insert_or_assign(argument, (*this)[value]);
    visit(*loop.getAfterBody());
  } while (carry(loop.getYieldOp().getOperands()));

  // A counter that is uniform inside the loop varies after it, if threads leave at different times.
  for (auto [result, value] : llvm::zip_equal(loop.getResults(), forwarded))
    variations.insert_or_assign(result, diverges(loop) ? Variation::varying() : (*this)[value]);
}

Variation VariationAnalysis::transfer(Operation *op) const {
  if (std::optional<Variation> given = sources(op))
    return *given;
  auto load = dyn_cast<LoadOp>(op);
  bool dependsOnOperandsAlone =
      load ? !load.getOrder() : isa<SharedOp>(op) || isMemoryEffectFree(op);
  if (!dependsOnOperandsAlone || op->getNumRegions() != 0)
    return Variation::varying();
  if (llvm::all_of(op->getOperands(), [&](Value v) { return (*this)[v].isUniform(); }))
    return Variation::uniform();

  auto operand = [&](unsigned index) { return (*this)[op->getOperand(index)]; };
  if (isa<arith::SelectOp>(op))
    return choose(operand(0), operand(1), operand(2));
  // The index cannot wrap between threads that access one root, so its stride carries over.
  if (auto offset = dyn_cast<OffsetOp>(op))
    return combine(operand(0), 1, operand(1), static_cast<int64_t>(offset.getScale()));
  if (llvm::all_of(op->getOperands(),
                   [&](Value v) { return !(*this)[v].isVarying() && (*this)[v].stride == 0; }))
    return Variation::likely(0);
  Type type = op->getResult(0).getType();
  return type.isInteger() && !type.isInteger(1) ? transferInteger(op) : Variation::varying();
}

Variation VariationAnalysis::transferInteger(Operation *op) const {
  // Dividing by this much, or more, leaves most neighbours with the same quotient.
  constexpr int64_t kLargeDivisorLog2 = 4;
  Variation a = (*this)[op->getOperand(0)];
  Variation b = (*this)[op->getOperands().back()];
  std::optional<int64_t> constant;
  if (APInt bits; matchPattern(op->getOperands().back(), m_ConstantInt(&bits)))
    constant = bits.trySExtValue();
  auto guessIf = [&](bool plausible, int64_t stride) {
    return plausible && !a.isVarying() && !b.isVarying() ? Variation::likely(stride)
                                                         : Variation::varying();
  };
  bool large = b.stride == 0 && (!constant || *constant >= (1 << kLargeDivisorLog2) - 1);

  return TypeSwitch<Operation *, Variation>(op)
      .Case([&](arith::AddIOp) { return combine(a, 1, b, 1); })
      .Case([&](arith::SubIOp) { return combine(a, 1, b, -1); })
      .Case([&](arith::MulIOp) {
        return constant && llvm::isInt<kStrideBits>(*constant) ? combine(a, *constant)
                                                               : Variation::varying();
      })
      .Case([&](arith::ShLIOp) {
        return constant && *constant >= 0 && *constant < kStrideBits
                   ? combine(a, int64_t{1} << *constant)
                   : Variation::varying();
      })
      .Case([&](arith::TruncIOp) { return combine(a, 1); })
      .Case<arith::ExtSIOp, arith::ExtUIOp>(
          [&](auto) { return a.exact ? a : guessIf(true, a.stride); })
      .Case<arith::MinSIOp, arith::MaxSIOp, arith::MinUIOp, arith::MaxUIOp>(
          [&](auto) { return mix(a, b); })
      .Case<arith::RemSIOp, arith::RemUIOp, arith::AndIOp, arith::XOrIOp>(
          [&](auto) { return guessIf(large, a.stride); })
      .Case([&](arith::OrIOp) { return mix(a, b); })
      .Case<arith::DivSIOp, arith::DivUIOp>([&](auto) { return guessIf(large, 0); })
      .Case<arith::ShRSIOp, arith::ShRUIOp>(
          [&](auto) { return guessIf(constant >= kLargeDivisorLog2, 0); })
      .Default(Variation::varying());
}

} // namespace dcc
