// The layout of C++ types, and reading, writing and copying places.
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using mlir::Value;

namespace dcc {

/// An array with more scalars than this is handled in a loop.
static constexpr int64_t kMaxUnrolledLeaves = 16;

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

mlir::Type FunctionEmitter::scalarType(QualType type) {
  if (type->isFunctionPointerType() || type->isFunctionReferenceType() || type->isFunctionType() ||
      type->isMemberDataPointerType())
    return builder.getI64Type();
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType())
    return builder.getPointerType();
  if (type->hasBooleanRepresentation() && !type->isVectorType())
    return builder.getI1Type();
  if (type->isIntegralOrEnumerationType() && !type->isBitIntType() && ast.getTypeSize(type) <= 64)
    return builder.getIntegerType(ast.getTypeSize(type));
  if (type->isEventT())
    return builder.getI64Type();
  if (type->isImageType() || type->isSamplerT())
    refuseImage("a kernel cannot use images or samplers, such as " +
                module.quote(type.getUnqualifiedType()));
  if (type->isFloat16Type() || (module.isOpenCl && type->isHalfType()))
    return builder.getF16Type();
  if (type->isSpecificBuiltinType(BuiltinType::Float))
    return builder.getF32Type();
  if (!type->isSpecificBuiltinType(BuiltinType::Double))
    refuse("a kernel cannot use the type " + module.quote(type.getUnqualifiedType()));
  return type->isFloatingType() ? mlir::Type(builder.getF64Type()) : builder.getI64Type();
}

mlir::Type FunctionEmitter::valueType(const Expr *expr) {
  if (expr->isGLValue())
    return expr->getType()->isFunctionType() ? builder.getI64Type() : builder.getPointerType();
  return returnedType(expr->getType());
}

int64_t FunctionEmitter::sizeOf(QualType type) {
  if (type->isVariableArrayType())
    refuse("a kernel cannot use an array whose length is not a constant");
  else if (type->isIncompleteType() || type->isFunctionType())
    refuse("the size of " + module.quote(type) + " is not known");
  else if (int64_t size = ast.getTypeSizeInChars(type).getQuantity(); size <= INT32_MAX)
    return size;
  else
    refuse("an object in a kernel is under 2 GiB, but " + module.quote(type) + " is not");
  return 1;
}

int64_t FunctionEmitter::alignmentOf(const Place &place) {
  if (place.type->isIncompleteType() && !place.type->isIncompleteArrayType())
    return 1;
  return std::min(place.alignmentLimit, ast.getTypeAlignInChars(place.type).getQuantity());
}

QualType FunctionEmitter::elementType(QualType array) {
  const auto *vector = array->getAs<ExtVectorType>();
  return vector ? vector->getElementType() : ast.getAsArrayType(array)->getElementType();
}

QualType FunctionEmitter::pieceType(int64_t bytes) {
  return ast.getIntTypeForBitwidth(8 * llvm::MinAlign(bytes, 8), /*Signed=*/false);
}

QualType FunctionEmitter::arrayType(QualType element, int64_t count) {
  return ast.getConstantArrayType(element, llvm::APInt(64, count), nullptr,
                                  ArraySizeModifier::Normal, 0);
}

/// The sum of `weigh` over the scalars in `type`, and over its records. It gets the member too.
static int64_t sumOverParts(const ASTContext &ast, QualType type, const FieldDecl *member,
                            llvm::function_ref<bool(QualType, const FieldDecl *)> weigh) {
  if (const ConstantArrayType *array = ast.getAsConstantArrayType(type))
    return array->getSExtSize() * sumOverParts(ast, array->getElementType(), nullptr, weigh);
  int64_t sum = weigh(type, member);
  if (const RecordDecl *record = type->getAsRecordDecl(); record && record->getDefinition()) {
    for (const CXXBaseSpecifier &base : getBases(record))
      sum += sumOverParts(ast, base.getType(), nullptr, weigh);
    for (const FieldDecl *field : record->fields())
      sum += sumOverParts(ast, field->getType(), field, weigh);
  }
  return sum;
}

static int64_t countLeaves(const ASTContext &ast, QualType type) {
  return sumOverParts(ast, type, nullptr,
                      [](QualType part, const FieldDecl *) { return !part->isRecordType(); });
}

bool FunctionEmitter::hasPointers(QualType type) {
  return sumOverParts(ast, type, nullptr, [&](QualType part, const FieldDecl *member) {
    return part->isPointerOrReferenceType() && !part->getPointeeType()->isFunctionType() &&
           !module.isHostPointer(member);
  });
}

/// Whether `type` has a word that is written in part and read whole.
static bool hasSharedWords(const ASTContext &ast, QualType type) {
  return sumOverParts(ast, type, nullptr, [](QualType part, const FieldDecl *member) {
    return part->isUnionType() || (member && member->isBitField());
  });
}

/// The type as which a union is copied; null if it holds nothing.
QualType FunctionEmitter::unionStorage(QualType type) {
  SmallVector<QualType> members;
  for (const FieldDecl *field : type->getAsRecordDecl()->fields())
    if (countLeaves(ast, field->getType()) != 0)
      members.push_back(field->getType());
  if (members.size() <= 1)
    return members.empty() ? QualType() : members.front();
  if (llvm::all_of(members, [](QualType member) { return member->isObjectPointerType(); }))
    return members.front();
  if (hasPointers(type))
    refuse("a kernel cannot use a union of a pointer and other members");
  QualType piece = pieceType(alignmentOf({{}, type}));
  return arrayType(piece, sizeOf(type) / sizeOf(piece));
}

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

Place FunctionEmitter::allocate(QualType type, StringRef variable) {
  Place place{{}, type};
  // The library's own names would mean nothing to the kernel's author.
  if (ast.getSourceManager().isInSystemHeader(function.decl->getLocation()))
    variable = {};
  place.address = builder.local(sizeOf(type), alignmentOf(place), variable);
  // Unwritten bits must not spoil the written bits of their word.
  if (!failed && hasSharedWords(ast, type))
    zero(place);
  return place;
}

Place FunctionEmitter::partAt(const Place &whole, int64_t offset, QualType type) {
  bool isVolatile = whole.type.isVolatileQualified() && !type->isReferenceType();
  Place part{builder.offset(whole.address, offset), isVolatile ? type.withVolatile() : type};
  auto alignment = static_cast<int64_t>(llvm::MinAlign(alignmentOf(whole), offset));
  if (alignment < alignmentOf(part))
    part.alignmentLimit = alignment;
  return part;
}

Place FunctionEmitter::fieldOf(const Place &record, const FieldDecl *field) {
  auto offset = static_cast<int64_t>(ast.getFieldOffset(field) / 8);
  if (module.isHostPointer(field))
    refuse("a kernel cannot use '" + module.nameOf(field) +
           "', a pointer that is stored in a buffer; store an index in its place");
  Place part = partAt(record, offset, field->getType());
  part.bitField = field->isBitField() ? field : nullptr;
  return part;
}

Place FunctionEmitter::fieldOf(const Place &record, unsigned index) {
  return fieldOf(record, *std::next(record.type->getAsRecordDecl()->field_begin(), index));
}

Place FunctionEmitter::baseOf(const Place &record, const CXXBaseSpecifier &base) {
  if (base.isVirtual())
    return {refuse("a kernel cannot use a virtual base class"), base.getType()};
  const ASTRecordLayout &layout = ast.getASTRecordLayout(record.type->getAsRecordDecl());
  CharUnits offset = layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl());
  return partAt(record, offset.getQuantity(), base.getType());
}

Place FunctionEmitter::elementOf(const Place &first, Value index) {
  return {builder.element(first.address, index, sizeOf(first.type)), first.type,
          first.alignmentLimit};
}

Place FunctionEmitter::elementOf(const Place &array, int64_t index) {
  QualType type = elementType(array.type);
  return partAt(array, index * sizeOf(type), type);
}

Place FunctionEmitter::referent(const Place &place) {
  return place.type->isReferenceType() ? Place{load(place), place.type->getPointeeType()} : place;
}

Value FunctionEmitter::addressOf(const Place &place) {
  if (place.bitField)
    return refuse("a kernel cannot choose between bit-fields to write to");
  if (place.alignmentLimit != Place::kMaxAlignment)
    return refuse("a kernel cannot refer to a misaligned member of a packed struct; copy it first");
  return place.address;
}

//===----------------------------------------------------------------------===//
// Scalars
//===----------------------------------------------------------------------===//

/// CUDA programmers write `volatile` to see what other threads store, so it is a relaxed atomic.
static bool isVolatileNumber(const Place &place) {
  return place.type.isVolatileQualified() && place.type->isArithmeticType();
}

Value FunctionEmitter::load(const Place &place) {
  mlir::Type type = scalarType(place.type);
  if (failed)
    return builder.poison(type);
  if (place.bitField)
    return loadBitField(place);
  int64_t size = sizeOf(place.type), alignment = alignmentOf(place);
  if (alignment >= size)
    return isVolatileNumber(place) ? builder.loadRelaxed(type, place.address)
                                   : builder.load(type, place.address);
  if (!type.isIntOrFloat())
    return refuse("a kernel cannot use a misaligned pointer in a packed struct");
  mlir::Type bits = builder.getIntegerType(8 * size);
  return builder.bitcast(builder.loadPieces(bits, place.address, size, alignment), type);
}

void FunctionEmitter::store(Value value, const Place &place) {
  if (failed)
    return;
  if (place.bitField)
    return storeBitField(value, place);
  int64_t size = sizeOf(place.type), alignment = alignmentOf(place);
  if (alignment >= size && isVolatileNumber(place))
    builder.storeRelaxed(value, place.address);
  else if (alignment >= size)
    builder.store(value, place.address);
  else if (!value.getType().isIntOrFloat())
    refuse("a kernel cannot use a misaligned pointer in a packed struct");
  else
    builder.storePieces(builder.bitcast(value, builder.getIntegerType(8 * size)), place.address,
                        size, alignment);
}

void FunctionEmitter::storeSpan(const Place &span, Value data, Value size) {
  store(data, fieldOf(span, 0U));
  store(size, fieldOf(span, 1U));
}

namespace {

/// A bit-field is accessed by bytes, so that no other member is touched.
struct BitRange {
  BitRange(const ASTContext &ast, const FieldDecl *field)
      : first(static_cast<int64_t>(ast.getFieldOffset(field) % 8)),
        width(std::min<int64_t>(field->getBitWidthValue(), ast.getIntWidth(field->getType()))),
        bytes((first + width + 7) / 8), wordBits(bytes <= 4 ? 32 : 64) {}

  int64_t first, width, bytes, wordBits;
};

} // namespace

Value FunctionEmitter::loadBitField(const Place &place) {
  BitRange bits(ast, place.bitField);
  if (bits.bytes > 8)
    return refuse("a kernel cannot use a bit-field that spans 9 bytes", scalarType(place.type));
  Value word =
      builder.loadPieces(builder.getIntegerType(bits.wordBits), place.address, bits.bytes, 1);
  word = builder.arithmetic(Arithmetic::Shl, word, bits.wordBits - bits.first - bits.width);
  word = builder.arithmetic(Arithmetic::Shr, word, bits.wordBits - bits.width, signOf(place.type));
  return builder.convert(word, scalarType(place.type), signOf(place.type));
}

void FunctionEmitter::storeBitField(Value value, const Place &place) {
  BitRange bits(ast, place.bitField);
  if (bits.bytes > 8) {
    refuse("a kernel cannot use a bit-field that spans 9 bytes");
    return;
  }
  mlir::Type type = builder.getIntegerType(bits.wordBits);
  auto mask = static_cast<int64_t>(llvm::maskTrailingOnes<uint64_t>(bits.width) << bits.first);
  Value others = builder.arithmetic(Arithmetic::And,
                                    builder.loadPieces(type, place.address, bits.bytes, 1), ~mask);
  Value moved = builder.arithmetic(Arithmetic::Shl, builder.convert(value, type), bits.first);
  Value word =
      builder.arithmetic(Arithmetic::Or, others, builder.arithmetic(Arithmetic::And, moved, mask));
  builder.storePieces(word, place.address, bits.bytes, 1);
}

//===----------------------------------------------------------------------===//
// Aggregates
//===----------------------------------------------------------------------===//

void FunctionEmitter::forEachElement(Places arrays, int64_t first,
                                     llvm::function_ref<void(Places)> visit) {
  const ConstantArrayType *array = ast.getAsConstantArrayType(arrays.front().type);
  int64_t count = array ? array->getSExtSize() - first : 0;
  auto elementsAt = [&](int64_t index) {
    return llvm::map_to_vector(arrays, [&](const Place &whole) { return elementOf(whole, index); });
  };
  if (count <= 0)
    return;
  if (count * std::max<int64_t>(1, countLeaves(ast, array->getElementType())) <=
      kMaxUnrolledLeaves) {
    for (int64_t index = first; index < first + count; ++index)
      visit(elementsAt(index));
    return;
  }
  auto starts = elementsAt(first);
  builder.repeat(builder.constant(builder.getI32Type(), count), [&](Value index) {
    visit(llvm::map_to_vector(starts, [&](const Place &start) { return elementOf(start, index); }));
  });
}

void FunctionEmitter::forEachRecordLeaf(Places objects, llvm::function_ref<void(Places)> visit) {
  auto visitPart = [&](llvm::function_ref<Place(const Place &)> partOf) {
    forEachLeaf(llvm::map_to_vector(objects, partOf), visit);
  };
  const RecordDecl *record = objects.front().type->getAsRecordDecl();
  if (record->isUnion()) {
    if (QualType storage = unionStorage(objects.front().type); !storage.isNull())
      visitPart([&](const Place &object) { return partAt(object, 0, storage); });
    return;
  }
  for (const CXXBaseSpecifier &base : getBases(record))
    visitPart([&](const Place &object) { return baseOf(object, base); });
  int64_t nextByte = 0;
  for (const FieldDecl *field : record->fields()) {
    if (module.isHostPointer(field)) {
      QualType words = arrayType(ast.UnsignedLongTy, sizeOf(field->getType()) / 8);
      auto start = static_cast<int64_t>(ast.getFieldOffset(field) / 8);
      visitPart([&](const Place &object) { return partAt(object, start, words); });
    } else if (!field->isBitField()) {
      visitPart([&](const Place &object) { return fieldOf(object, field); });
    } else if (!field->isUnnamedBitField()) {
      auto start = static_cast<int64_t>(ast.getFieldOffset(field) / 8);
      int64_t end = start + BitRange(ast, field).bytes;
      for (nextByte = std::max(nextByte, start); nextByte < end; ++nextByte)
        visitPart(
            [&](const Place &object) { return partAt(object, nextByte, ast.UnsignedCharTy); });
    }
  }
}

void FunctionEmitter::forEachLeaf(Places objects, llvm::function_ref<void(Places)> visit) {
  QualType type = objects.front().type;
  if (failed)
    return;
  if (type->isArrayType()) {
    forEachElement(objects, 0, [&](Places elements) { forEachLeaf(elements, visit); });
  } else if (type->isRecordType()) {
    forEachRecordLeaf(objects, visit);
  } else if (const auto *vector = type->getAs<ExtVectorType>(); vector && module.isOpenCl) {
    for (int64_t lane = 0; lane < vector->getNumElements(); ++lane)
      visit(llvm::map_to_vector(objects,
                                [&](const Place &object) { return elementOf(object, lane); }));
  } else if (type->isAnyComplexType()) {
    for (bool imaginary : {false, true})
      visit(llvm::map_to_vector(
          objects, [&](const Place &object) { return partOfComplex(object, imaginary); }));
  } else {
    visit(objects);
  }
}

void FunctionEmitter::copy(const Place &to, const Place &from) {
  Place source = from;
  source.type = to.type;
  forEachLeaf({to, source}, [&](Places leaves) { store(load(leaves[1]), leaves[0]); });
}

void FunctionEmitter::zero(const Place &place) {
  forEachLeaf(place, [&](Places leaves) {
    mlir::Type type = scalarType(leaves[0].type);
    bool nullIsMinusOne = leaves[0].type->isMemberDataPointerType();
    store(nullIsMinusOne ? builder.constant(type, -1) : builder.zero(type), leaves[0]);
  });
}

} // namespace dcc
