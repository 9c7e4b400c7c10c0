// What a C# program declares: its types, and their members.
#pragma once

#include "frontend/csharp/syntax/Node.h"
#include "llvm/ADT/StringMap.h"

namespace dcc::csharp {

struct Type;
struct TypeDeclaration;

/// A namespace as one file opens it, with the `using` directives there.
struct Imports {
  const Imports *outer = nullptr;
  /// With dots; empty for the global one.
  std::string space;
  Node::List usings;
};

struct Member {
  enum Kind : uint8_t {
    Field,
    Constant,
    Enumerator,
    Property,
    /// A parameter of a record, which is also a property.
    Positional,
    Method,
    Constructor,
    Indexer,
    Broken,
  };

  Kind kind;
  /// As `Length`, `this[]`, `.ctor`, `operator+` or `operator implicit`.
  std::string name;
  const Node *node;
  /// What has the name and the initialiser: `node`, unless that declares several.
  const Node *declarator;
  const TypeDeclaration *owner;
  const Imports *imports;
  bool isStatic;

  [[nodiscard]] const Node *getTypeNode() const;
  [[nodiscard]] const Node *getInitializer() const;
  /// The node with the body of `get` or `set`; null if there is no such accessor.
  [[nodiscard]] const Node *findAccessor(bool sets) const;
  /// Whether it is a field, or a property with a hidden one.
  [[nodiscard]] bool isStored() const;
  [[nodiscard]] Position position() const;
};

/// All the parts of a type.
struct TypeDeclaration {
  struct Part {
    const Node *node;
    const Imports *imports;
  };

  [[nodiscard]] const Node *node() const { return parts.front().node; }
  [[nodiscard]] bool isLibrary() const { return node()->file->isLibrary; }
  [[nodiscard]] Node::List findAttributes(StringRef attribute) const;

  std::string name, fullName;
  const TypeDeclaration *outer = nullptr;
  std::vector<Part> parts;
  std::vector<StringRef> parameters;
  std::vector<const Member *> members;
  llvm::StringMap<std::vector<const Member *>> byName;
  /// Another type has its name.
  bool isAmbiguous = false;
};

struct Field {
  std::string name;
  const Type *type;
  /// Null in a tuple.
  const Member *member = nullptr;
  int64_t offset = 0;
  /// The elements of a fixed buffer or an inline array; else 0.
  int64_t count = 0;
};

struct Type {
  enum Kind : uint8_t {
    Bool,
    SByte,
    Byte,
    Short,
    UShort,
    Char,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
    Void,
    /// Only as a constant.
    String,
    /// Of what has been reported already.
    Error,
    Enum,
    /// Or a tuple, which has no declaration.
    Struct,
    /// Or an array: an address, and then a length.
    Span,
    /// The address of a ring kernel's queue. A context has no `element`.
    Queue,
    /// Stands for a type argument that is being inferred.
    Parameter,
    /// Any other, of which a kernel can use only the static members.
    Foreign,
  };

  /// Why a kernel cannot hold a struct.
  struct Flaw {
    Position position;
    std::string reason;
    /// The path to the field at fault, and its type; or nothing.
    std::string member = {};
    const Type *culprit = nullptr;
  };

  static constexpr int64_t kLengthOffset = 8;

  [[nodiscard]] bool isInteger() const { return kind >= SByte && kind <= ULong; }
  [[nodiscard]] bool isFloating() const { return kind >= Half && kind <= Double; }
  [[nodiscard]] bool isNumber() const { return isInteger() || isFloating(); }
  [[nodiscard]] bool isAggregate() const { return kind == Struct || kind == Span; }
  [[nodiscard]] bool isTuple() const { return kind == Struct && !declaration; }
  /// The integer type of an enum; any other type itself.
  [[nodiscard]] const Type *underlying() const { return kind == Enum ? element : this; }
  [[nodiscard]] bool isSigned() const {
    return llvm::is_contained({SByte, Short, Int, Long}, underlying()->kind);
  }
  /// Whether it is, or holds, a span or a queue.
  [[nodiscard]] bool holdsAddress() const {
    return kind == Span || kind == Queue || hasAddressField;
  }

  Kind kind;
  std::string name;
  int64_t size = 0, alignment = 1;
  const TypeDeclaration *declaration = nullptr;
  std::vector<const Type *> arguments = {};
  const Type *element = nullptr;
  bool isReadOnly = false, isArray = false;

  // `Program::layOut` fills in the rest, and a struct's size.
  mutable enum : uint8_t { Pending, InProgress, Done } layout = Pending;
  std::vector<Field> fields = {};
  std::optional<Flaw> flaw = {};
  bool hasAddressField = false, hasOverlap = false;
};

/// Where a name is looked up.
struct Context {
  const Type *owner = nullptr;
  const Imports *imports = nullptr;
  /// Those of the method, and of the methods around a local one.
  std::vector<std::pair<StringRef, const Type *>> typeArguments = {};
};

} // namespace dcc::csharp
