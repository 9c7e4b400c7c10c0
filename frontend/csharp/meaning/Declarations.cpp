// Collects the types and members of each file.
#include "frontend/csharp/meaning/Program.h"

namespace dcc::csharp {

static std::string qualify(StringRef outer, StringRef name) {
  return (outer + (outer.empty() ? "" : ".") + name).str();
}

static bool isReleasedNamespace(StringRef space) {
  return space == "DotCompute" || space.starts_with("DotCompute.Generators") ||
         space.starts_with("DotCompute.Abstractions");
}

static bool holdsKernel(const Node *node) {
  return node->text().contains("Kernel]") || node->text().contains("Kernel(") ||
         llvm::any_of(node->members, holdsKernel);
}

void Program::addFile(const Node *root) {
  if (!topLevel) {
    topLevel = &declarations.emplace_back();
    topLevel->parts.push_back({root, nullptr});
  }
  addMembers(root, &allImports.emplace_back(), nullptr);
}

Imports *Program::openNamespace(const Node *name, Imports *outer) {
  if (const Node *qualifier = name->get("qualifier"))
    outer = openNamespace(qualifier, outer);
  std::string space = qualify(outer->space, name->name());
  namespaces.insert(space);
  return &allImports.emplace_back(Imports{outer, space, {}});
}

void Program::addMembers(const Node *node, Imports *imports, TypeDeclaration *owner) {
  for (const Node *member : node->members) {
    if (member->is("using_directive"))
      (member->has("global") ? globalUsings : imports->usings).push_back(member);
    else if (member->is("file_scoped_namespace_declaration"))
      imports = openNamespace(member->get("name"), imports);
    else if (member->is("namespace_declaration"))
      addMembers(member, openNamespace(member->get("name"), imports), nullptr);
    else if (member->is("class_declaration", "struct_declaration", "record_declaration",
                        "enum_declaration", "interface_declaration"))
      addType(member, imports, owner);
    else if (member->is("broken") && llvm::any_of(member->members, holdsKernel))
      messages.error(member->problem->position, member->problem->text);
    else
      addMember(member, imports, owner ? owner : topLevel);
  }
}

void Program::addType(const Node *node, Imports *imports, TypeDeclaration *outer) {
  std::vector<StringRef> parameters;
  if (const Node *list = node->find("type_parameter_list"))
    for (const Node *parameter : list->parts())
      parameters.push_back(parameter->name());
  std::string fullName = qualify(outer ? outer->fullName : imports->space, node->name());
  std::string arity = parameters.empty() ? "" : "`" + std::to_string(parameters.size());
  std::string ownKey = node->name().str() + arity;
  // A copy of the library among the sources has only stand-ins for the intrinsics.
  if (!node->file->isLibrary && !outer && libraryTypes.contains(ownKey) &&
      isReleasedNamespace(imports->space) &&
      libraryTypes[ownKey]->fullName.starts_with("DotCompute") && node->name() != "Kernel")
    return;
  TypeDeclaration *&entry =
      node->file->isLibrary ? libraryTypes[ownKey] : userTypes[fullName + arity];
  TypeDeclaration *type = entry;
  if (!type || !node->has("partial")) {
    type = &declarations.emplace_back();
    type->name = node->name();
    type->fullName = fullName;
    type->outer = outer;
    type->parameters = parameters;
    if (entry)
      entry->isAmbiguous = true;
    else
      entry = type;
  }
  type->parts.push_back({node, imports});

  if (node->is("enum_declaration"))
    for (const Node *item : node->get("body")->findAll("enum_member_declaration"))
      add(type, {Member::Enumerator, item->name().str(), item, item, type, imports, true});
  addMembers(node, imports, type);
  const Node *primary = node->find("parameter_list");
  if (!primary)
    return;
  size_t count = type->members.size();
  if (node->is("record_declaration"))
    for (const Node *item : primary->findAll("parameter"))
      if (item->get("type") && !type->byName.contains(item->name()))
        add(type, {Member::Positional, item->name().str(), item, item, type, imports, false});
  std::rotate(type->members.begin(), type->members.begin() + count, type->members.end());
  add(type, {Member::Constructor, ".ctor", node, node, type, imports, false});
}

void Program::addMember(const Node *node, const Imports *imports, TypeDeclaration *owner) {
  bool isStatic = node->has("static") || node->has("const");
  auto addOne = [&](Member::Kind kind, const Twine &name, const Node *declarator = nullptr) {
    add(owner, {kind, name.str(), node, declarator ? declarator : node, owner, imports, isStatic});
  };
  // A member that implements an interface's by name can be reached only through the interface.
  StringRef name = node->find("explicit_interface_specifier") ? "<hidden>" : node->name();
  if (node->is("field_declaration", "event_field_declaration")) {
    for (const Node *item : node->find("variable_declaration")->findAll("variable_declarator"))
      addOne(node->has("const") ? Member::Constant : Member::Field, item->name(), item);
  } else if (node->is("property_declaration")) {
    addOne(Member::Property, name);
  } else if (node->is("method_declaration")) {
    // Of a partial method's two declarations, one has the body.
    if (!node->has("partial") || node->get("body"))
      addOne(Member::Method, name);
  } else if (node->is("indexer_declaration")) {
    addOne(Member::Indexer, name.empty() ? "this[]" : name);
  } else if (node->is("constructor_declaration")) {
    addOne(Member::Constructor, isStatic ? ".cctor" : ".ctor");
  } else if (node->is("operator_declaration")) {
    addOne(Member::Method, (node->has("checked") ? "checked operator" : "operator") +
                               node->get("operator")->text());
  } else if (node->is("conversion_operator_declaration")) {
    addOne(Member::Method, Twine(node->has("checked") ? "checked " : "") +
                               (node->has("implicit") ? "operator implicit" : "operator explicit"));
  } else if (node->is("broken")) {
    addOne(Member::Broken, name);
  }
}

void Program::add(TypeDeclaration *owner, Member member) {
  const Member *added = &members.emplace_back(std::move(member));
  owner->members.push_back(added);
  owner->byName[added->name].push_back(added);
  if (!added->node->file->isLibrary)
    userMembers.push_back(added);
  if (const Node *list = added->node->get("parameters"); added->kind == Member::Method && list &&
                                                         list->find("parameter") &&
                                                         list->find("parameter")->has("this"))
    extensions[added->name].push_back(added);
}

const Member *Program::addLocalFunction(const Node *node, const Context &context) {
  return &members.emplace_back(Member{Member::Method, node->name().str(), node, node,
                                      context.owner->declaration, context.imports, true});
}

} // namespace dcc::csharp
