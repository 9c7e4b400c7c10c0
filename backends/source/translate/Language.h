// What differs between the languages that a kernel can be printed in.
#pragma once

#include "backends/source/syntax/Print.h"
#include "dialects/dotcompute/Ops.h"

namespace dcc::source {

class Translation;

enum class Space { Private, Shared, Global, Constant };

/// A qualifier for each `Space`, with a space after it unless it is empty.
struct Qualifiers {
  std::array<llvm::StringRef, 4> words;

  std::string operator[](Space space) const { return words[static_cast<int>(space)].str(); }
};

struct Language {
  /// For messages.
  llvm::StringRef name;
  Spelling spelling;
  /// For what a pointer points to, and for an array.
  Qualifiers pointerQualifiers, arrayQualifiers;
  /// Starts a helper function.
  llvm::StringRef helperQualifiers;
  /// Ends the name of a math function on `float`.
  llvm::StringRef floatSuffix;
  /// The helpers that convert a half's bits to a float, and a float or a double to them. For that
  /// type, `toHalf` may use `$T`, its width `$bits` and its first letter `$letter`.
  llvm::StringRef fromHalf, toHalf;
  /// Whether an aggregate parameter is a pointer to it.
  bool passesByAddress;
  /// Whether a compiler may take accesses of different types to be apart.
  bool assumesStrictAliasing;

  /// Whether nothing may have this name.
  bool (*isReserved)(llvm::StringRef name);
  /// Whether only a local variable or a member may have it.
  bool (*isPredeclared)(llvm::StringRef name);

  /// Gives the function its head, and any parameters beyond the kernel's.
  void (*begin)(Translation &kernel, llvm::StringRef symbol);
  /// The array that is the dynamic shared memory, with `element` as the name of its elements' type.
  Expression (*getDynamicShared)(Translation &kernel, llvm::StringRef element);
  /// The same bits as another type; one of the two is `Float` or `Double`.
  Expression (*reinterpret)(Expression value, Scalar type);
  /// The last result of an op that the language has its own way to write, or what does the work of
  /// one that has none. Nothing for any other op.
  std::optional<Expression> (*translate)(Translation &kernel, mlir::Operation *op);
};

} // namespace dcc::source
