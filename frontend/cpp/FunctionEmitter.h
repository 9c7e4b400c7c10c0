// Emits the body of one function. Each group of members below has its own source file.
//
// The code is like Clang's at -O0. Variables and aggregates live in `dotcompute.local`s; scalars
// are SSA values. A function takes the address of its aggregate result, then `this`, then its
// parameters, with aggregates by address.
#pragma once

#include "frontend/common/ControlFlow.h"
#include "frontend/cpp/ModuleEmitter.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace dcc {

struct Conversion;

/// An object in memory: what a glvalue names.
struct Place {
  static constexpr int64_t kMaxAlignment = 4096;

  mlir::Value address;
  clang::QualType type;
  /// Lower only inside a packed struct, where an object may be less aligned than its type.
  int64_t alignmentLimit = kMaxAlignment;
  /// For a bit-field, `address` is that of the byte with its first bit.
  const clang::FieldDecl *bitField = nullptr;
};

/// Whether values of `type` live in memory only.
inline bool isAggregate(clang::QualType type) {
  return type->isRecordType() || type->isArrayType() || type->isAnyComplexType() ||
         type->isExtVectorType();
}

inline Sign signOf(clang::QualType type) {
  return type->isSignedIntegerOrEnumerationType() ? Sign::Signed : Sign::Unsigned;
}

/// `kind` is a comparison, but not `<=>`.
Relation getRelation(clang::BinaryOperatorKind kind);

/// After an error, every `emit` member does little and returns a value that only has to exist.
class FunctionEmitter {
public:
  using Value = mlir::Value;
  using Expr = clang::Expr;
  using QualType = clang::QualType;

  FunctionEmitter(ModuleEmitter &module, Function &function);

  //===--- Functions.cpp: entry, exit, errors, and the lifetime of objects ---===//

  /// Emits the body, given each parameter as a call would pass it.
  void emitBody(mlir::ValueRange arguments);
  CodeBuilder &getBuilder() { return builder; }

  //===--- Rings.cpp ---===//

  /// In place of the body, a loop that calls the function for each message. The first argument is
  /// the incoming queue's slots, and `outgoing` is null if there is no reply.
  void emitMessageHandler(llvm::ArrayRef<Value> arguments, Value outgoing);

  //===--- Memory.cpp: layout, and access to places ---===//

  /// Fills a `dc::span` object.
  void storeSpan(const Place &span, Value data, Value size);
  /// A new local, at the insertion point.
  Place allocate(QualType type, llvm::StringRef variable = {});
  void copy(const Place &to, const Place &from);

private:
  friend class ModuleEmitter;
  friend class OpenClCall;
  friend class VectorEmitter;

  /// While it lives, ops and errors get the location of one AST node.
  class At {
  public:
    At(FunctionEmitter &emitter, clang::SourceLocation location);
    At(const At &) = delete;
    ~At();

  private:
    FunctionEmitter &emitter;
    clang::SourceLocation outer;
    mlir::Location outerLoc;
  };

  /// The temporaries of a full-expression live in `block`, and `cleanups` destroy them.
  struct FullExpression {
    mlir::Block *block;
    llvm::SmallVector<std::function<void()>> cleanups;
  };

  struct Complex {
    Value real, imaginary;
  };

  using Statements = llvm::ArrayRef<const clang::Stmt *>;
  using Places = llvm::ArrayRef<Place>;

  //===--- Functions.cpp ---===//

  /// Reports the function's first error. Returns a stand-in of `type`, or a pointer.
  Value refuse(const llvm::Twine &message, mlir::Type type = {});
  Value refuseNode(const clang::Stmt *node, mlir::Type type = {});
  /// The same for images and textures, which cost only the kernels that use them.
  Value refuseImage(const llvm::Twine &message, mlir::Type type = {});
  void checkRegionDepth();
  void bindParameters(mlir::ValueRange arguments);
  void emitInitializers(const clang::CXXConstructorDecl *constructor);
  void destroySubobjects(const clang::CXXDestructorDecl *destructor);
  void forwardToLambda(const clang::CXXMethodDecl *invoker);
  void destroy(const Place &object);
  void fullExpression(llvm::function_ref<void()> body);
  Value fullCondition(const Expr *condition);
  /// Runs `body` with the insertion point in the full-expression's own block.
  void outsideConditionals(llvm::function_ref<void()> body);
  Place allocateTemporary(QualType type);
  /// Evaluates a prvalue into a temporary, which lasts for the full-expression or the scope.
  Place emitTemporary(const Expr *expr, bool isExtended = false);

  //===--- Memory.cpp ---===//

  /// The type in registers. A function pointer or a member pointer is an i64.
  mlir::Type scalarType(QualType type);
  /// What `emit` returns for `expr`; null if nothing.
  mlir::Type valueType(const Expr *expr);
  int64_t sizeOf(QualType type);
  int64_t alignmentOf(const Place &place);
  Place partAt(const Place &whole, int64_t offset, QualType type);
  Place fieldOf(const Place &record, const clang::FieldDecl *field);
  Place fieldOf(const Place &record, unsigned index);
  Place baseOf(const Place &record, const clang::CXXBaseSpecifier &base);
  Place elementOf(const Place &first, Value index);
  Place elementOf(const Place &array, int64_t index);
  QualType elementType(QualType array);
  /// The object that `place` refers to, if it holds a reference; else `place`.
  Place referent(const Place &place);
  /// The address, for a pointer or a reference to keep.
  Value addressOf(const Place &place);
  Value load(const Place &place);
  void store(Value value, const Place &place);
  Value loadBitField(const Place &place);
  void storeBitField(Value value, const Place &place);
  void zero(const Place &place);
  /// Visits the corresponding scalars of some objects of one type.
  void forEachLeaf(Places objects, llvm::function_ref<void(Places)> visit);
  void forEachRecordLeaf(Places objects, llvm::function_ref<void(Places)> visit);
  /// Visits the elements from `first` on, in a loop unless they are few.
  void forEachElement(Places arrays, int64_t first, llvm::function_ref<void(Places)> visit);
  QualType unionStorage(QualType type);
  /// The widest unsigned integer type whose size divides `bytes`.
  QualType pieceType(int64_t bytes);
  QualType arrayType(QualType element, int64_t count);
  bool hasPointers(QualType type);

  //===--- Statements.cpp ---===//

  void emitStatement(const clang::Stmt *statement);
  void emitScoped(const clang::Stmt *statement);
  void emitBlock(const clang::CompoundStmt *block);
  void emitVariable(const clang::VarDecl *variable);
  void allocateAhead(const clang::Stmt *statement);
  void emitIf(const clang::IfStmt *statement);
  void emitLoop(Statements init, const clang::DeclStmt *conditionVariable, const Expr *condition,
                const Expr *step, Statements body);
  void emitDo(const clang::DoStmt *statement);
  void emitSwitch(const clang::SwitchStmt *statement);
  Value emitMatch(const clang::CaseStmt *label, Value value, Sign sign);
  void emitReturn(const clang::ReturnStmt *statement);
  void emitJump(ControlFlow::Target target);
  Value emitStatementExpression(const clang::StmtExpr *expr, const Place &result);

  //===--- Expressions.cpp: what is the same for every kind of value ---===//

  /// Returns a glvalue's address or a scalar's value; an aggregate goes into `result`.
  Value emit(const Expr *expr, const Place &result);
  void emitIgnored(const Expr *expr);
  /// Initialises an object or a reference.
  void initialize(const Place &place, const Expr *init);
  /// Skips parentheses and the other nodes that only stand for their operand.
  static const Expr *unwrap(const Expr *expr);
  /// As `emit`, for the nodes that may have any kind of value; nothing for other nodes.
  std::optional<Value> emitPolymorphic(const Expr *expr, const Place &result);
  Value emitConditional(const clang::AbstractConditionalOperator *expr, mlir::Type type,
                        llvm::function_ref<Value(const Expr *)> emitArm);
  void bindOpaque(const clang::OpaqueValueExpr *opaque);
  Value emitPlacementNew(const clang::CXXNewExpr *expr);

  //===--- Places.cpp: glvalues ---===//

  Place emitPlace(const Expr *expr);
  Place emitName(const clang::ValueDecl *decl);
  Place emitMember(const clang::MemberExpr *expr);
  Place emitSubscript(const clang::ArraySubscriptExpr *expr);
  Place emitPlaceCast(const clang::CastExpr *expr);
  Place emitPlaceOperator(const clang::UnaryOperator *expr);
  Place emitPlaceOperator(const clang::BinaryOperator *expr);
  /// A variable of shared or device memory, or one of CUDA's indices; else nothing.
  std::optional<Place> emitLaunchVariable(const clang::VarDecl *variable);
  /// What a pointer expression points to. An array in a packed struct stays known as such.
  Place emitPointee(const Expr *pointer);
  /// Converts between base and derived, along the path of the cast.
  Place followBases(Place object, const clang::CastExpr *expr, QualType type);
  /// An i32 if the source type fits in one, else an i64.
  Value emitIndex(const Expr *index);

  //===--- Scalars.cpp ---===//

  Value emitScalar(const Expr *expr);
  /// An i1. In C, a condition may be any scalar.
  Value emitTruth(const Expr *condition);
  Value emitRead(const Expr *glvalue);
  Value emitCast(const clang::CastExpr *expr);
  Value emitPointerCast(const clang::CastExpr *expr);
  Value emitUnary(const clang::UnaryOperator *expr);
  Value emitBinary(const clang::BinaryOperator *expr);
  Value emitPointerArithmetic(const clang::BinaryOperator *expr);
  Value emitArithmetic(clang::BinaryOperatorKind kind, Value lhs, Value rhs, QualType type);
  Value emitComparison(const clang::BinaryOperator *expr);
  void emitThreeWayComparison(const clang::BinaryOperator *expr, const Place &result);
  /// Of a scalar. Returns the place, which is the result in C++, and the value, which is in C.
  std::pair<Place, Value> emitAssignment(const clang::BinaryOperator *expr);
  /// Increments or decrements, and returns the old value and the new.
  std::pair<Value, Value> increment(const Place &place, bool up);
  Value advance(Value pointer, Value index, QualType pointerType, bool forward);
  Value convert(Value value, QualType from, QualType to);

  //===--- Aggregates.cpp ---===//

  void emitAggregate(const Expr *expr, const Place &result);
  /// C's assignment of a struct. Returns the left side.
  Place emitRecordAssignment(const clang::BinaryOperator *expr);
  void emitAggregateCast(const clang::CastExpr *expr, const Place &result);
  void emitList(llvm::ArrayRef<Expr *> inits, const Expr *filler,
                const clang::FieldDecl *unionField, const Place &result);
  void emitRecordList(llvm::ArrayRef<Expr *> inits, const Place &result);
  void emitConstruction(const clang::CXXConstructExpr *expr, const Place &result);
  void emitArrayLoop(const clang::ArrayInitLoopExpr *expr, const Place &result);
  void emitInitializerList(const clang::CXXStdInitializerListExpr *expr, const Place &result);

  //===--- Complex.cpp: `_Complex`, which std::complex is made of ---===//

  /// Returns false if `expr` is no operation on complex numbers.
  bool emitComplexOperation(const Expr *expr, const Place &result);
  Complex emitComplex(const Expr *expr);
  Complex loadComplex(const Place &place);
  void storeComplex(Complex value, const Place &place);
  Complex convertComplex(Complex value, QualType from, QualType to);
  Complex complexArithmetic(clang::BinaryOperatorKind kind, Complex lhs, Complex rhs);
  Place emitComplexAssignment(const clang::BinaryOperator *expr);
  Place partOfComplex(const Place &place, bool imaginary);
  std::optional<Value> emitComplexBuiltin(llvm::StringRef name, const clang::CallExpr *call,
                                          const Place &result);

  //===--- Calls.cpp ---===//

  Value emitCall(const clang::CallExpr *call, const Place &result);
  Value emitMethodCall(const clang::CallExpr *call, const clang::CXXMethodDecl *method,
                       const Place &result);
  Value emitIndirectCall(const clang::CallExpr *call, const Place &result);
  void emitArguments(llvm::ArrayRef<const Expr *> exprs, llvm::SmallVectorImpl<Value> &values,
                     bool lastFirst = false);
  llvm::SmallVector<Value> emitArguments(const clang::CallExpr *call);
  /// Calls `callee` with `this`, if it has one, and the parameters.
  Value callFunction(const clang::FunctionDecl *callee, llvm::ArrayRef<Value> arguments,
                     const Place &result = {});
  const clang::FunctionDecl *definitionOf(const clang::FunctionDecl *callee);
  mlir::Type returnedType(QualType type);
  Value functionPointer(const clang::FunctionDecl *decl);

  //===--- Builtins.cpp: Clang's builtins and the C library ---===//

  std::optional<Value> emitBuiltin(const clang::CallExpr *call, const Place &result);
  std::optional<Value> emitMathCall(llvm::StringRef name, const clang::CallExpr *call);
  std::optional<Value> emitLibraryCall(llvm::StringRef name, const clang::CallExpr *call);
  Value emitClassification(const clang::CallExpr *call);
  Value emitOverflow(Arithmetic op, const clang::CallExpr *call);

  //===--- Bytes.cpp: `memcpy` and its kin ---===//

  Value emitMemoryCopy(const clang::CallExpr *call, bool mayOverlap);
  Value emitMemorySet(const clang::CallExpr *call);
  Value emitMemoryCompare(const clang::CallExpr *call);
  Value emitStringLength(const clang::CallExpr *call);
  /// What a `void *` argument points to, by its type before the conversion.
  Place emitUntypedPointee(const Expr *pointer);
  /// A number that the value of `size` is known to be a multiple of.
  int64_t knownFactor(const Expr *size);
  Value emitCount(const Expr *size, QualType unit);
  /// The type by which to copy a multiple of `bytes`: the objects' own, or else an integer.
  QualType unitOfCopy(const Place &to, const Place &from, int64_t bytes);
  void copyBytes(const Place &to, const Place &from, int64_t bytes);

  //===--- Intrinsics.cpp: the functions of kernel.h that are ops ---===//

  bool isInKernelHeader(const clang::FunctionDecl *decl) const;
  std::optional<Value> emitIntrinsic(const clang::CallExpr *call, const Place &result);
  std::optional<Value> emitAtomic(llvm::StringRef name, const clang::CallExpr *call);
  std::optional<Value> emitWarpOperation(llvm::StringRef name, const clang::CallExpr *call,
                                         const Place &result);
  void emitShared(const clang::CallExpr *call, const Place &result);
  void emitSynchronization(llvm::StringRef name, const clang::CallExpr *call);

  //===--- Print.cpp ---===//

  Value emitPrint(const clang::CallExpr *call);
  /// A value of `type`, as the type that `dotcompute.print` has for `conversion`.
  Value convertPrinted(Value value, QualType type, const Conversion &conversion);

  //===--- Constants.cpp ---===//

  /// The value of a scalar expression, if Clang can compute it; else null.
  Value fold(const Expr *expr);
  std::optional<bool> foldCondition(const Expr *expr);
  Value emitConstant(const clang::APValue &value, QualType type);
  Value emitConstantAddress(const clang::APValue &value, QualType type);
  /// Read-only memory that holds `value`, made once for each `key` in a function.
  Place constantObject(const void *key, const clang::APValue &value, QualType type);
  Place emitString(const clang::StringLiteral *literal);
  /// A variable that is no local of this function. It must be a constant.
  Place emitGlobal(const clang::VarDecl *variable);
  Place emitComputedGlobal(const clang::VarDecl *variable);
  /// The value of a local that the compiler must or may compute; else null.
  const clang::APValue *constantValueOf(const clang::VarDecl *variable);

  ModuleEmitter &module;
  clang::ASTContext &ast;
  Function &function;
  CodeBuilder builder;
  ControlFlow flow{builder};

  clang::SourceLocation where;
  int depth = 0;
  bool failed = false;

  /// Parameters, variables and opaque values. A reference is bound straight to its referent.
  llvm::DenseMap<const void *, Place> places;
  llvm::DenseMap<const clang::VarDecl *, Place> allocatedAhead;
  llvm::DenseMap<const void *, Value> constants;
  bool isAmongConstants = false;
  llvm::SmallPtrSet<const clang::VarDecl *, 2> globalsInProgress;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> captures;
  Place closure;
  llvm::SmallVector<Value> parameters;

  Value thisPointer;
  /// What `this` means in a default member initialiser.
  Value objectBeingInitialized;
  Value arrayInitIndex;
  FullExpression *currentExpression = nullptr;

  /// Where the result goes: the caller's memory, a local made on demand, or straight out.
  Place returnPlace;
  Value returnValue;
  ControlFlow::Target returnTarget, breakTarget, continueTarget;
  llvm::DenseMap<const clang::LabelDecl *, ControlFlow::Target> labels;
};

} // namespace dcc
