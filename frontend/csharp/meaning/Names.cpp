// Finds the types, namespaces and members that names stand for.
#include "frontend/csharp/meaning/Program.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcc::csharp {
namespace {

struct Primitive {
  StringRef keyword, name;
  int64_t size;
};

/// In the order of `Type::Kind`.
constexpr Primitive kPrimitives[] = {
    {"bool", "Boolean", 1},  {"sbyte", "SByte", 1},   {"byte", "Byte", 1},
    {"short", "Int16", 2},   {"ushort", "UInt16", 2}, {"char", "Char", 2},
    {"int", "Int32", 4},     {"uint", "UInt32", 4},   {"long", "Int64", 8},
    {"ulong", "UInt64", 8},  {"Half", "Half", 2},     {"float", "Single", 4},
    {"double", "Double", 8}, {"void", "Void", 0},     {"string", "String", 0},
    {"<error>", "", 4}};

/// Aliases and bases can refer to each other without end.
constexpr unsigned kDeepestLookup = 64;
constexpr size_t kLongestTypeName = 4096;

std::string keyOf(const Node *name) {
  const Node *arguments = name->find("type_argument_list");
  return name->name().str() + (arguments ? "`" + std::to_string(arguments->parts().size()) : "");
}

std::string identify(const void *pointer) {
  return llvm::utohexstr(reinterpret_cast<uintptr_t>(pointer)) + ",";
}

} // namespace

bool isLibraryNamespace(StringRef space) {
  return llvm::is_contained<StringRef>({"System", "DotCompute"}, space.split('.').first);
}

Program::Program(Messages &messages) : messages(messages) {
  for (auto [kind, row] : llvm::enumerate(kPrimitives))
    types.push_back({static_cast<Type::Kind>(kind), row.keyword.str(), row.size,
                     std::max<int64_t>(1, row.size)});
}

const Type *Program::intern(const std::string &key, Type type) {
  const Type *&entry = typesByKey[key];
  if (type.name.size() > kLongestTypeName)
    type = {Type::Foreign, type.name.substr(0, 64) + "..."};
  return entry ? entry : entry = &types.emplace_back(std::move(type));
}

const Type *Program::getForeign(const Node *node) {
  return intern("foreign " + node->text().str(), {Type::Foreign, node->text().str()});
}

const Type *Program::getParameter(size_t index) {
  return intern("parameter " + std::to_string(index),
                {Type::Parameter, "T", static_cast<int64_t>(index)});
}

const Type *Program::getLibraryType(StringRef name) { return getInstance(libraryTypes[name]); }

const Type *Program::getSpan(const Type *element, bool isReadOnly) {
  return getInstance(libraryTypes[isReadOnly ? "ReadOnlySpan`1" : "Span`1"], {element});
}

const Type *Program::getArray(const Type *element) {
  Type array = *getSpan(element, /*isReadOnly=*/false);
  array.name = element->name + "[]";
  array.isArray = true;
  return intern("array " + identify(element), array);
}

const Type *Program::getTuple(const std::vector<const Type *> &elements,
                              const std::vector<StringRef> &names) {
  Type tuple{.kind = Type::Struct, .name = "(", .arguments = elements};
  std::string key = "tuple ";
  for (auto [element, name] : llvm::zip(elements, names)) {
    tuple.name += (tuple.fields.empty() ? "" : ", ") + element->name;
    tuple.fields.push_back({name.str(), element});
    key += identify(element) + name.str() + ",";
  }
  tuple.name += ")";
  return intern(key, std::move(tuple));
}

const Type *Program::getInstance(const TypeDeclaration *declaration,
                                 const std::vector<const Type *> &arguments) {
  std::string key = identify(declaration);
  Type type{.kind = Type::Foreign,
            .name = declaration->name,
            .declaration = declaration,
            .arguments = arguments};
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    key += identify(argument);
    type.name += (index ? ", " : "<") + argument->name + (index + 1 == arguments.size() ? ">" : "");
  }
  if (const Type *known = typesByKey.lookup(key))
    return known;
  const Node *node = declaration->node();
  StringRef special = declaration->isLibrary() ? StringRef(declaration->name) : "";
  for (auto [kind, row] : llvm::enumerate(kPrimitives))
    if (row.name == special && !special.empty())
      return typesByKey[key] = &types[kind];
  if (special == "Span" || special == "ReadOnlySpan") {
    type.kind = Type::Span;
    type.size = 2 * Type::kLengthOffset;
    type.isReadOnly = special != "Span";
  } else if (special.ends_with("MessageQueue") || special == "RingKernelContext") {
    type.kind = Type::Queue;
    type.size = sizeof(uint64_t);
  } else if (node->is("enum_declaration") && !node->problem) {
    const Node *base = node->find("base_list");
    llvm::SaveAndRestore deeper(depth, depth + 1);
    type.element =
        base ? resolve(base->parts()[0], {nullptr, declaration->parts[0].imports}) : get(Type::Int);
    type.kind = type.element->isInteger() ? Type::Enum : Type::Foreign;
    type.size = type.element->size;
  } else if (node->has("struct")) {
    type.kind = Type::Struct;
  }
  if ((type.kind == Type::Span || type.kind == Type::Queue) && !arguments.empty())
    type.element = arguments[0];
  type.alignment = std::clamp<int64_t>(type.size, 1, sizeof(uint64_t));
  return intern(key, std::move(type));
}

/// `key` names one of the user's types; if it is empty, `name` is looked for in the library.
const Type *Program::findType(const std::string &key, const Node *name, const Context &context) {
  const TypeDeclaration *declaration =
      key.empty() ? libraryTypes.lookup(keyOf(name)) : userTypes.lookup(key);
  if (!declaration)
    return nullptr;
  if (declaration->isAmbiguous)
    return getForeign(name);
  std::vector<const Type *> arguments;
  if (const Node *list = name->find("type_argument_list"))
    for (const Node *argument : list->parts())
      arguments.push_back(resolve(argument, context));
  return getInstance(declaration, arguments);
}

Program::Entity Program::findWithin(const Entity &outer, const Node *name, const Context &context) {
  if (outer.type) {
    const TypeDeclaration *declaration = outer.type->declaration;
    return {declaration ? findType(declaration->fullName + "." + keyOf(name), name, context)
                        : nullptr};
  }
  if (!outer.space)
    return {};
  std::string full = *outer.space + (outer.space->empty() ? "" : ".") + keyOf(name);
  if (const Type *type = findType(full, name, context))
    return {type};
  return namespaces.contains(full) ? Entity{nullptr, full} : Entity();
}

Program::Entity Program::findInLibrary(StringRef space, const Node *name, const Context &context) {
  const Type *type = findType("", name, context);
  return type ? Entity{type} : Entity{nullptr, (space + "." + keyOf(name)).str()};
}

Node::List Program::listUsings(const Imports &imports) const {
  Node::List usings = imports.usings;
  if (!imports.outer)
    usings.append(globalUsings);
  return usings;
}

Program::Entity Program::findImported(const Imports &imports, const Node *name,
                                      const Context &context) {
  // A directive's own names are looked up as if its neighbours were not there.
  Imports bare{imports.outer, imports.space, {}};
  Context around{nullptr, imports.outer ? &bare : nullptr};
  // Each level searches those around it for each directive, so few levels may.
  llvm::SaveAndRestore deeper(depth, depth + (kDeepestLookup - depth) / 2);
  Node::List usings = listUsings(imports);
  for (const Node *directive : usings) {
    if (!directive->get("name") || directive->name() != keyOf(name))
      continue;
    Entity alias = findEntity(directive->parts().back(), around);
    return alias.space ? alias : Entity{resolve(directive->parts().back(), around)};
  }
  for (const Node *directive : usings)
    if (!directive->get("name"))
      if (Entity found = findWithin(findEntity(directive->parts().back(), around), name, context);
          found.type)
        return found;
  return {};
}

Program::Entity Program::findEntity(const Node *name, const Context &context) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > kDeepestLookup)
    return {};
  if (name->is("qualified_name", "alias_qualified_name")) {
    const Node *left = name->children.front(), *right = name->get("name");
    Entity outer = name->has("::") && left->text() == "global" ? Entity{nullptr, ""}
                                                               : findEntity(left, context);
    if (Entity found = findWithin(outer, right, context); found.type || found.space)
      return found;
    return outer.space && isLibraryNamespace(*outer.space)
               ? findInLibrary(*outer.space, right, context)
               : Entity();
  }
  if (!name->is("identifier", "generic_name"))
    return {};
  std::string key = keyOf(name);
  for (auto [parameter, argument] : llvm::reverse(context.typeArguments))
    if (parameter == key)
      return {argument};
  const TypeDeclaration *own = context.owner ? context.owner->declaration : nullptr;
  if (own)
    for (auto [parameter, argument] : llvm::zip(own->parameters, context.owner->arguments))
      if (parameter == key)
        return {argument};
  if (name->file->isLibrary)
    return {findType("", name, context)};
  for (; own; own = own->outer)
    if (const Type *nested = findType(own->fullName + "." + key, name, context))
      return {nested};
  static const Imports kGlobal;
  for (const Imports *imports = context.imports ? context.imports : &kGlobal; imports;
       imports = imports->outer) {
    Entity found = findWithin({nullptr, imports->space}, name, context);
    if (!found.type && !found.space && context.imports)
      found = findImported(*imports, name, context);
    if (found.type || (found.space && !libraryTypes.contains(key)))
      return found;
  }
  return {findType("", name, context)};
}

const Type *Program::resolve(const Node *type, const Context &context) {
  if (type->is("ref_type", "scoped_type"))
    return resolve(type->get("type"), context);
  if (type->is("array_type") && type->get("rank")->children.size() == 2)
    return getArray(resolve(type->get("type"), context));
  if (type->is("tuple_type")) {
    std::vector<const Type *> elements;
    std::vector<StringRef> names;
    for (const Node *element : type->parts()) {
      elements.push_back(resolve(element->get("type"), context));
      names.push_back(element->name());
    }
    return getTuple(elements, names);
  }
  if (type->is("predefined_type")) {
    if (type->text() == "nint" || type->text() == "nuint")
      return get(type->text() == "nint" ? Type::Long : Type::ULong);
    for (auto [kind, row] : llvm::enumerate(kPrimitives))
      if (row.keyword == type->text())
        return &types[kind];
  }
  const Type *found = findEntity(type, context).type;
  return found ? found : getForeign(type);
}

const Type *Program::findBase(const Type *type) {
  for (const TypeDeclaration::Part &part : type->declaration->parts)
    if (const Node *bases = part.node->find("base_list"); bases && type->kind != Type::Enum)
      if (const Type *base = resolve(bases->parts()[0], {type, part.imports});
          base->declaration && !base->declaration->node()->is("interface_declaration"))
        return base;
  return nullptr;
}

/// A primitive type's members are those of its struct in the library.
static const TypeDeclaration *declarationOf(const Type *type,
                                            const llvm::StringMap<TypeDeclaration *> &library) {
  return type->kind < Type::Void ? library.lookup(kPrimitives[type->kind].name) : type->declaration;
}

Program::Found Program::findMembers(const Type *type, StringRef name) {
  // Stand-ins of the user's own would give every thread the index 0.
  if (type->declaration && !type->declaration->isLibrary() &&
      llvm::is_contained<StringRef>({"Kernel", "KernelContext", "AtomicOps"}, type->name))
    if (Found intrinsic = findMembers(getLibraryType(type->name), name))
      return intrinsic;
  Found found;
  for (unsigned level = 0; type && level < kDeepestLookup; ++level) {
    const TypeDeclaration *declaration = declarationOf(type, libraryTypes);
    if (!declaration)
      break;
    found.members = declaration->byName.lookup(name);
    if (type->kind == Type::Enum && declaration->isLibrary())
      for (const Member *member : declaration->members)
        if (found.members.empty() && name.equals_insensitive(member->name))
          found.members = {member};
    if (!found.members.empty()) {
      found.owner = type;
      break;
    }
    Type declared{.kind = Type::Foreign, .name = "", .declaration = declaration};
    type = findBase(type->declaration ? type : &declared);
  }
  return found;
}

Program::Found Program::findVisible(const Context &context, StringRef name) {
  for (const Type *type = context.owner; type;) {
    if (Found found = findMembers(type, name))
      return found;
    const TypeDeclaration *outer = type->declaration ? type->declaration->outer : nullptr;
    type = outer ? getInstance(outer) : nullptr;
  }
  for (const Imports *imports = context.imports; imports; imports = imports->outer) {
    Found all;
    for (const Node *directive : listUsings(*imports))
      if (directive->has("static"))
        if (Found found =
                findMembers(resolve(directive->parts().back(), {nullptr, imports}), name)) {
          all.owner = found.owner;
          llvm::append_range(all.members, found.members);
        }
    if (all)
      return all;
  }
  return findMembers(getInstance(topLevel), name);
}

std::vector<const Member *> Program::findExtensions(StringRef name) {
  return extensions.lookup(name);
}

std::vector<std::string> Program::listNames(const Type *type) {
  std::vector<std::string> names;
  for (unsigned level = 0; type && level < kDeepestLookup; ++level) {
    const TypeDeclaration *declaration = declarationOf(type, libraryTypes);
    if (!declaration)
      break;
    for (const Member *member : declaration->members)
      if (!member->node->has("private") || !declaration->isLibrary())
        names.push_back(member->name);
    type = type->declaration ? findBase(type) : nullptr;
  }
  return names;
}

Context Program::contextOf(const Member *member, const Type *owner) {
  bool isOwn = owner && declarationOf(owner, libraryTypes) == member->owner;
  return {isOwn ? owner : getInstance(member->owner), member->imports};
}

} // namespace dcc::csharp
