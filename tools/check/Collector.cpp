#include "tools/check/Collector.h"

#include "mlir/IR/OwningOpRef.h"
#include "mlir/Pass/PassManager.h"
#include "passes/diagnostics/Pipeline.h"
#include "passes/diagnostics/Report.h"
#include "passes/diagnostics/signature/Passes.h"
#include "tools/check/Reproducer.h"
#include "llvm/ADT/SetVector.h"

#include <algorithm>

using namespace mlir;

namespace dcc::check {

static Place toPlace(FileLineColRange range) {
  return {range.getFilename().str(), range.getStartLine(), range.getStartColumn(),
          range.getEndLine(), range.getEndColumn()};
}

/// The place itself, and then each call that it was inlined at.
static void listFrames(Location location, std::vector<Place> &frames) {
  if (auto call = dyn_cast<CallSiteLoc>(location)) {
    listFrames(call.getCallee(), frames);
    listFrames(call.getCaller(), frames);
  } else if (auto range = dyn_cast<FileLineColRange>(location)) {
    frames.push_back(toPlace(range));
  } else if (auto name = dyn_cast<NameLoc>(location)) {
    listFrames(name.getChildLoc(), frames);
  } else if (auto fused = dyn_cast<FusedLoc>(location)) {
    size_t known = frames.size();
    for (Location part : fused.getLocations())
      if (frames.size() == known)
        listFrames(part, frames);
  }
}

static std::vector<Place> listFrames(Location location) {
  std::vector<Place> frames;
  listFrames(location, frames);
  if (frames.empty())
    frames.emplace_back();
  return frames;
}

static Level toLevel(DiagnosticSeverity severity) {
  if (severity == DiagnosticSeverity::Error)
    return Level::Error;
  return severity == DiagnosticSeverity::Warning ? Level::Warning : Level::Remark;
}

Finding toFinding(Diagnostic &diagnostic) {
  constexpr size_t kMostCalls = 10;
  std::vector<Place> frames = listFrames(diagnostic.getLocation());
  Finding finding{toLevel(diagnostic.getSeverity()), frames.front(), diagnostic.str(),
                  getRule(diagnostic)};
  if (finding.rule)
    finding.message.resize(finding.message.rfind(" ["));
  // The outermost call is in the kernel, so it stays.
  if (frames.size() > kMostCalls + 1)
    frames.erase(frames.begin() + kMostCalls, frames.end() - 1);
  for (const Place &call : llvm::drop_begin(frames))
    finding.notes.push_back({call, "called from"});
  for (Diagnostic &note : diagnostic.getNotes())
    finding.notes.push_back({listFrames(note.getLocation()).front(), note.str()});
  if (std::optional<Fix> fix = getFix(diagnostic)) {
    finding.fix = Finding::Fix{fix->title, {}};
    for (const Edit &edit : fix->edits)
      finding.fix->edits.push_back({toPlace(edit.range), edit.text});
  }
  return finding;
}

Collector::Collector(MLIRContext &context, const SourceOptions &options, Purpose purpose)
    : options(options), purpose(purpose), severities(options.warnings, purpose),
      handler(&context, [this](Diagnostic &diagnostic) { add(diagnostic); }) {}

void Collector::add(Diagnostic &diagnostic) {
  Finding finding = toFinding(diagnostic);
  Level own = finding.level;
  std::string file = finding.place.file.empty() ? options.inputName() : finding.place.file;
  finding.level =
      finding.rule ? severities.ofRule(*finding.rule, file, own) : severities.ofOther(own);
  hasSeenFatal |= finding.rule && finding.rule->kind == Rule::Fatal;
  ownErrors += std::min(own, finding.level) == Level::Error;
  if (finding.level != Level::Off)
    findings.push_back(std::move(finding));
}

/// The files that a finding could be in.
static std::vector<std::string> listFiles(ModuleOp module, const std::string &input) {
  llvm::SetVector<StringAttr> names;
  bool hasNoPlace = false;
  module.getBodyRegion().walk([&](Operation *op) {
    if (auto range = dyn_cast<FileLineColRange>(op->getLoc()))
      names.insert(range.getFilename());
    else if (auto inner = op->getLoc()->findInstanceOf<FileLineColRange>())
      names.insert(inner.getFilename());
    else
      hasNoPlace = true;
  });
  std::vector<std::string> files;
  for (StringAttr name : names)
    files.push_back(name.str());
  if (hasNoPlace || files.empty())
    files.push_back(input);
  return files;
}

void Collector::runRules(ModuleOp module) {
  std::vector<std::string> files = listFiles(module, options.inputName());
  CheckOptions pipeline;
  pipeline.strictBounds = options.warnings.strictBounds;
  for (const Rule &rule : getRules())
    if (llvm::count_if(files, [&](auto &file) { return severities.isWanted(rule, file); }) == 0)
      pipeline.skip.push_back(rule.number);

  OwningOpRef<ModuleOp> copy = module.clone();
  PassManager pm(module.getContext(), ModuleOp::getOperationName());
  // The copy is thrown away, and verifying it after each pass would cost more than the rules do.
  pm.enableVerifier(false);
  buildCheckPipeline(pm, pipeline);
  if (purpose == Purpose::Compile)
    prepareReproducer(pm, *copy);
  if (failed(pm.run(*copy)) && ownErrors == 0)
    emitError(module.getLoc(), "internal compiler error: a rule failed and gave no reason");

  PassManager drop(module.getContext(), ModuleOp::getOperationName());
  drop.enableVerifier(false);
  drop.addPass(createDropSourceFactsPass());
  (void)drop.run(module);
}

std::vector<Finding> Collector::takeFindings() {
  llvm::append_range(findings, severities.listProblems());
  std::map<std::tuple<bool, std::string, unsigned, unsigned, int, std::string>, Finding> ordered;
  auto weight = [](const Finding &finding) {
    return std::pair(finding.level, finding.fix.has_value());
  };
  for (const Finding &finding : std::exchange(findings, {})) {
    const Place &place = finding.place;
    // Headers come first. A rule's message may name a template's instance or a caller's span, so
    // it does not tell two findings apart.
    auto [entry, isNew] =
        ordered.try_emplace({place.file == options.inputName(), place.file, place.line,
                             place.column, finding.rule ? finding.rule->number : 0,
                             finding.rule && place.line ? "" : finding.message},
                            finding);
    if (!isNew && weight(finding) > weight(entry->second))
      entry->second = finding;
  }
  auto values = llvm::make_second_range(ordered);
  return {values.begin(), values.end()};
}

} // namespace dcc::check
