// Clang says nothing when code uses a declaration that had an error, and may drop the statement. So
// what a kernel needs is found from the words in its text, and not from its AST.
#include "frontend/cpp/cuda/HostCode.h"
#include "frontend/cpp/Definitions.h"
#include "frontend/cpp/ModuleEmitter.h"
#include "frontend/cpp/cuda/Tokens.h"
#include "frontend/cpp/facts/HeldErrors.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticIDs.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace dcc {
namespace {

using Word = CudaTokens::Word;

/// A declaration in a namespace, or a method.
struct Unit {
  NamedDecl *decl;
  SourceLocation begin, end;
  bool isNeeded = false;

  const FunctionDecl *getFunction() const { return dyn_cast<FunctionDecl>(decl); }
  bool isKernel() const { return hasMark(decl, "cuda::global"); }
};

class Sorter {
public:
  Sorter(ModuleEmitter &module, ArrayRef<Word> words)
      : module(module), sources(module.ast.getSourceManager()), words(words) {
    addUnits(module.ast.getTranslationUnitDecl());
    markHostSetVariables();
    for (size_t index = 0; index < units.size(); ++index)
      if (units[index].isKernel() || hidesKernel(units[index]))
        need(index);
    hasLostKernel = llvm::any_of(words, [&](const Word &word) {
      return word.name->isStr("__dcc_kernel") && !findUnit(word.location);
    });
  }

  void sort(HeldErrors &held) {
    // If the cause of a failure cannot be found, everything is shown.
    bool isShown = llvm::any_of(held.getGroups(), [&](HeldErrors::Group group) {
      return isError(group) && bearsOnKernel(group);
    });
    bool hasKernel = llvm::any_of(units, std::mem_fn(&Unit::isKernel));
    bool isDamaged = llvm::any_of(
        units, [](const Unit &unit) { return unit.isNeeded && unit.decl->isInvalidDecl(); });
    if (!hasKernel || (isDamaged && !isShown))
      return;
    held.drop([&](HeldErrors::Group group) {
      if (bearsOnKernel(group))
        return false;
      if (isError(group)) {
        const Unit *unit = findUnit(group.front().getLocation());
        module.hiddenErrors.try_emplace(unit ? unit->getFunction() : nullptr, group.front());
      }
      return true;
    });
  }

private:
  static bool isError(HeldErrors::Group group) {
    return group.front().getLevel() >= DiagnosticsEngine::Error;
  }

  bool isBefore(SourceLocation lhs, SourceLocation rhs) const {
    return sources.isBeforeInTranslationUnit(lhs, rhs);
  }

  /// Whether device code may name it. The emitter sees to it that the rest stays out of kernels.
  static bool servesDevice(const NamedDecl *decl) {
    if (hasMark(decl, "cuda::device") || hasMark(decl, "cuda::constant") ||
        hasMark(decl, "cuda::shared"))
      return true;
    if (const auto *function = dyn_cast<FunctionDecl>(decl))
      return function->isConstexpr();
    const auto *variable = dyn_cast<VarDecl>(decl);
    return !variable || variable->isConstexpr() ||
           variable->getType().isConstant(decl->getASTContext());
  }

  void addUnit(NamedDecl *decl, SourceRange range) {
    if (range.isInvalid())
      return;
    if (servesDevice(decl))
      named[decl->getIdentifier()].push_back(units.size());
    if (const auto *enumeration = dyn_cast<EnumDecl>(decl))
      for (const EnumConstantDecl *enumerator : enumeration->enumerators())
        named[enumerator->getIdentifier()].push_back(units.size());
    units.push_back({decl, sources.getExpansionLoc(range.getBegin()),
                     sources.getExpansionRange(range.getEnd()).getEnd()});
  }

  void addUnits(const DeclContext *scope) {
    for (Decl *decl : scope->decls()) {
      if (decl->isImplicit() ||
          module.isInSystemHeader(sources.getExpansionLoc(decl->getLocation())))
        continue;
      SourceRange range = decl->getSourceRange();
      if (auto *generic = dyn_cast<TemplateDecl>(decl); generic && generic->getTemplatedDecl())
        decl = generic->getTemplatedDecl();
      auto *unit = dyn_cast<NamedDecl>(decl);
      if (unit && !isa<NamespaceDecl>(decl) && (!scope->isRecord() || isa<FunctionDecl>(decl)))
        addUnit(unit, range);
      if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(decl))
        addUnits(cast<DeclContext>(decl));
    }
  }

  ArrayRef<Word> getWords(const Unit &unit) const {
    const Word *first = llvm::partition_point(
        words, [&](const Word &word) { return isBefore(word.location, unit.begin); });
    const Word *last = llvm::partition_point(
        words, [&](const Word &word) { return !isBefore(unit.end, word.location); });
    return {first, std::max(first, last)};
  }

  /// After a missing brace, the parser takes a kernel for a part of what comes before it.
  bool hidesKernel(const Unit &unit) const {
    return unit.getFunction() && llvm::any_of(getWords(unit), [](const Word &word) {
             return word.name->isStr("__dcc_kernel");
           });
  }

  void need(size_t first) {
    SmallVector<size_t> pending{first};
    while (!pending.empty()) {
      Unit &unit = units[pending.pop_back_val()];
      if (std::exchange(unit.isNeeded, true))
        continue;
      for (const Word &word : getWords(unit))
        if (auto found = named.find(word.name); found != named.end())
          llvm::append_range(pending, std::exchange(found->second, {}));
    }
  }

  /// As by `cudaMemcpyToSymbol(name, ...)` or `cudaGetSymbolAddress((void **)&address, name)`.
  void markHostSetVariables() {
    constexpr size_t kReach = 3;
    for (auto [index, word] : llvm::enumerate(words)) {
      StringRef function = word.name->getName();
      if (!function.contains("ToSymbol") && !function.ends_with("SymbolAddress"))
        continue;
      for (const Word &argument :
           words.drop_front(index + 1).take_front(function.contains("ToSymbol") ? 1 : kReach))
        for (size_t unit : named.lookup(argument.name))
          if (NamedDecl *decl = units[unit].decl; isa<VarDecl>(decl))
            decl->addAttr(
                AnnotateAttr::CreateImplicit(module.ast, "cuda::set_by_host", nullptr, 0));
    }
  }

  /// The innermost.
  const Unit *findUnit(SourceLocation location) const {
    if (location.isInvalid())
      return nullptr;
    location = sources.getExpansionLoc(location);
    for (const Unit &unit : llvm::reverse(units))
      if (!isBefore(location, unit.begin) && !isBefore(unit.end, location))
        return &unit;
    return nullptr;
  }

  /// An error in the body of a valid function counts only once a kernel calls it.
  bool isInDeviceCode(const StoredDiagnostic &diagnostic) const {
    const Unit *unit = findUnit(diagnostic.getLocation());
    if (!unit || !unit->isNeeded)
      return false;
    return !unit->getFunction() || unit->isKernel() || unit->decl->isInvalidDecl() ||
           hidesKernel(*unit) || diagnostic.getLevel() < DiagnosticsEngine::Error;
  }

  bool bearsOnKernel(HeldErrors::Group group) const {
    const StoredDiagnostic &first = group.front();
    unsigned id = first.getID();
    bool isLexical = id >= diag::DIAG_START_LEX && id < diag::DIAG_START_PARSE;
    if (first.getLevel() == DiagnosticsEngine::Fatal ||
        (first.getLocation().isInvalid() && id < diag::DIAG_START_PARSE) ||
        id >= diag::DIAG_UPPER_LIMIT ||
        ((isLexical || hasLostKernel) && !findUnit(first.getLocation())))
      return true;
    if (first.getLocation().isValid() &&
        !module.isInSystemHeader(sources.getExpansionLoc(first.getLocation())))
      return isInDeviceCode(first);
    return llvm::any_of(group, [&](const StoredDiagnostic &note) {
      const Unit *unit = findUnit(note.getLocation());
      return unit && unit->isNeeded && unit->getFunction();
    });
  }

  ModuleEmitter &module;
  const SourceManager &sources;
  ArrayRef<Word> words;
  /// Whether the parser may have skipped one, after an error between declarations.
  bool hasLostKernel = false;
  /// Each comes before those within it.
  std::vector<Unit> units;
  /// Those that device code may mean by a word.
  llvm::DenseMap<const IdentifierInfo *, SmallVector<size_t, 1>> named;
};

} // namespace

void ignoreHostCode(ModuleEmitter &module, const CudaTokens &tokens, HeldErrors &held) {
  Sorter(module, tokens.getWords()).sort(held);
}

} // namespace dcc
