#include "tools/launch/Compare.h"

#include "tools/cli/ChildProcess.h"
#include "tools/cli/Console.h"
#include "tools/launch/Launcher.h"
#include "tools/launch/Names.h"
#include "tools/launch/Outputs.h"

#include <algorithm>
#include <charconv>
#include <deque>

namespace dcc::launch {
namespace {

using runtime::Kernel;

std::string toText(double number) {
  char text[32];
  return {text, std::to_chars(text, std::end(text), number, std::chars_format::general, 3).ptr};
}

/// Why a variant did not run, if it did not.
using Refusal = std::optional<Error>;

/// Any error but that of a target which cannot honour the kernel ends the comparison.
Result<Refusal> asRefusal(const Error &error) {
  if (error.code == ErrorCode::Unsupported || error.code == ErrorCode::LimitExceeded)
    return Refusal(error);
  return error;
}

class Contest {
public:
  Contest(const LaunchOptions &options, const Tolerance &tolerance)
      : options(options), tolerance(tolerance) {}

  Status enter(const Variant &variant) {
    Result<Refusal> refusal = run(variant);
    if (!refusal.ok()) {
      if (!ran.empty())
        DCC_TRY(cli::print(concat(variant.label, ": failed\n")));
      return refusal.error();
    }
    if (!*refusal)
      return cli::print(concat(variant.label, ": ", judge(variant), "\n"));
    if (variant.isRequired)
      missing.push_back(variant.label);
    const std::string &cause = (*refusal)->cause;
    return cli::print(concat(variant.label, ": not run: ",
                             cause.empty() ? "the kernel does not compile for it" : cause, "\n"));
  }

  Status conclude() {
    if (!differing.empty())
      return Error{ErrorCode::BadInput, concat("the outputs of ", join(differing, " and "),
                                               " differ from those of ", ran.front())};
    if (!missing.empty())
      return Error{ErrorCode::Unsupported, concat(join(missing, " and "), " could not run")};
    if (ran.empty())
      return Error{ErrorCode::Unsupported, "no backend could run the kernel"};
    if (!options.outputDirectory.empty()) {
      restore(reference, arguments);
      DCC_TRY(writeOutputs(options.outputDirectory, arguments));
    }
    if (std::ranges::none_of(arguments, &Argument::isOutput))
      return cli::print("nothing to compare: the kernel has no writable span\n");
    if (ran.size() == 1)
      return cli::print(concat("nothing to compare: only ", ran.front(),
                               " ran; --against=-O0 compares it with unoptimised code\n"));
    return cli::print(concat("the outputs match: ", join(ran, ", "), "\n"));
  }

private:
  /// Each driver gets a process of its own. Two that bring different LLVMs, as lavapipe and PoCL
  /// may, can crash in one: the dynamic linker merges some of their static variables.
  Result<Refusal> run(const Variant &variant) {
    Result<std::string> present = cli::runInChild([&]() -> Result<std::string> {
      DCC_TRY(Launcher::open(variant.backend, variant.device));
      return "";
    });
    if (!present.ok() && present.error().code == ErrorCode::Usage)
      return present.error();
    if (!present.ok())
      return Refusal(present.error());

    // An error in the source would be repeated for every variant.
    Result<runtime::Module> module = variant.makeModule();
    if (!module.ok() && (modules.empty() || module.error().code == ErrorCode::Usage))
      return module.error();
    if (!module.ok())
      return Refusal(module.error());
    const Kernel &kernel =
        *DCC_TRY(chooseKernel(modules.emplace_back(module.take()), options.kernel));
    if (kernel.ring)
      return Error{ErrorCode::Unsupported, "dcc compare cannot run a ring kernel",
                   "give each backend's 'dcc run' an --out folder, and compare those"};
    DCC_TRY(resetArguments(kernel));

    Result<std::string> outputs = cli::runInChild([&] { return launch(variant, kernel); });
    if (!outputs.ok())
      return asRefusal(outputs.error());
    std::string_view rest = *outputs;
    for (const Argument &argument : arguments)
      if (argument.isOutput())
        rest.remove_prefix(rest.copy(argument.bytes().data(), argument.bytes().size()));
    return Refusal();
  }

  /// Returns the outputs, end to end.
  Result<std::string> launch(const Variant &variant, const Kernel &kernel) {
    Launcher launcher = DCC_TRY(Launcher::open(variant.backend, variant.device));
    DCC_TRY(launcher.load(modules.back(), kernel));
    DCC_TRY(runOnce(*DCC_TRY(launcher.prepare(kernel, request, arguments)), kernel, arguments));
    std::string outputs;
    for (const Argument &argument : arguments)
      if (argument.isOutput())
        outputs.append(argument.bytes().data(), argument.bytes().size());
    return outputs;
  }

  /// The files are read once, as one may be a pipe.
  Status resetArguments(const Kernel &kernel) {
    if (firstKernel) {
      if (kernel.parameters != firstKernel->parameters)
        return Error{ErrorCode::BadInput,
                     concat("kernel '", kernel.name, "' has other parameters under these options")};
      restore(inputs, arguments);
      return {};
    }
    firstKernel = &kernel;
    arguments = DCC_TRY(loadArguments(kernel, options.assignments));
    request = DCC_TRY(withDefaultThreads(options.request, kernel, arguments));
    inputs = takeSnapshot(arguments);
    return options.outputDirectory.empty() ? Status() : checkOutputs(options, arguments);
  }

  /// Words the verdict on the outputs that `variant` has just left.
  std::string judge(const Variant &variant) {
    ran.push_back(variant.label);
    if (ran.size() == 1) {
      reference = takeSnapshot(arguments);
      return "the reference";
    }
    std::string details;
    double largest = 0;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Argument &argument = arguments[i];
      if (!argument.isOutput())
        continue;
      Differences found =
          findDifferences(*argument.parameter, argument.bytes(), reference[i], tolerance);
      largest = std::max(largest, found.largest);
      if (found.count > 0)
        details +=
            concat("\n  ", argument.parameter->name, ": ", found.count, " of ", argument.count(),
                   " elements differ\n    ", join(found.examples, "\n    "));
    }
    if (!details.empty())
      differing.push_back(variant.label);
    return concat(details.empty() ? "matches" : "differs",
                  largest > 0 ? concat(" (floats are up to ", toText(largest), " apart)") : "",
                  details);
  }

  const LaunchOptions &options;
  const Tolerance &tolerance;
  std::deque<runtime::Module> modules;
  const Kernel *firstKernel = nullptr;
  std::vector<Argument> arguments;
  runtime::LaunchRequest request;
  Snapshot inputs;
  Snapshot reference;
  /// Labels.
  std::vector<std::string> ran, differing, missing;
};

} // namespace

Status compareVariants(std::span<const Variant> variants, const LaunchOptions &options,
                       const Tolerance &tolerance) {
  Contest contest(options, tolerance);
  for (const Variant &variant : variants)
    DCC_TRY(contest.enter(variant));
  return contest.conclude();
}

} // namespace dcc::launch
