// The facts about files, pragmas and signatures.
#include "frontend/csharp/emit/Facts.h"
#include "frontend/csharp/emit/FactBuilder.h"
#include "llvm/ADT/StringExtras.h"

namespace dcc::csharp {
namespace {

using Range = FactBuilder::Range;

bool mentions(const Node *root, llvm::ArrayRef<StringRef> words) {
  return root->any([&](const Node *node) {
    return node->is("identifier") && llvm::any_of(words, [&](StringRef word) {
             return word.equals_insensitive(node->name());
           });
  });
}

/// The nodes of a kind in a method, without those of the lambdas and local functions in it.
Node::List findOwn(const Node *root, StringRef kind) {
  Node::List found;
  for (const Node *child : root->children) {
    if (child->is(kind))
      found.push_back(child);
    if (!child->is("local_function_statement", "lambda_expression", "anonymous_method_expression"))
      found.append(findOwn(child, kind));
  }
  return found;
}

class Recorder {
public:
  Recorder(mlir::ModuleOp module, Program &program) : facts(module.getContext()), program(program) {
    facts.setInsertionPointToEnd(module.getBody());
    auto op = facts.add<source::FactsOp>(facts.getUnknownLoc());
    op.setLanguage(source::InputLanguage::CSharp);
    facts.setInsertionPointToEnd(op.getBody());
  }

  void addFile(const ProjectFile &source) {
    const File *file = source.file;
    source::FileOp::create(facts, facts.getUnknownLoc(), file->path, file->text);
    for (StringRef rest = file->code; !(rest = rest.drop_until(isNameByte)).empty();) {
      StringRef word = rest.take_while(isNameByte);
      ++uses[word];
      rest = rest.substr(word.size());
    }
    auto add = [&](mlir::Location location, StringRef verb, llvm::ArrayRef<std::string> ids,
                   llvm::ArrayRef<mlir::Attribute> covers) {
      source::PragmaOp::create(facts, location, verb,
                               facts.getStrArrayAttr(llvm::to_vector_of<StringRef>(ids)),
                               facts.getArrayAttr(covers));
    };
    auto from = [&](unsigned first, size_t next) {
      return mlir::LocationAttr(
          facts.over(file, first,
                     next < file->pragmas.size() ? file->pragmas[next].offset : file->text.size()));
    };
    // No pragma brings back what the project turns off, or reaches into the next file.
    if (!source.noWarn.empty()) {
      add(facts.getUnknownLoc(), "disable", source.noWarn, from(0, file->pragmas.size()));
      add(facts.getUnknownLoc(), "restore", {}, {});
    }
    for (auto [index, pragma] : llvm::enumerate(file->pragmas)) {
      std::vector<std::string> ours = pragma.ids;
      llvm::erase_if(ours, [](StringRef id) { return !id.starts_with_insensitive("DC"); });
      bool isOurs = pragma.ids.empty() || !ours.empty();
      add(isOurs ? locate(*facts.getContext(), {file, pragma.offset}) : facts.getUnknownLoc(),
          pragma.verb, isOurs ? ours : pragma.ids, from(pragma.offset, index + 1));
    }
    if (!file->pragmas.empty())
      add(facts.getUnknownLoc(), "restore", {}, {});
  }

  void addFunction(const Function &function, const Kernel *kernel) {
    const Node *node = function.node, *result = function.member->getTypeNode();
    auto op = facts.add<source::FunctionOp>(facts.at(node->get("name")));
    op.setFunctionName(qualifiedName(function.member));
    op.setKernel(kernel != nullptr);
    if (function.result->kind != Type::Void && !(kernel && kernel->style == Kernel::PerMessage)) {
      op.setResultType(result->text());
      if (!program.layOut(function.result) && !function.result->holdsAddress())
        op.setResultElement(result->text());
    }
    op.setReceiver(function.self != nullptr);
    op.setUsesReceiver(function.self && usesReceiver(function));
    op.setCoroutine(node->has("async"));
    op.setDocumented(node->file->documented.contains(node->begin));
    op.setExported(node->has("public"));
    op.setReferenced(uses.lookup(function.member->name) > 1 || node->has("override") ||
                     node->has("virtual"));
    op.setReadsIndices(
        mentions(node, {"ThreadId", "ThreadIdx", "BlockId", "BlockIdx", "GlobalId"}));
    op.setReadsRows(node->any([](const Node *inner) {
      return inner->is("member_access_expression") &&
             (inner->name() == "Y" || inner->name() == "Z") &&
             inner->children[0]->name().contains("Id");
    }));
    op.setHostOnly(node->find("type_parameter_list") || node->any([](const Node *inner) {
      return inner->is("string_literal", "lambda_expression", "try_statement", "throw_statement",
                       "query_expression", "array_creation_expression", "stackalloc_expression");
    }));
    mlir::OpBuilder::InsertionGuard guard(facts);
    facts.setInsertionPointToEnd(op.getBody());
    for (const Parameter &parameter : function.parameters)
      addParameter(function, parameter);
    addDeclaration(function, kernel);
    if (op.getResultType())
      addReturns(node);
  }

  void addBound(const Function &function, bool isThreadIdLocal) {
    for (auto [element, isIndirect] : function.readOnlyWrites) {
      const Variable *span = element->operands[0]->variable;
      auto op = facts.add<source::ReadOnlyWriteOp>(facts.at(element->at));
      op.setSpan(span->name);
      op.setIndirect(isIndirect);
      op.setMarksAttr(findMarks(span->node->parent->get("type")));
    }
    for (const Expr *read : function.builtins)
      if (read->name == "ambiguous_id" && !isThreadIdLocal)
        source::AmbiguousIdOp::create(facts, facts.at(read->at), facts.range(read->at),
                                      "ThreadIdx");
    recordBody(facts, function);
  }

private:
  bool usesReceiver(const Function &function) {
    return function.node->any([&](const Node *node) {
      if (!node->is("identifier") || node->field == "name")
        return node->is("this", "base");
      return llvm::any_of(program.findMembers(function.context.owner, node->name()).members,
                          [](const Member *member) { return !member->isStatic; });
    });
  }

  mlir::ArrayAttr findMarks(const Node *type) {
    if (type && type->is("qualified_name"))
      type = type->get("name");
    if (!type || !type->is("generic_name") || type->name() != "ReadOnlySpan")
      return {};
    return facts.getArrayAttr(facts.range(type->children[0]));
  }

  static source::Defect classify(const Parameter &parameter, const Type::Flaw &flaw) {
    if (parameter.passing == Parameter::Ref || parameter.passing == Parameter::Out)
      return source::Defect::Reference;
    if (StringRef(flaw.culprit->name).ends_with("*"))
      return source::Defect::Pointer;
    return flaw.culprit->kind == Type::Span ? source::Defect::NestedSpan : source::Defect::Foreign;
  }

  void addParameter(const Function &function, const Parameter &parameter) {
    const Variable *variable = parameter.variable;
    auto op = facts.add<source::ParameterOp>(facts.at(variable->node));
    op.setParameterName(variable->name);
    op.setSpan(variable->type->kind == Type::Span);
    op.setMarksAttr(findMarks(parameter.type));
    std::optional<Type::Flaw> flaw = findDefect(program, parameter);
    if (!flaw)
      return;
    flaw->culprit = flaw->culprit ? flaw->culprit : variable->type;
    op.setDefect(classify(parameter, *flaw));
    op.setCulprit(op.getDefect() == source::Defect::Reference ? "ref " + flaw->culprit->name
                                                              : flaw->culprit->name);
    if (!flaw->member.empty()) {
      op.setMember(flaw->member);
      op.setMemberLocationAttr(locate(*facts.getContext(), flaw->position));
    }
    const Node *container = parameter.type, *element = nullptr;
    if (container && container->is("qualified_name"))
      container = container->get("name");
    if (container && container->is("pointer_type"))
      element = container->get("type");
    else if (container && container->is("generic_name") &&
             llvm::is_contained<StringRef>({"List", "IList", "IReadOnlyList", "ArraySegment"},
                                           container->name()))
      element = container->children[1]->parts()[0];
    if (element && !program.layOut(program.resolve(element, function.context))) {
      op.setElement(element->text());
      op.setTypesAttr(facts.getArrayAttr(facts.range(parameter.type)));
    }
  }

  /// With the blanks up to the next token.
  Range rangeWithGap(const Node *node) {
    StringRef text = node->file->text;
    return facts.range(node->file, node->begin,
                       std::min(text.size(), text.find_first_not_of(" \t\r\n", node->end)));
  }

  /// `async`, and the statements that only wait; null if any other awaits.
  mlir::ArrayAttr findSuspensions(const Node *method) {
    if (method->get("returns")->is("generic_name"))
      return {};
    llvm::SmallVector<mlir::Attribute> ranges;
    for (const Node *modifier : method->findAll("modifier"))
      if (modifier->text() == "async")
        ranges.push_back(rangeWithGap(modifier));
    for (const Node *await : findOwn(method, "await_expression")) {
      const Node *task = await->parts()[0], *statement = await->parent;
      task = task->is("invocation_expression") ? task->children[0] : task;
      if (!statement->is("expression_statement") || !statement->parent->is("block") ||
          !llvm::is_contained<StringRef>({"Delay", "Yield", "CompletedTask"}, task->name()))
        return {};
      ranges.push_back(rangeWithGap(statement));
    }
    return facts.getArrayAttr(ranges);
  }

  void addDeclaration(const Function &function, const Kernel *kernel) {
    const Node *node = function.node, *result = node->get("returns");
    const Node *first = *llvm::find_if_not(
        node->children, [](const Node *child) { return child->is("attribute_list"); });
    auto op = facts.add<source::DeclarationOp>(facts.at(node));
    op.setDefinition(true);
    op.setStartAttr(facts.before(node));
    op.setResultTypeAttr(facts.range(result));
    op.setNextParameterAttr(facts.before(node->get("parameters")->children.back()));
    op.setQualifiersAttr(facts.before(result));
    // What a fix adds is `[Kernel]`, or `static`, or else the arguments of `[Kernel]`.
    op.setSpecifiersAttr(!kernel         ? facts.before(first)
                         : function.self ? facts.before(result)
                                         : facts.after(kernel->attribute));
    if (node->has("async"))
      op.setSuspensionsAttr(findSuspensions(node));
    const Node *list = kernel ? kernel->attribute->find("attribute_argument_list") : nullptr;
    if (!list)
      return;
    if (list->parts().empty())
      op.setOrdered(true);
    for (const Node *argument : list->parts()) {
      op.setMarkerAttr(facts.range(argument));
      if (argument->name() == "MemoryConsistency") {
        op.setOrdered(true);
        op.setOrderAttr(facts.range(argument->parts().back()));
      }
    }
  }

  void addReturns(const Node *method) {
    for (const Node *exit : findOwn(method, "return_statement")) {
      if (exit->parts().empty())
        continue;
      const Node *value = exit->parts()[0];
      bool isLast = exit->parent == method->get("body") && exit->parent->parts().back() == exit;
      source::ReturnOp::create(facts, facts.at(exit), facts.range(exit), facts.range(value),
                               exit->parent->is("block"), isLast, isPure(value, nullptr), false);
    }
  }

  FactBuilder facts;
  Program &program;
  /// How often each word stands in the code.
  llvm::StringMap<unsigned> uses;
};

} // namespace

void recordFacts(mlir::ModuleOp module, Program &program, const std::vector<Kernel> &kernels,
                 const std::vector<ProjectFile> &files, bool isThreadIdLocal) {
  Recorder recorder(module, program);
  for (const ProjectFile &file : files)
    recorder.addFile(file);
  llvm::DenseSet<const Member *> marked;
  llvm::SetVector<const Function *> bound;
  for (const Kernel &kernel : kernels) {
    marked.insert(kernel.function->member);
    recorder.addFunction(*kernel.function, &kernel);
    bound.insert_range(findReachable(kernel.function));
  }
  // What is wrong in a method that no kernel calls is the C# compiler's to say.
  Messages messages = program.messages;
  for (const Member *member : program.getMembers())
    if (member->node->is("method_declaration") && member->isStatic && !member->node->problem &&
        member->getTypeNode()->text() == "void" && !marked.contains(member))
      recorder.addFunction(*program.getFunction(member, member->node, nullptr), nullptr);
  program.messages = messages;
  for (const Function *function : bound)
    if (function->body && !function->node->file->isLibrary)
      recorder.addBound(*function, isThreadIdLocal);
}

} // namespace dcc::csharp
