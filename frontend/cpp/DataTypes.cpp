#include "frontend/cpp/DataTypes.h"
#include "dialects/dotcompute/Types.h"
#include "frontend/cpp/Definitions.h"
#include "mlir/IR/Builders.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dcc {

const TemplateArgumentList *argumentsIfInstanceOf(QualType type, StringRef name) {
  const auto *instance =
      dyn_cast_if_present<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!instance || !name.ends_with(instance->getName()) ||
      instance->getSpecializedTemplate()->getQualifiedNameAsString() != name)
    return nullptr;
  return &instance->getTemplateArgs();
}

QualType getSpanElement(QualType type) {
  const TemplateArgumentList *span = argumentsIfInstanceOf(type, "dc::span");
  return span ? span->get(0).getAsType() : QualType();
}

namespace {

using source::Defect;

class Converter {
public:
  Converter(const ModuleEmitter &module, TypeDefect *defect)
      : module(module), ast(module.ast), builder(&module.context), defect(defect) {}

  mlir::Type convertParameter(QualType type) {
    if (module.takesPointers() && type->isPointerType()) {
      QualType pointee = type->getPointeeType();
      mlir::Type span = convertSpan(
          pointee->isVoidType() ? ast.getQualifiedType(ast.UnsignedCharTy, pointee.getQualifiers())
                                : pointee);
      return span && pointee.getAddressSpace() == LangAS::opencl_local ? builder.getI32Type()
                                                                       : span;
    }
    llvm::SaveAndRestore beside(passesPointers, module.takesPointers());
    QualType element = module.takesPointers() ? QualType() : getSpanElement(type);
    return element.isNull() ? convert(type) : convertSpan(element);
  }

  mlir::Type convertSpan(QualType element) {
    llvm::SaveAndRestore beside(passesPointers, false);
    mlir::Type converted = convert(element);
    return converted ? builder.getType<SpanType>(converted, element.isConstant(ast)) : mlir::Type();
  }

private:
  mlir::Type refuse(QualType type, Defect reason) const {
    if (defect)
      *defect = {reason, type, members};
    return {};
  }

  mlir::Type convert(QualType type) {
    if (type->isPointerOrReferenceType())
      return refuse(type, type->isPointerType() ? Defect::Pointer : Defect::Reference);
    if (type->isIncompleteType() || type->isFunctionType() || type->isVariablyModifiedType())
      return refuse(type, Defect::Incomplete);
    if (int64_t size = ast.getTypeSizeInChars(type).getQuantity(); size == 0 || size > INT32_MAX)
      return refuse(type, Defect::Size);
    if (const ConstantArrayType *array = ast.getAsConstantArrayType(type))
      return convertArray(array->getElementType(), array->getSExtSize());
    if (const auto *complex = type->getAs<ComplexType>())
      return convertArray(complex->getElementType(), 2);
    // A vector of three has the size of one of four.
    if (const auto *vector = type->getAs<ExtVectorType>(); vector && module.isOpenCl)
      return convertVector(vector->getElementType(),
                           static_cast<int64_t>(llvm::PowerOf2Ceil(vector->getNumElements())));
    return type->isRecordType() ? convertRecord(type) : convertScalar(type);
  }

  mlir::Type convertScalar(QualType type) {
    if (type->isIntegralOrEnumerationType() && !type->isBitIntType() &&
        ast.getTypeSize(type) <= 64) {
      if (type->hasBooleanRepresentation())
        return builder.getI1Type();
      return type->isSignedIntegerOrEnumerationType()
                 ? builder.getIntegerType(ast.getTypeSize(type))
                 : builder.getIntegerType(ast.getTypeSize(type), false);
    }
    if (type->isFloat16Type() || (module.isOpenCl && type->isHalfType()))
      return builder.getF16Type();
    if (type->isSpecificBuiltinType(BuiltinType::Float))
      return builder.getF32Type();
    if (type->isSpecificBuiltinType(BuiltinType::Double))
      return builder.getF64Type();
    return refuse(type, Defect::Foreign);
  }

  mlir::Type convertVector(QualType element, int64_t count) {
    mlir::Type scalar = convertScalar(element);
    return scalar && count >= 2 && count <= 4 ? mlir::VectorType::get(count, scalar)
                                              : convertArray(element, count);
  }

  mlir::Type convertArray(QualType element, int64_t count) {
    llvm::SaveAndRestore beside(passesPointers, false);
    mlir::Type converted = convert(element);
    return converted ? builder.getType<dcc::ArrayType>(count, converted) : mlir::Type();
  }

  mlir::Type convertRecord(QualType type) {
    const RecordDecl *record = type->getAsRecordDecl();
    if (hasMark(record, "cuda::vector"))
      return convertVector(record->field_begin()->getType(), record->getNumFields());
    if (const TemplateArgumentList *vec = argumentsIfInstanceOf(type, "dc::vec"))
      return mlir::VectorType::get(vec->get(1).getAsIntegral().getExtValue(),
                                   convertScalar(vec->get(0).getAsType()));
    if (argumentsIfInstanceOf(type, "dc::span"))
      return refuse(type, Defect::NestedSpan);
    if (const TemplateArgumentList *array = argumentsIfInstanceOf(type, "std::array");
        array && !array->get(1).getAsIntegral().isZero())
      return convertArray(array->get(0).getAsType(), array->get(1).getAsIntegral().getExtValue());
    // std::pair has its own assignment, but what matters is that its bytes make a copy.
    if (const auto *object = dyn_cast<CXXRecordDecl>(record);
        object && ((!object->canPassInRegisters() && !module.isCuda) || object->isDynamicClass() ||
                   object->getNumVBases() != 0))
      return refuse(type, Defect::NotCopyable);
    SmallVector<FieldAttr> fields;
    if (!addFields(record, 0, fields))
      return {};
    const ASTRecordLayout &layout = ast.getASTRecordLayout(record);
    const NamedDecl *named = record->getTypedefNameForAnonDecl();
    named = named ? named : record;
    return builder.getType<StructType>(
        builder.getStringAttr(named->getIdentifier() ? module.nameOf(named) : ""),
        layout.getSize().getQuantity(), layout.getAlignment().getQuantity(), fields);
  }

  /// Bases and anonymous members are flattened. A union shows its first member; bit-fields, none.
  bool addFields(const RecordDecl *record, int64_t start, SmallVectorImpl<FieldAttr> &fields) {
    const ASTRecordLayout &layout = ast.getASTRecordLayout(record);
    for (const CXXBaseSpecifier &specifier : getBases(record)) {
      const CXXRecordDecl *base = specifier.getType()->getAsCXXRecordDecl();
      if (!addFields(base, start + layout.getBaseClassOffset(base).getQuantity(), fields))
        return false;
    }
    SmallVector<FieldAttr> hidden;
    for (const FieldDecl *field : record->fields()) {
      bool isShown = !record->isUnion() || field->getFieldIndex() == 0;
      int64_t offset = start + static_cast<int64_t>(ast.getFieldOffset(field) / 8);
      if (!field->isBitField() && !field->isZeroSize(ast) &&
          !addField(field, offset, isShown ? fields : hidden))
        return false;
    }
    return true;
  }

  bool addField(const FieldDecl *field, int64_t offset, SmallVectorImpl<FieldAttr> &fields) {
    if (field->isAnonymousStructOrUnion())
      return addFields(field->getType()->getAsRecordDecl(), offset, fields);
    members.push_back(field);
    QualType held = field->getType();
    if (module.isHostPointer(field))
      held =
          ast.getConstantArrayType(ast.UnsignedLongTy, llvm::APInt(64, ast.getTypeSize(held) / 64),
                                   nullptr, ArraySizeModifier::Normal, 0);
    bool isBeside = passesPointers && held->isPointerType() && !field->getParent()->isUnion();
    mlir::Type type = isBeside ? convertParameter(held) : convert(held);
    members.pop_back();
    if (auto words = dyn_cast_if_present<dcc::ArrayType>(type);
        words && field->getType()->isPointerType())
      type = words.getElement();
    if (type && !isBeside)
      fields.push_back(
          builder.getAttr<FieldAttr>(builder.getStringAttr(field->getName()), type, offset));
    return type != nullptr;
  }

  const ModuleEmitter &module;
  const ASTContext &ast;
  mlir::Builder builder;
  TypeDefect *defect;
  /// Whether a member that is a pointer becomes a parameter of its own.
  bool passesPointers = false;
  /// The path from the parameter to the type being converted.
  SmallVector<const FieldDecl *> members;
};

} // namespace

mlir::Type convertParameterType(const ModuleEmitter &module, QualType type, TypeDefect *defect) {
  return Converter(module, defect).convertParameter(type);
}

mlir::Type convertMessageType(const ModuleEmitter &module, QualType type, TypeDefect *defect) {
  return Converter(module, defect).convertSpan(module.ast.getUnqualifiedArrayType(type));
}

} // namespace dcc
