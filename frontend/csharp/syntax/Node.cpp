#include "frontend/csharp/syntax/Node.h"

namespace dcc::csharp {

const Node *Node::get(StringRef name) const {
  const auto *found =
      llvm::find_if(children, [&](const Node *child) { return child->field == name; });
  return found == children.end() ? nullptr : *found;
}

const Node *Node::find(StringRef wanted) const {
  const auto *found = llvm::find_if(children, [&](const Node *child) { return child->is(wanted); });
  return found == children.end() ? nullptr : *found;
}

Node::List Node::findAll(StringRef wanted) const {
  return List(
      llvm::make_filter_range(children, [&](const Node *child) { return child->is(wanted); }));
}

const Node *Node::after(StringRef token) const {
  for (auto [first, second] : llvm::zip(children, llvm::drop_begin(children, !children.empty())))
    if (first->is(token))
      return second;
  return nullptr;
}

Node::List Node::parts() const {
  return List(llvm::make_filter_range(
      children, [](const Node *child) { return child->isNamed || child->is("this"); }));
}

bool Node::has(StringRef keyword) const {
  return llvm::any_of(children, [&](const Node *child) {
    return child->is(keyword) || (child->is("modifier") && child->text() == keyword);
  });
}

bool Node::any(llvm::function_ref<bool(const Node *)> test) const {
  return test(this) || llvm::any_of(children, [&](const Node *child) { return child->any(test); });
}

StringRef Node::name() const {
  if (is("identifier", "predefined_type"))
    return text().ltrim('@');
  const Node *inner = is("generic_name", "broken") ? find("identifier") : get("name");
  return inner ? inner->name() : "";
}

Node::List findAttributes(const Node *declaration, StringRef name) {
  Node::List found;
  for (const Node *list : declaration->findAll("attribute_list"))
    for (const Node *attribute : list->findAll("attribute"))
      if (StringRef written = attribute->name();
          written.consume_front(name) && (written.empty() || written == "Attribute"))
        found.push_back(attribute);
  return found;
}

Node::List argumentsOf(const Node *attribute) {
  const Node *list = attribute->find("attribute_argument_list");
  return list ? list->parts() : Node::List();
}

Node::List elementsOf(const Node *list) {
  Node::List items = list->parts();
  for (const Node *&item : items)
    while (item->is("collection_element", "expression_element"))
      item = item->children[0];
  return items;
}

} // namespace dcc::csharp
