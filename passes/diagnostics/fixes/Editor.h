// Reads the source text among the facts, and collects a fix's edits to it.
#pragma once

#include "passes/diagnostics/Report.h"
#include "passes/diagnostics/fixes/Spellings.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcc {

class Editor {
public:
  using Range = source::RangeAttr;

  /// `fact` is any op among the facts.
  explicit Editor(mlir::Operation *fact)
      : spellings(getSpellings(fact)), facts(source::findFacts(fact)) {}

  /// Its lines end in "\n".
  std::string read(Range range) const;
  std::string read(Range range, bool inParentheses) const {
    return inParentheses ? "(" + read(range) + ")" : read(range);
  }
  /// Whether the text before `range` ends in `code`, but for spaces and opening braces.
  bool follows(Range range, llvm::StringRef code) const;
  /// `stem`, with a number if that is a word in one of `scopes`.
  std::string findFreshName(llvm::StringRef stem, llvm::ArrayRef<Range> scopes) const;
  /// What goes between two lines at the depth of `range`: a space, unless `range` starts a line.
  std::string getLineBreak(Range range) const;
  /// The same, one level deeper.
  std::string getInnerLineBreak(Range range) const;

  void replace(Range range, const llvm::Twine &text);
  void insertBefore(Range range, const llvm::Twine &text);
  void insertAfter(Range range, const llvm::Twine &text);
  /// Puts lines before `range`, which then starts a line of its own.
  void insertLines(Range range, llvm::ArrayRef<std::string> lines);
  /// `code`, which stood at `range`, as the body of `head`.
  std::string nest(Range range, llvm::StringRef head, llvm::StringRef code, bool inBraces);
  /// As `replace`, for statements that may start with a directive.
  void replaceLines(Range range, const llvm::Twine &text);

  /// Nothing if there is no edit, or if one could not be made, as for a null range.
  std::optional<Fix> finish(const llvm::Twine &title);

  const Spellings &spellings;

private:
  llvm::StringRef getFile(Range range) const;
  /// From the start of its line.
  llvm::StringRef getPrefix(Range range) const;
  bool startsLine(Range range) const;
  llvm::StringRef getIndent(Range range) const;

  source::FactsOp facts;
  llvm::SmallVector<Edit, 1> edits;
  bool hasFailed = false;
};

/// From the start of one to the end of the other; null if either is.
source::RangeAttr join(source::RangeAttr first, source::RangeAttr last);

/// Fills in one of the `Spellings`.
template <class... Arguments>
std::string spell(const char *format, const Arguments &...arguments) {
  return llvm::formatv(format, arguments...);
}

/// `axis` is "x", "y" or "z".
inline std::string spell(const AxisSpellings &spellings, llvm::StringRef axis) {
  return spellings[axis.front() - 'x'];
}

} // namespace dcc
