#include "tools/driver/CompareCommand.h"

#include "runtime/Drivers.h"
#include "tools/driver/Backends.h"
#include "tools/driver/CommandLine.h"
#include "tools/driver/Sources.h"
#include "tools/launch/Compare.h"
#include "tools/launch/Run.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

#include <filesystem>

namespace dcc::driver {
namespace {

std::vector<std::string> splitWords(const std::string &text) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

/// How to compile a variant, and where to run it.
struct Setup {
  CompileOptions compile;
  launch::LaunchOptions launch;

  bool readsModule() const { return compile.namesModule(launch.input); }

  std::string place() const {
    return launch.device == 0 ? launch.backend : concat(launch.backend, " ", launch.device);
  }

  Result<runtime::Module> makeModule() {
    if (readsModule())
      return launch::readModuleFile(launch.input);
    DCC_TRY(checkChoice("--backend ", launch.backend, listBackends()));
    compile.backends = {launch.backend};
    compile.setOnlyKernel(launch.kernel);
    return compileSources(compile);
  }

  launch::Variant toVariant(std::string label, bool isRequired) const {
    return {std::move(label), launch.backend, launch.device, isRequired,
            [setup = *this]() mutable { return setup.makeModule(); }};
  }
};

/// `setup`, with the changes that one `--against` makes.
Result<launch::Variant> vary(Setup setup, const std::string &text) {
  launch::LaunchOptions moved;
  moved.device = -1;
  moved.backend = setup.launch.backend;
  cli::OptionTable table = moved.placeTable();
  if (!setup.readsModule())
    table = cli::combine(table, setup.compile.table());
  bool namesBackend = runtime::findDriver(text).ok();
  Result<std::vector<std::string>> rest = cli::parseOptions(
      table, namesBackend ? std::vector<std::string>{"--backend", text} : splitWords(text));
  if (!rest.ok() || !rest->empty())
    return Error{
        ErrorCode::Usage,
        concat("--against=", text, ": ",
               rest.ok() ? concat("'", rest->front(), "' is no option or backend")
                         : rest.error().cause),
        "it takes --backend, --device and, unless the input is a module, options for compiling"};
  bool staysPut = moved.backend == setup.launch.backend;
  setup.launch.device = moved.device >= 0 ? moved.device : staysPut ? setup.launch.device : 0;
  setup.launch.backend = moved.backend;
  return setup.toVariant(
      namesBackend || !staysPut || moved.device >= 0 ? text : concat(setup.place(), " ", text),
      true);
}

Result<std::vector<launch::Variant>> listVariants(Setup setup, bool namesPlace,
                                                  std::span<const std::string> against) {
  std::vector<launch::Variant> variants = {
      setup.toVariant(setup.place(), namesPlace || !against.empty())};
  // The first compilation has given the warnings.
  setup.compile.ignoreWarnings();
  for (const std::string &text : against)
    variants.push_back(DCC_TRY(vary(setup, text)));
  if (!against.empty())
    return variants;
  setup.launch.device = 0;
  for (const runtime::Driver &driver : runtime::allDrivers()) {
    setup.launch.backend = driver.backend;
    if (driver.backend != variants.front().backend)
      variants.push_back(setup.toVariant(setup.place(), false));
  }
  return variants;
}

} // namespace

cli::OptionTable CompareOptions::table() {
  return cli::combine({{cli::Option::Form::Value, "--against", "OPTIONS",
                        "compare with a run under these options (default: on every backend)",
                        cli::appendTo(against)}},
                      tolerance.table());
}

Status compareCommand(std::span<const std::string> words) {
  Setup setup;
  CompareOptions compare;
  DCC_TRY(setup.launch.setOperands(DCC_TRY(parseCommandLine(
      setup.compile, cli::combine(compare.table(), setup.launch.table()), words))));
  const std::string &input = setup.launch.input;
  if (setup.launch.bench)
    return Error{ErrorCode::Usage, "dcc compare takes no --bench"};
  std::error_code absent;
  if (input == "-" || std::filesystem::is_other(input, absent))
    return Error{ErrorCode::Usage, concat("dcc compare reads its input once for each run, so '",
                                          input, "' will not do: it needs a file")};
  if (!setup.readsModule())
    DCC_TRY(setup.compile.setInput(input));
  bool namesPlace = setup.place() != Setup().place();
  return launch::compareVariants(DCC_TRY(listVariants(setup, namesPlace, compare.against)),
                                 setup.launch, compare.tolerance);
}

} // namespace dcc::driver
