// Addresses, and the accesses through them. Every address is a root plus offsets.
#include "backends/source/translate/Translation.h"

using namespace mlir;

namespace dcc::source {

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

Expression Translation::sum(const Step &step, bool isWide) const {
  isWide |= !llvm::isInt<32>(step.constant) ||
            llvm::any_of(step.terms, [](auto &term) { return term.index.getType().isInteger(64); });
  Scalar type = isWide ? Scalar::Long : Scalar::Int;
  std::optional<Expression> total;
  for (auto [index, scale] : llvm::reverse(step.terms)) {
    Expression term = convert(asSigned(valueOf(index)), type);
    if (scale != 1)
      term = binary(std::move(term), "*", literal(scale));
    total = total ? binary(std::move(*total), "+", std::move(term)) : std::move(term);
  }
  if (!total)
    return literal(step.constant, type);
  if (step.constant != 0)
    total = binary(
        std::move(*total), step.constant < 0 ? "-" : "+",
        literal(std::abs(step.constant), llvm::isInt<31>(step.constant) ? Scalar::Int : type));
  return step.divisor == 1 ? *total : binary(std::move(*total), "/", literal(step.divisor));
}

/// Whether a part of an index that fits an `int` might not fit one.
static bool mayOverflow(const Step &step) {
  if (step.terms.empty())
    return false;
  bool isScaled = llvm::any_of(step.terms, [](auto &term) { return term.scale != 1; });
  if (step.terms.size() == 1)
    return step.divisor != 1 || (isScaled && step.constant < 0);
  return step.divisor != 1 || isScaled || step.terms.size() > 2 || step.constant != 0;
}

Expression Translation::byteAddress(Value address) {
  AddressForm form = AddressForm::of(address);
  Root root = findRoot(form.base);
  Expression start = castTo(language.pointerQualifiers[root.space] + "char", root.base);
  start.type = Scalar::Int;
  Expression offset = sum({.terms = form.terms, .constant = form.bytes},
                          root.space == Space::Global && !form.terms.empty());
  return offset == literal(0) ? start : binary(start, "+", std::move(offset));
}

Place Translation::placeOf(Value address, Type type) {
  AddressForm form = AddressForm::of(address);
  Root root = findRoot(form.base);
  std::optional<AccessPath> path = findPath(root.element, form, sizeOf(type));
  if (!path) {
    Scalar stored = sizeOf(type) == 1 ? Scalar::UChar : scalarOf(type);
    Expression object =
        prefix("*", castTo(language.pointerQualifiers[root.space] + file.spellAliasing(stored),
                           byteAddress(address)));
    object.type = stored;
    return {std::move(object), root.space};
  }
  Expression object = root.base;
  for (const Step &step : path->steps) {
    bool isFirst = &step == &path->steps.front();
    if (step.field)
      object = member(std::move(object), file.nameOf(step.owner, step.field));
    else if (isFirst && form.base.getDefiningOp<AddressOp>())
      object = dereference(std::move(object));
    else
      object =
          element(std::move(object), sum(step, root.space == Space::Global && mayOverflow(step)));
  }
  object.type = path->type.isInteger(1) ? Scalar::UChar : scalarOf(path->type);
  return {std::move(object), root.space};
}

Expression Translation::pointerTo(const Place &place, Scalar type, StringRef qualifiers) {
  Expression pointer = addressOf(place.object);
  if (place.object.type == type && qualifiers.empty())
    return pointer;
  return castTo(qualifiers.str() + language.pointerQualifiers[place.space] + file.spellStored(type),
                std::move(pointer));
}

Scalar Translation::getAtomicWord(Operation *atomic) {
  Scalar stored = placeOf(atomic->getOperand(0), atomic->getResult(0).getType()).object.type;
  auto update = dyn_cast<AtomicOp>(atomic);
  StringRef kind = update ? stringifyAtomicKind(update.getKind()) : "";
  bool compares = kind.ends_with("min") || kind.ends_with("max");
  return integerOf(bitsOf(stored), compares ? !kind.starts_with("u") : !isUnsigned(stored));
}

//===----------------------------------------------------------------------===//
// Ops
//===----------------------------------------------------------------------===//

Expression Translation::callAtomic(Operation *atomic, std::string name, Scalar word) {
  Type type = atomic->getResult(0).getType();
  std::vector<Expression> arguments = {pointerTo(placeOf(atomic->getOperand(0), type), word)};
  for (Value operand : atomic->getOperands().drop_front())
    arguments.push_back(reinterpret(valueOf(operand), word));
  Expression old = call(std::move(name), std::move(arguments), word);
  return type.isInteger() || atomic->use_empty() ? old
                                                 : reinterpret(std::move(old), scalarOf(type));
}

/// After `dc-source-fence-orders`, an order is relaxed, which is what `volatile` gives on a GPU.
template <class Access>
static Expression accessed(Translation &kernel, Access op, Type type) {
  Place place = kernel.placeOf(op.getAddress(), type);
  if (!op.getOrder())
    return place.object;
  Expression object = prefix("*", kernel.pointerTo(place, place.object.type, "volatile "));
  object.type = place.object.type;
  return object;
}

static Expression load(Translation &kernel, LoadOp op) {
  Expression object = accessed(kernel, op, op.getType());
  Scalar type = scalarOf(op.getType());
  if (type == Scalar::Bool)
    object.type = type;
  if (isInteger(type) && isInteger(object.type))
    return object;
  return kernel.reinterpret(std::move(object), type);
}

static Statement store(Translation &kernel, StoreOp op) {
  Expression object = accessed(kernel, op, op.getValue().getType());
  Expression value = kernel.valueOf(op.getValue());
  if (value.type > Scalar::Bool || object.type > Scalar::Bool)
    value = kernel.reinterpret(std::move(value), object.type);
  return Statement::assign(std::move(object), std::move(value));
}

/// Returns false if `op` is left to translate.
bool Translation::translateMemory(Operation *op) {
  if (auto local = dyn_cast<LocalOp>(op)) {
    declareArray(op, Space::Private, local.getSize(), local.getVariable().value_or(""));
  } else if (auto shared = dyn_cast<SharedOp>(op)) {
    declareArray(op, Space::Shared, shared.getSize(),
                 shared.getVariable().value_or(names.of(shared)));
  } else if (auto dynamic = dyn_cast<DynamicSharedOp>(op)) {
    Type type = chooseElement(dynamic.getAddress(), 0);
    roots[dynamic.getAddress()] = {Space::Shared,
                                   language.getDynamicShared(*this, file.spell(type)), type};
    return dynamic.getSize().use_empty();
  } else if (auto size = dyn_cast<SizeOp>(op)) {
    define(size, valueOf(size.getSpan()));
  } else if (auto distance = dyn_cast<DistanceOp>(op)) {
    define(distance,
           convert(binary(byteAddress(distance.getLhs()), "-", byteAddress(distance.getRhs())),
                   Scalar::Long));
  } else if (auto read = dyn_cast<LoadOp>(op)) {
    define(read, load(*this, read));
  } else if (auto write = dyn_cast<StoreOp>(op)) {
    emit(store(*this, write));
  } else {
    return op->getNumResults() != 0 && isa<PointerType>(op->getResult(0).getType());
  }
  return true;
}

} // namespace dcc::source
