// A compilation: what its files declare, and what their names mean.
#pragma once

#include "frontend/csharp/meaning/Tree.h"

#include <deque>

namespace dcc::csharp {

/// It owns every type, function and expression.
class Program {
public:
  /// What a name stands for: a type, or else a namespace.
  struct Entity {
    const Type *type = nullptr;
    std::optional<std::string> space = {};
  };

  /// The members of one name, and the type that has them.
  struct Found {
    const Type *owner = nullptr;
    std::vector<const Member *> members = {};
    explicit operator bool() const { return owner != nullptr; }
  };

  explicit Program(Messages &messages);

  // Declarations.cpp

  void addFile(const Node *root);
  /// Every member of the user's, in source order.
  [[nodiscard]] const std::vector<const Member *> &getMembers() const { return userMembers; }
  const Member *addLocalFunction(const Node *node, const Context &context);

  // Names.cpp

  [[nodiscard]] const Type *get(Type::Kind kind) const { return &types[kind]; }
  /// A type that is not known is `Foreign`.
  const Type *resolve(const Node *type, const Context &context);
  Entity findEntity(const Node *name, const Context &context);
  /// `name` within a type or a namespace.
  Entity findWithin(const Entity &outer, const Node *name, const Context &context);
  /// `name` within one of the library's namespaces: any of its types, or else a namespace.
  Entity findInLibrary(StringRef space, const Node *name, const Context &context);
  const Type *getArray(const Type *element);
  const Type *getInstance(const TypeDeclaration *declaration,
                          const std::vector<const Type *> &arguments = {});
  const Type *getSpan(const Type *element, bool isReadOnly);
  const Type *getTuple(const std::vector<const Type *> &elements,
                       const std::vector<StringRef> &names);
  const Type *getParameter(size_t index);
  const Type *getLibraryType(StringRef name);
  /// In `type` or its bases.
  Found findMembers(const Type *type, StringRef name);
  /// In the types around a context, then in those of `using static`, then at the top of a file.
  Found findVisible(const Context &context, StringRef name);
  /// The extension methods of that name.
  std::vector<const Member *> findExtensions(StringRef name);
  std::vector<std::string> listNames(const Type *type);
  Context contextOf(const Member *member, const Type *owner = nullptr);

  // Layout.cpp

  /// Completes a struct, and returns why no kernel can hold a value of `type`, if so.
  std::optional<Type::Flaw> layOut(const Type *type);

  // Functions.cpp

  /// Its signature only. `node` is the member's, or one of its accessors.
  Function *getFunction(const Member *member, const Node *node, const Type *owner,
                        const std::vector<const Type *> &typeArguments = {},
                        const Function *outer = nullptr);
  /// Has `function` bound by the next `bindNeeded`.
  void need(Function *function, Function *caller, const Node *at);
  void bindNeeded();
  /// At the user's line, with notes for the calls that lead there from a kernel.
  void error(const Function *function, const Node *node, const Twine &text);
  void checkRecursion(const Function *kernel);

  Messages &messages;
  /// The value of each `-D`; null if it is no expression.
  llvm::StringMap<const Node *> defines;
  /// Null while one is being computed.
  llvm::DenseMap<const Member *, const Expr *> constants;
  unsigned constantDepth = 0;

  std::deque<Expr> expressions;
  std::deque<Statement> statements;
  std::deque<Variable> variables;
  std::deque<NameScope> scopes;

private:
  class StructLayout;

  void addMembers(const Node *node, Imports *imports, TypeDeclaration *owner);
  Imports *openNamespace(const Node *name, Imports *outer);
  void addType(const Node *node, Imports *imports, TypeDeclaration *outer);
  void addMember(const Node *node, const Imports *imports, TypeDeclaration *owner);
  void add(TypeDeclaration *owner, Member member);

  const Type *intern(const std::string &key, Type type);
  const Type *getForeign(const Node *node);
  const Type *findType(const std::string &key, const Node *name, const Context &context);
  Entity findImported(const Imports &imports, const Node *name, const Context &context);
  const Type *findBase(const Type *type);
  Node::List listUsings(const Imports &imports) const;
  void declareSignature(Function &function);

  std::deque<Type> types;
  llvm::StringMap<const Type *> typesByKey;
  std::deque<TypeDeclaration> declarations;
  /// The user's by their full names, the library's by their own; generic ones with "`N" after.
  llvm::StringMap<TypeDeclaration *> userTypes, libraryTypes;
  /// It has what a file declares outside any type.
  TypeDeclaration *topLevel = nullptr;
  std::set<std::string> namespaces;
  std::deque<Imports> allImports;
  Node::List globalUsings;
  std::deque<Member> members;
  std::vector<const Member *> userMembers;
  llvm::StringMap<std::vector<const Member *>> extensions;
  std::map<std::vector<const void *>, Function> functions;
  std::deque<Function *> needed;
  /// How far lookups, and layouts, are nested.
  unsigned depth = 0;
};

/// Whether `space` is, or is within, one whose types the library stands for.
bool isLibraryNamespace(StringRef space);

} // namespace dcc::csharp
