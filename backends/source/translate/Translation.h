// One kernel on its way to a function of C.
#pragma once

#include "backends/source/translate/DataTypes.h"
#include "backends/source/translate/Inlining.h"
#include "backends/source/translate/SourceFile.h"

#include <deque>

namespace mlir::scf {
class IfOp;
class WhileOp;
} // namespace mlir::scf

namespace dcc::source {

/// A number in memory. Its type may be any that has the size of the access.
struct Place {
  Expression object;
  Space space;
};

class Translation {
public:
  /// With `offsetsSpans`, a span's address is followed by a number of bytes to add to it, and its
  /// elements may overlap those of any type.
  Translation(SourceFile &file, KernelOp kernel, bool offsetsSpans)
      : file(file), language(file.language), kernel(kernel), offsetsSpans(offsetsSpans),
        names(kernel), inlining(kernel.front(), names) {}

  /// Adds the function to the file, or reports what the language cannot say.
  mlir::LogicalResult run(llvm::StringRef symbol);

  // The rest is for the languages.

  /// An integer comes with either sign.
  Expression valueOf(mlir::Value value) const { return values.at(value); }
  Place placeOf(mlir::Value address, mlir::Type type);
  /// The address of `place` as that of a `type`.
  Expression pointerTo(const Place &place, Scalar type, llvm::StringRef qualifiers = "");
  /// The integer to run an atomic on: the memory's own, where the sign makes no difference.
  Scalar getAtomicWord(mlir::Operation *atomic);
  /// A call on its address and its other operands as `word`s, with the op's own type.
  Expression callAtomic(mlir::Operation *atomic, std::string name, Scalar word);
  /// A call with the type of the op's last result. Every integer gets the one sign.
  Expression callOnOperands(mlir::Operation *op, std::string name, bool isSigned = false) const;
  /// As a pointer to `char`.
  Expression byteAddress(mlir::Value address);
  /// Gives a value, or memory that holds 64-bit words, ahead of its op, which is then skipped.
  void bind(mlir::Value value, Expression expression) { values[value] = std::move(expression); }
  void bindWords(mlir::Value pointer, Expression array);
  /// The same bits as another type of their size.
  Expression reinterpret(Expression value, Scalar type) const;
  /// A variable that is not a local number.
  Variable *addObject(llvm::StringRef name, Scalar type = Scalar::Int);
  /// Reports that the language has no such thing, and returns a stand-in.
  Expression refuse(mlir::Operation *op, const llvm::Twine &what);

  SourceFile &file;
  const Language &language;
  KernelOp kernel;
  Function function;
  /// Parameters that the language has added, by the names that they asked for.
  llvm::StringMap<Variable *> added;
  /// The message of each trap that the language has numbered, from 1.
  std::vector<std::string> faults;
  size_t longestTable = 0;

private:
  /// Memory as an array.
  struct Root {
    Space space;
    Expression base;
    mlir::Type element;
  };

  // Statements.cpp
  Expression addLocal(llvm::StringRef name, Scalar type);
  void emit(Statement statement) { statements->push_back(std::move(statement)); }
  Statements collect(llvm::function_ref<void()> body);
  void define(mlir::Value result, Expression value);
  void translate(mlir::Block &block);
  void translate(mlir::Operation *op);
  void translateBranch(mlir::scf::IfOp branch, mlir::Value proceeds = {});
  void translateLoop(mlir::scf::WhileOp loop);
  void translateUpToExit(mlir::Block &block, mlir::Value proceeds);

  // Arithmetic.cpp
  void translateArithmetic(mlir::Operation *op);

  // Roots.cpp
  void declareParameters();
  void declareArray(mlir::Operation *op, Space space, int64_t size, llvm::StringRef name);
  mlir::Type chooseElement(mlir::Value root, int64_t size);
  Root findRoot(mlir::Value pointer);
  Root defineTable(TableOp table);

  // Memory.cpp
  Expression sum(const Step &step, bool isWide) const;
  bool translateMemory(mlir::Operation *op);

  bool offsetsSpans;
  SourceNames names;
  Inlining inlining;
  std::deque<Variable> variables;
  llvm::DenseMap<mlir::Value, Expression> values;
  /// By the parameter, or by the pointer that an op gives.
  llvm::DenseMap<mlir::Value, Root> roots;
  Statements *statements = &function.body;
  bool hasFailed = false;
};

/// Whether C needs unsigned operands for `op`.
bool takesUnsigned(mlir::Operation *op);

/// The text at `pointer`, if that is a constant.
std::optional<std::string> getConstantString(mlir::Value pointer);

/// The number of type `type` with these bits. Nothing for an infinity or a NaN.
std::optional<Expression> toLiteral(const llvm::APInt &bits, Scalar type);

} // namespace dcc::source
