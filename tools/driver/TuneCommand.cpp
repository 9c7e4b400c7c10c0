#include "tools/driver/TuneCommand.h"

#include "tools/cli/Console.h"
#include "tools/cli/OutputFiles.h"
#include "tools/cli/Progress.h"
#include "tools/driver/CommandLine.h"
#include "tools/driver/Sources.h"
#include "tools/driver/Tuning.h"
#include "tools/launch/Bench.h"
#include "tools/launch/Names.h"
#include "tools/launch/Trials.h"

#include <filesystem>

namespace dcc::driver {
namespace {

/// The choices for one thing, each as the hints that it sets.
using Knob = std::vector<Hints>;

Knob powersOfTwo(TunableHint hint, int64_t limit = INT64_MAX) {
  Knob knob;
  for (int64_t value = 1; value <= std::min(hint.greatest, limit); value *= 2)
    knob.push_back({{hint.name, value}});
  return knob;
}

Knob listBlocks(bool hasRows) {
  constexpr int64_t kFewest = 64, kMostInRows = 256, kNarrowest = 8, kWidest = 64;
  Knob knob;
  for (int64_t threads = kFewest; threads <= kGroupX.greatest; threads *= 2) {
    if (!hasRows)
      knob.push_back({{kGroupX.name, threads}});
    for (int64_t width = kNarrowest; hasRows && threads <= kMostInRows && width <= kWidest;
         width *= 2)
      knob.push_back({{kGroupX.name, width}, {kGroupY.name, threads / width}});
  }
  return knob;
}

std::vector<Knob> listKnobs(std::string_view backend, const runtime::Kernel &kernel) {
  constexpr int64_t kMostRows = 8, kMostCopies = 16;
  bool hasRows = kernel.readsAxis[1];
  Knob rows = powersOfTwo(kCoarsenY, hasRows ? kMostRows : 0);
  Knob unrolling = powersOfTwo(kUnroll, kMostCopies);
  if (backend == "cpu")
    return {powersOfTwo(kVectorWidth), rows, unrolling};
  return {powersOfTwo(kCoarsenX), rows, listBlocks(hasRows), unrolling};
}

std::string describe(const Hints &hints) {
  std::vector<std::string> words;
  for (const auto &[name, value] : hints)
    words.push_back(concat(name, "=", value));
  return hints.empty() ? "the defaults" : join(words, " ");
}

/// Turns one knob at a time, and keeps what helps.
class Search {
public:
  Search(CompileOptions compile, launch::Trials &trials, double untuned)
      : milliseconds(untuned), compile(std::move(compile)), trials(trials) {
    this->compile.ignoreWarnings();
    this->compile.verbose = this->compile.vectorizeRemarks = false;
  }

  Status run(const std::vector<Knob> &knobs) {
    // A choice for one knob can change which is best for another.
    constexpr int kRounds = 2;
    size_t choices = 0;
    for (const Knob &knob : knobs)
      choices += knob.size();
    cli::Progress progress(kRounds * choices);
    for (int round = 0; round < kRounds; ++round)
      for (const Knob &knob : knobs)
        for (Hints hints : knob) {
          progress.advance(concat("best ", launch::toFixed(milliseconds, 4), " ms"));
          hints.insert(best.begin(), best.end());
          DCC_TRY(attempt(hints));
        }
    return {};
  }

  Hints best;
  double milliseconds;
  /// The choices that gave other results.
  std::vector<std::string> differing;

private:
  Status attempt(const Hints &hints) {
    // A smaller gain may be noise.
    constexpr double kWorthwhile = 0.98;
    if (!tried.insert(hints).second)
      return {};
    compile.hints = hints;
    runtime::Module module = DCC_TRY(compileSources(compile));
    if (!trials.isNew(module))
      return {};
    std::optional<double> time = DCC_TRY(trials.measure(module));
    if (!time)
      differing.push_back(describe(hints));
    if (time && *time < kWorthwhile * milliseconds) {
      best = hints;
      milliseconds = *time;
    }
    return {};
  }

  CompileOptions compile;
  launch::Trials &trials;
  std::set<Hints> tried;
};

Status checkRequest(const CompileOptions &compile, const launch::LaunchOptions &launch) {
  std::error_code absent;
  if (launch.input == "-" || launch.input.ends_with(".dcm") ||
      std::filesystem::is_other(launch.input, absent))
    return Error{ErrorCode::Usage, concat("dcc tune compiles its input many times, so '",
                                          launch.input, "' will not do: it needs a source file")};
  if (launch.backend != "cpu" && launch.backend != "cuda")
    return Error{ErrorCode::Usage, concat("dcc tune knows cpu and cuda, not ", launch.backend)};
  if (launch.bench || !launch.outputDirectory.empty() || !compile.hints.empty() ||
      compile.tuningFile == "" || compile.optLevel < 2)
    return Error{ErrorCode::Usage,
                 "dcc tune takes no --bench, --out, --coarsen, --no-tuning, -O0 or -O1"};
  return {};
}

} // namespace

Status tuneCommand(std::span<const std::string> words) {
  CompileOptions compile;
  launch::LaunchOptions launch;
  launch::Tolerance tolerance;
  DCC_TRY(launch.setOperands(
      DCC_TRY(parseCommandLine(compile, cli::combine(tolerance.table(), launch.table()), words))));
  DCC_TRY(checkRequest(compile, launch));
  DCC_TRY(compile.setInput(launch.input));
  compile.backends = {launch.backend};
  compile.setOnlyKernel(launch.kernel);
  std::string path = compile.getTuningPath();
  DCC_TRY(cli::checkOutputPath(path, {&launch.input, 1}));
  std::error_code absent;
  Tuning tuning = DCC_TRY(readTuning(std::filesystem::exists(path, absent) ? path : ""));
  compile.tuningFile = "";

  runtime::Module module = DCC_TRY(compileSources(compile));
  const runtime::Kernel &kernel = *DCC_TRY(launch::chooseKernel(module, launch.kernel));
  compile.onlyKernel = kernel.name;
  launch::Trials trials(kernel, tolerance);
  double untuned = DCC_TRY(trials.start(module, launch));
  Search search(compile, trials, untuned);
  DCC_TRY(search.run(listKnobs(launch.backend, kernel)));
  if (!search.differing.empty())
    cli::say("warning", concat(search.differing.size(), " choices changed the results and were ",
                               "dropped, as ", search.differing.front(), "; the kernel may have a ",
                               "race, or need --rtol and --atol"));

  tuning[kernel.name][launch.backend] = search.best;
  cli::OutputFiles files;
  DCC_TRY(files.add(path, {writeTuning(tuning)}));
  DCC_TRY(files.commit());
  return cli::print(concat(kernel.name, " on ", launch.backend, ": ", describe(search.best),
                           "\nsaved in ", path, "\nuntuned_ms=", launch::toFixed(untuned, 6),
                           "\nmedian_ms=", launch::toFixed(search.milliseconds, 6), "\n"));
}

} // namespace dcc::driver
