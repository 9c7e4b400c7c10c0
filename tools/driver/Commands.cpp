#include "tools/driver/Commands.h"

#include "runtime/module/ModuleFile.h"
#include "tools/cli/Console.h"
#include "tools/cli/Version.h"
#include "tools/driver/Backends.h"
#include "tools/driver/CheckCommand.h"
#include "tools/driver/CommandLine.h"
#include "tools/driver/CompareCommand.h"
#include "tools/driver/CompileCommand.h"
#include "tools/driver/Compiler.h"
#include "tools/driver/OutputOptions.h"
#include "tools/driver/TuneCommand.h"
#include "tools/launch/Run.h"
#include "tools/launch/Sanitize.h"
#include "llvm/Config/llvm-config.h"

#include <algorithm>

namespace dcc::driver {
namespace {

constexpr char kUsage[] = R"(Compiles and runs compute kernels.

Usage:
  dcc SOURCE -o FILE.o --header FILE.h      compile to an object and its launchers
  dcc SOURCE -o FILE.dcm                    compile to a module, for dcc-run
  dcc SOURCE --emit=KIND [-o FILE]          print the code of one target
  dcc run SOURCE [options] name=VALUE...    compile and launch
  dcc bench SOURCE [options] name=VALUE...  compile and time a launch
  dcc tune SOURCE [options] name=VALUE...   search for faster code for a launch, and save how
  dcc compare SOURCE [options] name=VALUE...
                                            launch on every backend, and compare the outputs
  dcc check SOURCE... [options]             report what the rules find, or fix it
  dcc explain [RULE]                        describe a rule, as DC006, or list them
  dcc devices                               list where kernels can run

SOURCE is C++, C#, OpenCL C, CUDA C, HLSL or MLIR, or - for standard input; run, bench and compare
also take a module. Several C# files are one source.
@FILE stands for the words in FILE.
)";

Status printHelp() {
  auto section = [](std::string_view title, auto options) {
    return concat("\n", title, ":\n", cli::describeOptions(options.table()));
  };
  return cli::print(concat(
      kUsage, section("Compiling", CompileOptions()), section("Projects", ProjectOptions()),
      section("Caching", cache::Options()), section("Output", OutputOptions()),
      section("Launching", launch::LaunchOptions()),
      section("Sanitizing", launch::SanitizeOption()), section("Comparing", CompareOptions()),
      section("Checking", CheckCommandOptions()), "\n", launch::kAssignmentsHelp));
}

Status printVersion() {
  return cli::print(concat("dcc ", cli::kVersion, " (LLVM ", LLVM_VERSION_STRING, ")\n"));
}

Status compileCommand(std::span<const std::string> words) {
  CompileOptions compile;
  OutputOptions output;
  std::vector<std::string> inputs = DCC_TRY(parseCommandLine(compile, output.table(), words));
  if (!output.backends.empty())
    compile.backends = output.backends;
  if (compile.printPipeline && output.emit.empty() && output.path.empty())
    return cli::print(DCC_TRY(describePipeline(compile)));
  if (inputs.empty() && compile.verbose)
    return printVersion();
  if (inputs.empty())
    return Error{ErrorCode::Usage, "no input file", "--help shows the usage"};
  DCC_TRY(compile.setInput(inputs[0]));
  if (inputs.size() > 1)
    return Error{ErrorCode::Usage,
                 concat("dcc compiles one file at a time, but found '", inputs[1], "' too"),
                 inputs[1].find('=') != std::string::npos ? "to launch a kernel, use dcc run" : ""};
  DCC_TRY(output.resolve(compile));
  return writeOutputs(compile, output);
}

Status launchCommand(std::span<const std::string> words) {
  auto [compile, launch, readsModule] = DCC_TRY(LaunchCommand::parse(words));
  if (readsModule)
    return launch::runKernel(DCC_TRY(launch::readModuleFile(launch.input)), launch);
  DCC_TRY(checkChoice("--backend ", launch.backend, listBackends()));
  return launch::runKernel(
      DCC_TRY(runtime::decodeModule(DCC_TRY(compileCached(compile)).module, launch.input)), launch);
}

} // namespace

Status runCommand(std::span<const std::string> words) {
  auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  std::string command = words.empty() ? "" : words[0];
  if (has("--help") || has("-h") || command == "help")
    return printHelp();
  if (has("--version"))
    return printVersion();
  if (command == "run" || command == "bench")
    return launchCommand(words);
  if (command == "compare")
    return compareCommand(words.subspan(1));
  if (command == "tune")
    return tuneCommand(words.subspan(1));
  if (command == "devices")
    return words.size() == 1 ? launch::listDevices()
                             : Error{ErrorCode::Usage, "dcc devices takes no arguments"};
  if (command == "check")
    return checkCommand(words.subspan(1));
  if (command == "explain")
    return explainCommand(words.subspan(1));
  return compileCommand(words);
}

} // namespace dcc::driver
