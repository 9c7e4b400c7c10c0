// The syntax tree. Kinds and fields have the names that tree-sitter's C# grammar gives them.
#pragma once

#include "frontend/csharp/syntax/File.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace dcc::csharp {

struct Node {
  using List = llvm::SmallVector<const Node *, 4>;

  template <class... Kinds>
  [[nodiscard]] bool is(Kinds... kinds) const {
    return ((kind == kinds) || ...);
  }

  /// The first child in that field, or null.
  [[nodiscard]] const Node *get(StringRef name) const;
  /// The first child of that kind, or null. A keyword or an operator is its own kind.
  [[nodiscard]] const Node *find(StringRef wanted) const;
  [[nodiscard]] List findAll(StringRef wanted) const;
  /// The child that follows that token, or null.
  [[nodiscard]] const Node *after(StringRef token) const;
  /// The children that are no keywords or punctuation.
  [[nodiscard]] List parts() const;
  /// Whether that keyword is a child, or among the modifiers.
  [[nodiscard]] bool has(StringRef keyword) const;
  /// Whether `test` holds for this node or one within it.
  bool any(llvm::function_ref<bool(const Node *)> test) const;
  [[nodiscard]] bool contains(const Node *other) const {
    return file == other->file && begin <= other->begin && other->end <= end;
  }

  /// With no comments, and blanks in literals.
  [[nodiscard]] StringRef text() const { return StringRef(file->code).slice(begin, end); }
  /// The last identifier of a name, or the one that a declaration declares, with no `@`.
  [[nodiscard]] StringRef name() const;
  [[nodiscard]] Position position() const { return {file, begin}; }

  StringRef kind, field;
  bool isNamed = false;
  const File *file = nullptr;
  unsigned begin = 0, end = 0;
  const Node *parent = nullptr;
  List children;

  /// The declarations in a file, a namespace or a type.
  std::vector<const Node *> members;
  /// The first syntax error of a declaration. It then has no body; and if even its head is wrong,
  /// it is of the kind "broken", and its one child is the name that it seems to declare.
  const Message *problem = nullptr;
};

/// The attributes of a declaration with that name, or with `Attribute` after it.
Node::List findAttributes(const Node *declaration, StringRef name);

/// An attribute's arguments, named or not.
Node::List argumentsOf(const Node *attribute);

/// The expressions in a collection or an initialiser.
Node::List elementsOf(const Node *list);

} // namespace dcc::csharp
