#include "tools/driver/CheckCommand.h"

#include "tools/check/Fixer.h"
#include "tools/check/LargeStack.h"
#include "tools/check/Rewrite.h"
#include "tools/check/RulePages.h"
#include "tools/check/Sarif.h"
#include "tools/check/TextOutput.h"
#include "tools/cli/Console.h"
#include "tools/driver/CommandLine.h"

#include <algorithm>

namespace dcc::driver {
namespace {

class CheckRun {
public:
  CheckRun(const CheckCommandOptions &options, std::vector<check::SourceOptions> sources)
      : options(options), sources(std::move(sources)) {}

  Status run() {
    if (options.fix)
      DCC_TRY(fix());
    else
      for (size_t index = 0; index < sources.size(); ++index)
        report(checkOne(index));
    if (options.format == "sarif")
      DCC_TRY(cli::print(check::toSarif(findings.all(), *files)));
    return check::hasError(findings.all()) ? cli::alreadyReported() : Status();
  }

private:
  check::Outcome checkOne(size_t index) {
    check::Outcome outcome;
    check::onLargeStack([&] { outcome = check::checkSource(sources[index], *files); });
    return outcome;
  }

  void report(const check::Outcome &outcome) {
    llvm::ArrayRef<check::Finding> fresh = findings.add(outcome);
    if (options.format == "text")
      check::printFindings(fresh, *files);
  }

  Status fix() {
    std::vector<check::Outcome> outcomes(sources.size());
    for (size_t index = 0; index < sources.size(); ++index)
      outcomes[index] = checkOne(index);
    check::Fixer fixer(*files, std::move(outcomes), [&](size_t index) { return checkOne(index); });
    DCC_TRY(fixer.run());

    std::vector<check::Rewrite> rewrites;
    rewrites.reserve(fixer.originals.size());
    for (const auto &[file, before] : fixer.originals)
      rewrites.push_back({file->path, before, file->text.bytes()});
    std::ranges::sort(rewrites, {}, &check::Rewrite::path);
    DCC_TRY(check::rewriteFiles(rewrites));
    check::printFixed(fixer.fixed);
    for (const check::Outcome &outcome : fixer.outcomes)
      report(outcome);
    return {};
  }

  const CheckCommandOptions &options;
  std::vector<check::SourceOptions> sources;
  llvm::IntrusiveRefCntPtr<check::SourceFiles> files = check::SourceFiles::create();
  check::FindingSet findings{*files};
};

std::string listRules() {
  constexpr const char *kSeverities[] = {"remark ", "warning", "error  "};
  std::string text;
  for (const Rule &rule : getRules())
    text += concat(rule.id.str(), "  ", kSeverities[rule.severity], "  ", rule.title.str(),
                   rule.kind == Rule::Advice ? " (advice)" : "", "\n");
  return text;
}

} // namespace

cli::OptionTable CheckCommandOptions::table() {
  using enum cli::Option::Form;
  auto setFormat = [this](const std::string &name) -> Status {
    format = name;
    return checkChoice("--format=", name, {"text", "sarif"});
  };
  return {
      {Flag, "--fix", "", "apply the rules' fixes to the files", cli::setTrue(fix)},
      {Value, "--format", "text|sarif", "SARIF goes to standard output", setFormat},
  };
}

Status checkCommand(std::span<const std::string> words) {
  CompileOptions compile;
  CheckCommandOptions options;
  std::vector<std::string> inputs = DCC_TRY(parseCommandLine(compile, options.table(), words));
  if (inputs.empty())
    return Error{ErrorCode::Usage, "no input file", "--help shows the usage"};
  std::vector<check::SourceOptions> sources;
  for (const std::string &input : inputs) {
    if (options.fix && input == "-")
      return Error{ErrorCode::Usage, "--fix changes files, so it cannot take standard input"};
    // Each source may have a project of its own.
    CompileOptions own = sources.empty() ? compile : CompileOptions();
    if (!sources.empty())
      DCC_TRY(parseCommandLine(own, options.table(), words, input));
    DCC_TRY(own.setInput(input));
    sources.push_back(own);
  }
  return CheckRun(options, std::move(sources)).run();
}

Status explainCommand(std::span<const std::string> words) {
  std::vector<std::string> ids = DCC_TRY(cli::parseOptions({}, words));
  if (ids.empty())
    return cli::print(listRules());
  std::vector<std::string> pages;
  for (const std::string &id : ids) {
    const Rule *rule = findRule(id);
    if (!rule)
      return check::unknownRule(id);
    pages.push_back(check::getPage(*rule).str());
    if (pages.back().empty())
      return Error{ErrorCode::Unsupported, concat("this dcc was built with no page for ", id)};
  }
  return cli::print(join(pages, "\n"));
}

} // namespace dcc::driver
