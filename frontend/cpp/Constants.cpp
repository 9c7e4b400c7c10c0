// Values that Clang computes: folded scalars, tables and global constants.
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using mlir::Value;

namespace dcc {

static constexpr int64_t kMaxTableBytes = 16 << 20;
/// A constant that Clang cannot compute is computed at each use, if it is no larger than this.
static constexpr int64_t kMaxComputedBytes = 64;

Value FunctionEmitter::fold(const Expr *expr) {
  Expr::EvalResult result;
  if (!expr->getType()->isScalarType() || expr->getType()->isAnyComplexType() ||
      !expr->EvaluateAsRValue(result, ast) || result.HasSideEffects ||
      result.HasUndefinedBehavior || !result.Val.hasValue())
    return {};
  return emitConstant(result.Val, expr->getType());
}

std::optional<bool> FunctionEmitter::foldCondition(const Expr *expr) {
  Expr::EvalResult result;
  if (failed || !expr->EvaluateAsInt(result, ast))
    return std::nullopt;
  return !result.Val.getInt().isZero();
}

/// The bits of a scalar constant; nothing for an address in memory.
static std::optional<llvm::APInt> bitsOf(ModuleEmitter &module, const APValue &value) {
  if (value.isInt())
    return value.getInt().extOrTrunc(64);
  if (value.isFloat())
    return value.getFloat().bitcastToAPInt().zextOrTrunc(64);
  if (!value.isMemberPointer() || !value.getMemberPointerPath().empty())
    return std::nullopt;
  const ValueDecl *member = value.getMemberPointerDecl();
  if (member && !isa<FieldDecl, IndirectFieldDecl>(member))
    return std::nullopt;
  return member ? llvm::APInt(64, module.ast.getFieldOffset(member) / 8)
                : llvm::APInt::getAllOnes(64);
}

Value FunctionEmitter::emitConstant(const APValue &value, QualType type) {
  mlir::Type scalar = scalarType(type);
  if (failed)
    return builder.poison(scalar);
  if (value.isFloat())
    return builder.real(scalar, value.getFloat());
  if (std::optional<llvm::APInt> bits = bitsOf(module, value))
    return builder.constant(scalar, bits->getSExtValue());
  if (value.isLValue() && !type->isIntegerType())
    return emitConstantAddress(value, type);
  return refuse("a kernel cannot use this constant of type " + module.quote(type), scalar);
}

Value FunctionEmitter::emitConstantAddress(const APValue &value, QualType type) {
  if (value.isNullPointer())
    return builder.zero(scalarType(type));
  const auto *decl = value.getLValueBase().dyn_cast<const ValueDecl *>();
  const auto *expr = value.getLValueBase().dyn_cast<const Expr *>();
  const auto *temporary = dyn_cast_if_present<MaterializeTemporaryExpr>(expr);
  Place root;
  if (decl)
    root = emitName(decl);
  else if (isa_and_present<StringLiteral, PredefinedExpr>(expr))
    root = emitPlace(expr);
  else if (temporary && temporary->getStorageDuration() == SD_Static &&
           temporary->getType().isConstant(ast))
    root = constantObject(temporary, *temporary->getOrCreateValue(false), temporary->getType());
  else
    return refuse("a kernel cannot use this constant of type " + module.quote(type),
                  scalarType(type));
  return builder.offset(root.address, value.getLValueOffset().getQuantity());
}

namespace {

/// A scalar inside a constant.
struct Leaf {
  const APValue &value;
  QualType type;
  /// From the start of the constant, in bits.
  uint64_t offset;
  const FieldDecl *bitField = nullptr;
};

} // namespace

static void forEachScalar(const ASTContext &ast, const Leaf &whole,
                          llvm::function_ref<void(const Leaf &)> visit) {
  const APValue &value = whole.value;
  auto visitField = [&](const FieldDecl *field, const APValue &part) {
    if (field && !field->isUnnamedBitField())
      forEachScalar(ast,
                    {part, field->getType(), whole.offset + ast.getFieldOffset(field),
                     field->isBitField() ? field : nullptr},
                    visit);
  };
  auto visitElement = [&](const APValue &part, QualType type, uint64_t index) {
    forEachScalar(ast, {part, type, whole.offset + index * ast.getTypeSize(type)}, visit);
  };
  if (value.isArray()) {
    QualType element = ast.getAsArrayType(whole.type)->getElementType();
    for (unsigned index = 0; index < value.getArraySize(); ++index)
      visitElement(index < value.getArrayInitializedElts() ? value.getArrayInitializedElt(index)
                                                           : value.getArrayFiller(),
                   element, index);
  } else if (value.isStruct()) {
    const RecordDecl *record = whole.type->getAsRecordDecl();
    for (auto [index, base] : llvm::enumerate(getBases(record))) {
      CharUnits offset =
          ast.getASTRecordLayout(record).getBaseClassOffset(base.getType()->getAsCXXRecordDecl());
      forEachScalar(ast,
                    {value.getStructBase(index), base.getType(), whole.offset + ast.toBits(offset)},
                    visit);
    }
    for (const FieldDecl *field : record->fields())
      visitField(field, value.getStructField(field->getFieldIndex()));
  } else if (value.isVector()) {
    for (unsigned index = 0; index < value.getVectorLength(); ++index)
      visitElement(value.getVectorElt(index), whole.type->castAs<VectorType>()->getElementType(),
                   index);
  } else if (value.isUnion()) {
    visitField(value.getUnionField(), value.getUnionValue());
  } else if (value.isComplexFloat()) {
    QualType part = whole.type->castAs<ComplexType>()->getElementType();
    visitElement(APValue(value.getComplexFloatReal()), part, 0);
    visitElement(APValue(value.getComplexFloatImag()), part, 1);
  } else if (value.hasValue()) {
    visit(whole);
  }
}

static void writeBits(MutableArrayRef<int8_t> bytes, uint64_t offset, uint64_t bits,
                      uint64_t width) {
  for (uint64_t bit = 0; bit < std::min<uint64_t>(width, 64) && (bits >> bit) != 0; ++bit)
    bytes[(offset + bit) / 8] |= static_cast<int8_t>(((bits >> bit) & 1) << ((offset + bit) % 8));
}

Place FunctionEmitter::constantObject(const void *key, const APValue &value, QualType type) {
  if (Value known = constants.lookup(key))
    return {known, type};
  if (sizeOf(type) > kMaxTableBytes)
    return {refuse("a constant in a kernel is at most " + Twine(kMaxTableBytes >> 20) +
                   " MiB, but " + module.quote(type) + " is larger; pass it in a span"),
            type};
  // Constants go first in the function, where they dominate every use.
  mlir::OpBuilder::InsertionGuard guard(builder);
  if (!isAmongConstants)
    builder.setInsertionPointToStart(&function.getEntry());
  llvm::SaveAndRestore among(isAmongConstants, true);

  bool isPlainData = true;
  SmallVector<int8_t> bytes(sizeOf(type));
  forEachScalar(ast, {value, type, 0}, [&](const Leaf &leaf) {
    std::optional<llvm::APInt> bits = bitsOf(module, leaf.value);
    isPlainData &= bits.has_value();
    if (bits)
      writeBits(bytes, leaf.offset, bits->getZExtValue(),
                leaf.bitField ? leaf.bitField->getBitWidthValue() : ast.getTypeSize(leaf.type));
  });
  if (isPlainData)
    return {constants[key] = builder.table(bytes, alignmentOf({{}, type})), type};

  // A table cannot hold an address, so each thread builds its own copy.
  Place object = allocate(type);
  constants[key] = object.address;
  forEachScalar(ast, {value, type, 0}, [&](const Leaf &leaf) {
    Place part = partAt(object, static_cast<int64_t>(leaf.offset / 8), leaf.type);
    part.bitField = leaf.bitField;
    store(emitConstant(leaf.value, leaf.type), part);
  });
  return object;
}

Place FunctionEmitter::emitString(const StringLiteral *literal) {
  if (sizeOf(literal->getType()) > kMaxTableBytes)
    return constantObject(literal, {}, literal->getType());
  Value &address = constants[literal];
  if (!address) {
    // The array may be longer than the text, when the literal initialises one.
    SmallVector<int8_t> bytes(literal->getBytes().begin(), literal->getBytes().end());
    bytes.resize(sizeOf(literal->getType()));
    mlir::OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(&function.getEntry());
    address = builder.table(bytes, literal->getCharByteWidth());
  }
  return {address, literal->getType()};
}

/// Whether nothing can change an object of `type` once it is initialised.
static bool isImmutable(const ASTContext &ast, QualType type) {
  const CXXRecordDecl *record = ast.getBaseElementType(type)->getAsCXXRecordDecl();
  if (record && !record->hasDefinition())
    return false;
  if (record && record->isEmpty())
    return true;
  return type->isReferenceType() ||
         (type.isConstant(ast) && !(record && record->hasMutableFields()));
}

const APValue *FunctionEmitter::constantValueOf(const VarDecl *variable) {
  QualType type = variable->getType();
  if (!variable->hasInit() || !type.isConstant(ast) || type->isReferenceType() ||
      type.isDestructedType() || type->isVariablyModifiedType() || !isImmutable(ast, type) ||
      isa<DecompositionDecl>(variable))
    return nullptr;
  bool isWorthTrying =
      variable->hasConstantInitialization() || (type->isArrayType() && !hasPointers(type));
  if (!variable->isConstexpr() &&
      (!isWorthTrying || variable->getInit()->HasSideEffects(ast, false)))
    return nullptr;
  return variable->evaluateValue();
}

Place FunctionEmitter::emitComputedGlobal(const VarDecl *variable) {
  QualType type = variable->getType();
  if (type->isReferenceType() || sizeOf(type) > kMaxComputedBytes ||
      !globalsInProgress.insert(variable).second)
    return {refuse("a kernel cannot use '" + module.nameOf(variable) +
                   "', whose value is not known at compile time; make it constexpr"),
            type.getNonReferenceType()};
  Place object;
  {
    mlir::OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(&function.getEntry());
    object = allocate(type, variable->getName());
  }
  // A static's initialiser must not depend on which thread or call gets to it first.
  llvm::SaveAndRestore noLocals(places, decltype(places)());
  llvm::SaveAndRestore noCaptures(captures, decltype(captures)());
  llvm::SaveAndRestore noObject(thisPointer, {});
  fullExpression([&] { initialize(object, variable->getInit()); });
  globalsInProgress.erase(variable);
  return object;
}

Place FunctionEmitter::emitGlobal(const VarDecl *variable) {
  auto refuseVariable = [&](StringRef reason) {
    return Place{refuse("a kernel cannot use '" + module.nameOf(variable) + "', " + reason),
                 variable->getType().getNonReferenceType()};
  };
  const VarDecl *definition = nullptr;
  bool hasValue = variable->getAnyInitializer(definition) && !isa<ParmVarDecl>(variable);
  if (variable->hasLocalStorage() && !(hasValue && variable->isUsableInConstantExpressions(ast)))
    return refuseVariable("which is a local variable, to initialise a static one");
  if (!isImmutable(ast, variable->getType()))
    return refuseVariable(
        "which is a mutable global or static variable; make it const, or pass it as a parameter");
  if (!hasValue)
    return refuseVariable("whose value is not in this file");
  const APValue *value = definition->evaluateValue();
  if (!value)
    return emitComputedGlobal(definition);
  QualType type = definition->getType();
  if (type->isReferenceType())
    return {emitConstantAddress(*value, type), type->getPointeeType()};
  Place object = constantObject(definition, *value, type);
  // Source output calls the table by this name.
  if (object.address && !isa<mlir::NameLoc>(object.address.getLoc()))
    object.address.setLoc(
        mlir::NameLoc::get(builder.getStringAttr(definition->getName()), object.address.getLoc()));
  return object;
}

} // namespace dcc
