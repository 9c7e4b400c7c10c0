#include "frontend/csharp/meaning/Types.h"

namespace dcc::csharp {

const Node *Member::getTypeNode() const {
  const Node *typed = node == declarator ? node : declarator->parent;
  return typed->get("returns") ? typed->get("returns") : typed->get("type");
}

const Node *Member::getInitializer() const {
  return kind == Positional ? nullptr : declarator->after("=");
}

const Node *Member::findAccessor(bool sets) const {
  const Node *accessors = node->get("accessors");
  if (!accessors)
    return sets ? nullptr : node;
  for (const Node *accessor : accessors->findAll("accessor_declaration"))
    if (accessor->has("get") != sets)
      return accessor;
  return nullptr;
}

bool Member::isStored() const {
  if (kind != Property)
    return kind == Field || kind == Positional;
  const Node *getter = findAccessor(/*sets=*/false);
  return getter && getter != node && !getter->get("body") && !node->has("partial") &&
         !node->has("extern") && !node->has("abstract") && !node->problem;
}

Position Member::position() const {
  const Node *name = declarator->get("name");
  return (name ? name : declarator)->position();
}

Node::List TypeDeclaration::findAttributes(StringRef attribute) const {
  Node::List found;
  for (const Part &part : parts)
    found.append(csharp::findAttributes(part.node, attribute));
  return found;
}

} // namespace dcc::csharp
