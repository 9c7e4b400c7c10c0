// Makes the ops and the anchors of the dcsource dialect.
#pragma once

#include "dialects/source/Builder.h"
#include "frontend/csharp/emit/ModuleEmitter.h"

namespace dcc::csharp {

class FactBuilder : public source::Builder {
public:
  using source::Builder::Builder;

  mlir::Location at(const Node *node) { return locate(*getContext(), node->position()); }

  /// From one offset to another, with both included.
  mlir::Location over(const File *file, unsigned first, unsigned last) {
    auto [line, column] = file->findLineAndColumn(first);
    auto [endLine, endColumn] = file->findLineAndColumn(last);
    return mlir::FileLineColRange::get(getContext(), file->path, line, column, endLine, endColumn);
  }

  Range range(const File *file, unsigned begin, unsigned end) {
    return Range::get(getContext(), getStringAttr(file->path), begin, end);
  }
  Range range(const Node *node) {
    return node ? range(node->file, node->begin, node->end) : Range();
  }
  Range before(const Node *node) { return range(node->file, node->begin, node->begin); }
  Range after(const Node *node) { return range(node->file, node->end, node->end); }
};

/// The statements of a function that was bound.
void recordBody(FactBuilder &facts, const Function &function);

/// Whether computing it twice is the same as once. `function` may be null.
bool isPure(const Node *expression, const Function *function);

} // namespace dcc::csharp
