// Places the fields of a struct as .NET does in sequential or explicit layout.
#include "frontend/csharp/meaning/Binder.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcc::csharp {

/// Each copy of a struct moves its scalars one by one.
static constexpr int64_t kLargestStruct = 1 << 16;
static constexpr unsigned kDeepestStruct = 48;

class Program::StructLayout {
public:
  StructLayout(Program &program, Type &type) : program(program), type(type) {}

  void run() {
    if (type.declaration) {
      readAttributes();
      for (const Member *member : type.declaration->members)
        addMember(member);
    }
    int64_t end = 0;
    for (Field &field : type.fields)
      if (!type.flaw)
        end = std::max(end, place(field, end));
    type.size = llvm::alignTo(std::max<int64_t>({1, end, declaredSize}), type.alignment);
    if (type.size > kLargestStruct)
      refuse({}, "it has more than " + Twine(kLargestStruct) + " bytes");
    else if (declaredSize > end && declaredSize != type.size)
      refuse({}, "its Size is not a multiple of its alignment");
  }

private:
  void refuse(Position position, const Twine &reason) {
    if (!position.file && type.declaration)
      position = type.declaration->node()->get("name")->position();
    if (!type.flaw)
      type.flaw = {position, reason.str()};
  }

  int64_t evaluate(const Node *value) {
    Context context{&type, type.declaration->parts[0].imports};
    const Expr *result = Binder(program, context).bindConstant(value, program.get(Type::Int));
    return std::max<int64_t>(0, result->value.integer);
  }

  void readAttributes() {
    for (const TypeDeclaration::Part &part : type.declaration->parts)
      if (part.node->problem)
        refuse(part.node->problem->position, part.node->problem->text);
    for (const Node *attribute : type.declaration->findAttributes("InlineArray"))
      for (const Node *argument : argumentsOf(attribute))
        inlineCount = evaluate(argument->parts().back());
    for (const Node *attribute : type.declaration->findAttributes("StructLayout"))
      for (const Node *argument : argumentsOf(attribute)) {
        const Node *value = argument->parts().back();
        if (argument->name() == "Pack")
          pack = evaluate(value);
        else if (argument->name() == "Size")
          declaredSize = evaluate(value);
        else if (value->name() == "Explicit")
          isExplicit = true;
        else if (value->name() != "Sequential" && argument->name() != "CharSet")
          refuse(value->position(), "its layout is neither Sequential nor Explicit");
      }
  }

  static bool hasHiddenField(const Member *member) {
    const Node *setter = member->findAccessor(/*sets=*/true);
    bool mixes = setter && static_cast<bool>(setter->get("body")) == member->isStored();
    return mixes || member->node->has("partial") || member->node->any([&](const Node *node) {
      return node->text() == "field" && !member->owner->byName.contains("field");
    });
  }

  void addMember(const Member *member) {
    bool mayBeField = member->kind == Member::Broken || member->kind == Member::Property;
    if (member->isStatic)
      return;
    if (const Message *problem = member->node->problem; problem && mayBeField)
      return refuse(problem->position, problem->text);
    if (member->kind == Member::Property && hasHiddenField(member))
      return refuse(member->position(), "a property is partial, or uses 'field'");
    if (!member->isStored())
      return;
    if (member->getTypeNode()->is("ref_type"))
      return refuse(member->position(), "it has a ref field");
    Field field{member->name,
                program.resolve(member->getTypeNode(), program.contextOf(member, &type)), member, 0,
                inlineCount};
    if (const Node *bounds = member->declarator->find("bracketed_argument_list"))
      field.count = std::max<int64_t>(1, evaluate(bounds->parts()[0]->parts().back()));
    for (const Node *attribute : findAttributes(member->node, "FieldOffset"))
      for (const Node *argument : argumentsOf(attribute))
        field.offset = evaluate(argument->parts().back());
    type.fields.push_back(field);
  }

  /// Returns where it ends.
  int64_t place(Field &field, int64_t start) {
    Position position = field.member ? field.member->position() : Position();
    if (std::optional<Type::Flaw> inner = program.layOut(field.type)) {
      type.flaw = inner;
      type.flaw->member = field.name + (inner->member.empty() ? "" : ".") + inner->member;
      if (!inner->position.file)
        type.flaw->position = position;
      return start;
    }
    int64_t alignment = field.type->alignment;
    if (!isExplicit)
      field.offset = llvm::alignTo(start, pack ? std::min(pack, alignment) : alignment);
    int64_t end = field.offset + field.type->size * std::max<int64_t>(1, field.count);
    type.alignment = std::max(type.alignment, alignment);
    type.hasOverlap |= field.offset < start;
    type.hasAddressField |= field.type->holdsAddress();
    if (field.offset % alignment != 0)
      refuse(position, quote(field.name) + " is not aligned");
    else if (isExplicit && field.type->holdsAddress())
      refuse(position, "it has a span and an explicit layout");
    else if (pack && pack < type.alignment)
      refuse({}, "its Pack is less than the alignment of a field");
    return end;
  }

  Program &program;
  Type &type;
  int64_t pack = 0, declaredSize = 0, inlineCount = 0;
  bool isExplicit = false;
};

std::optional<Type::Flaw> Program::layOut(const Type *type) {
  if (type->kind == Type::Foreign || type->kind == Type::String || type->kind == Type::Void)
    return Type::Flaw{{}, "it is not a type of the kernel language", "", type};
  if (type->kind == Type::Span || (type->kind == Type::Queue && type->element))
    return layOut(type->element);
  if (type->kind != Type::Struct || type->layout == Type::Done)
    return type->flaw;
  if (type->layout == Type::InProgress || depth > kDeepestStruct)
    return Type::Flaw{{}, "it holds itself, or its structs nest too deeply"};
  llvm::SaveAndRestore deeper(depth, depth + 1);
  type->layout = Type::InProgress;
  StructLayout(*this, const_cast<Type &>(*type)).run();
  type->layout = Type::Done;
  return type->flaw;
}

} // namespace dcc::csharp
