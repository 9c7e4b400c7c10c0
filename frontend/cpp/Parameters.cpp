// The parameters of a kernel that takes pointers, as one of OpenCL C or CUDA C does.
#include "dialects/dotcompute/Ops.h"
#include "frontend/common/Kernels.h"
#include "frontend/cpp/DataTypes.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/FunctionEmitter.h"

using namespace clang;
using mlir::Value;

namespace dcc {

/// Each `__local` argument starts at a multiple of this, as the runtime expects.
static constexpr int64_t kLocalAlignment = 16;

void ModuleEmitter::findHostPointers(QualType type, bool isInBuffer) {
  if (type->isPointerType() && !isInBuffer)
    return findHostPointers(type->getPointeeType(), /*isInBuffer=*/true);
  const RecordDecl *record = ast.getBaseElementType(type)->getAsRecordDecl();
  if (!record || !record->getDefinition())
    return;
  isInBuffer |= type->isArrayType() || record->isUnion();
  for (const CXXBaseSpecifier &base : getBases(record))
    findHostPointers(base.getType(), isInBuffer);
  for (const FieldDecl *field : record->fields()) {
    QualType held = field->getType();
    if (ast.getBaseElementType(held)->isPointerType() && (isInBuffer || held->isArrayType()))
      hostPointers.insert(field);
    else
      findHostPointers(held, isInBuffer);
  }
}

static mlir::BlockArgument addParameter(KernelOp kernel, mlir::Type type, std::string name,
                                        mlir::Location location) {
  unsigned count = kernel.getNumArguments();
  while (llvm::any_of(llvm::seq(count),
                      [&](unsigned at) { return kernel.getParameterName(at) == name; }))
    name += '_';
  KernelParameter parameter(location, type, name);
  // Any type is one that a kernel's function type can have.
  (void)kernel.insertArgument(count, parameter.type, parameter.attributes, location);
  return kernel.getArgument(count);
}

/// The address of a `__local` argument, whose parameter is its length.
static Value placeLocalArray(CodeBuilder &builder, Function &kernel, mlir::BlockArgument length,
                             int64_t elementBytes) {
  cast<KernelOp>(kernel.op).setArgAttr(length.getArgNumber(), KernelOp::kLocalElementBytesAttr,
                                       builder.getI64IntegerAttr(elementBytes));
  Value address = kernel.nextLocalArray;
  if (!address)
    address = DynamicSharedOp::create(builder).getAddress();
  Value bytes = builder.arithmetic(Arithmetic::Mul, length, elementBytes);
  Value units = builder.arithmetic(Arithmetic::Div,
                                   builder.arithmetic(Arithmetic::Add, bytes, kLocalAlignment - 1),
                                   kLocalAlignment);
  kernel.nextLocalArray = builder.element(address, units, kLocalAlignment);
  return address;
}

/// Adds what the host passes for `type` to the kernel, and returns it as a call would pass it.
Value ModuleEmitter::passParameter(FunctionEmitter &emitter, const VarDecl *decl, QualType type,
                                   StringRef name) {
  CodeBuilder &builder = emitter.getBuilder();
  Function &kernel = emitter.function;
  auto add = [&] {
    return addParameter(cast<KernelOp>(kernel.op), convertParameterType(*this, type), name.str(),
                        locate(decl->getLocation()));
  };
  if (type->isPointerType()) {
    QualType pointee = type->getPointeeType();
    if (pointee.getAddressSpace() != LangAS::opencl_local)
      return DataOp::create(builder, add());
    return placeLocalArray(builder, kernel, add(),
                           pointee->isVoidType() ? 1 : emitter.sizeOf(pointee));
  }
  if (!isAggregate(type))
    return add();
  if (const CXXRecordDecl *record = type->getAsCXXRecordDecl(); record && record->isEmpty())
    return emitter.allocate(type).address;
  if (!emitter.hasPointers(type) || !type->isRecordType()) {
    Value address = AddressOp::create(builder, add());
    aggregateParameters.push_back({&kernel, decl, address});
    return address;
  }
  // A struct of nothing but pointers needs no parameter of its own.
  Place own = emitter.allocate(type, name);
  Value given;
  passMembers(emitter, decl, own, name.str(), [&](const Place &part) {
    if (!given)
      given = AddressOp::create(builder, add());
    Place source = part;
    source.address = builder.element(given, builder.distance(part.address, own.address), 1);
    return source;
  });
  return own.address;
}

/// Fills `own` from the same part of the struct that was passed, and from a span for each pointer.
void ModuleEmitter::passMembers(FunctionEmitter &emitter, const VarDecl *decl, const Place &own,
                                const std::string &name,
                                llvm::function_ref<Place(const Place &)> getGiven) {
  if (own.type->isPointerType())
    return emitter.store(passParameter(emitter, decl, own.type, name), own);
  if (!own.type->isRecordType() || !emitter.hasPointers(own.type))
    return emitter.copy(own, getGiven(own));
  const RecordDecl *record = own.type->getAsRecordDecl();
  for (const CXXBaseSpecifier &base : getBases(record))
    passMembers(emitter, decl, emitter.baseOf(own, base), name, getGiven);
  for (const FieldDecl *field : record->fields())
    if (!isHostPointer(field) && !field->isUnnamedBitField())
      passMembers(emitter, decl, emitter.fieldOf(own, field),
                  field->getName().empty() ? name : name + "_" + field->getName().str(), getGiven);
}

} // namespace dcc
