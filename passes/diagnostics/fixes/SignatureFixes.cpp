#include "passes/diagnostics/fixes/SignatureFixes.h"
#include "passes/diagnostics/fixes/Editor.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace dcc::source;

namespace dcc {

/// Whether its type can change with no other text than its declarations.
static bool isSelfContained(FunctionOp function) {
  return !function.getReferenced() && !function.getGeneric();
}

std::optional<Fix> markAsKernel(FunctionOp function) {
  Editor editor(function);
  for (DeclarationOp declaration : function.getOps<DeclarationOp>())
    editor.insertBefore(declaration.getSpecifiers(), editor.spellings.kernelAttribute + Twine(" "));
  return editor.finish("Mark '" + function.getFunctionName() + "' as a kernel");
}

static void storeReturned(Editor &editor, source::ReturnOp exit, StringRef span, StringRef type) {
  RangeAttr range = exit.getRange();
  std::string index = spell(editor.spellings.threadId, "x"), value = editor.read(exit.getValue());
  std::string condition = index + " < " + spell(editor.spellings.size, span);
  std::string head = "if (" + condition + ")";
  if (!exit.getPure() || exit.getLoose()) {
    // Every thread must compute it, even one with nowhere to store it.
    std::string name = editor.findFreshName("value", range);
    head = spell(editor.spellings.ifWithVariable, type, name,
                 editor.read(exit.getValue(), exit.getLoose()), condition);
    value = name;
  }
  std::string store = spell("{0}[{1}] = {2};", span, index, value);
  if (!exit.getInBlock())
    return editor.replace(range, "{ " + head + " " + store + " return; }");
  std::string text = editor.nest(range, head, store, /*inBraces=*/false);
  editor.replace(range, exit.getLast() ? text : text + editor.getLineBreak(range) + "return;");
}

std::optional<Fix> storeResult(FunctionOp function) {
  // Threads in different rows would store to one element.
  if (!isSelfContained(function) || !function.getResultElement() || function.getReadsRows() ||
      function.getOps<DeclarationOp>().empty())
    return std::nullopt;
  Editor editor(function);
  SmallVector<RangeAttr> scopes;
  for (DeclarationOp declaration : function.getOps<DeclarationOp>()) {
    scopes.push_back(join(declaration.getStart(), declaration.getNextParameterAttr()));
    if (declaration.getDefinition())
      for (source::ReturnOp exit : function.getOps<source::ReturnOp>())
        scopes.push_back(join(declaration.getStart(), exit.getRange()));
  }
  std::string span = editor.findFreshName("result", scopes);
  StringRef type = *function.getResultElement();
  StringRef comma = function.getOps<ParameterOp>().empty() ? "" : ", ";
  for (DeclarationOp declaration : function.getOps<DeclarationOp>()) {
    editor.replace(declaration.getResultTypeAttr(), "void");
    editor.replace(declaration.getNextParameterAttr(),
                   comma + spell(editor.spellings.span, type) + " " + span);
  }
  for (source::ReturnOp exit : function.getOps<source::ReturnOp>())
    storeReturned(editor, exit, span, type);
  return editor.finish("Store each thread's value in a span, '" + span + "'");
}

std::optional<Fix> makeStatic(FunctionOp function) {
  if (function.getUsesReceiver() || function.getReferenced())
    return std::nullopt;
  Editor editor(function);
  for (auto [index, declaration] : llvm::enumerate(function.getOps<DeclarationOp>())) {
    RangeAttr qualifiers = declaration.getQualifiersAttr();
    if (index == 0)
      editor.insertBefore(declaration.getSpecifiers(), "static ");
    if (!qualifiers || qualifiers.getBegin() != qualifiers.getEnd())
      editor.replace(qualifiers, "");
  }
  return editor.finish("Make '" + function.getFunctionName() + "' static");
}

std::optional<Fix> makeSynchronous(FunctionOp function) {
  if (!isSelfContained(function))
    return std::nullopt;
  Editor editor(function);
  for (DeclarationOp declaration : function.getOps<DeclarationOp>()) {
    if (!declaration.getSuspensions())
      return std::nullopt;
    editor.replace(declaration.getResultTypeAttr(), "void");
    for (RangeAttr suspension : declaration.getSuspensionsAttr().getAsRange<RangeAttr>())
      editor.replace(suspension, "");
  }
  return editor.finish("Make '" + function.getFunctionName() + "' synchronous");
}

std::optional<Fix> passAsSpan(ParameterOp parameter) {
  if (!isSelfContained(parameter.getParentOp()) || !parameter.getElement() || !parameter.getTypes())
    return std::nullopt;
  Editor editor(parameter);
  std::string span = spell(editor.spellings.span, *parameter.getElement());
  for (RangeAttr type : parameter.getTypesAttr().getAsRange<RangeAttr>()) {
    // As in `T &name`, where no space follows the type.
    std::string next = editor.read(
        RangeAttr::get(type.getContext(), type.getPath(), type.getEnd(), type.getEnd() + 1));
    editor.replace(type, StringRef(" \t\r\n,)").contains(next) ? span : span + " ");
  }
  return editor.finish("Pass '" + parameter.getParameterName() + "' as a " + span);
}

std::optional<Fix> makeWritable(Operation *fact, StringRef span, ArrayAttr marks) {
  if (!marks)
    return std::nullopt;
  Editor editor(fact);
  for (RangeAttr mark : marks.getAsRange<RangeAttr>())
    editor.replace(mark, editor.spellings.writableMark);
  return editor.finish("Make '" + span + "' writable");
}

std::optional<Fix> addComment(FunctionOp function) {
  Editor editor(function);
  // The name as it is written, with no template arguments and no scope.
  StringRef name = function.getFunctionName();
  name = name.take_front(name.ends_with(">") ? name.find('<') : name.size());
  name = name.substr(name.rfind(':') + 1);
  SmallVector<std::string> lines{spell(editor.spellings.summaryComment, name)};
  for (ParameterOp parameter : function.getOps<ParameterOp>())
    if (!parameter.getUnnamed())
      lines.push_back(spell(editor.spellings.parameterComment, parameter.getParameterName()));
  for (DeclarationOp declaration : function.getOps<DeclarationOp>())
    if (declaration.getDefinition())
      editor.insertLines(declaration.getStart(), lines);
  return editor.finish("Add a documentation comment");
}

} // namespace dcc
