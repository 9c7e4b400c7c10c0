// dcc: launches what needs no compiling, and hands all else to dcc-compiler. Loading LLVM takes
// longer than a cached launch does.

#include "runtime/module/ModuleFile.h"
#include "tools/cli/Console.h"
#include "tools/cli/HeldMessages.h"
#include "tools/cli/Installation.h"
#include "tools/cli/Signals.h"
#include "tools/driver/CacheKey.h"
#include "tools/driver/CommandLine.h"
#include "tools/launch/Run.h"

#include <algorithm>

using namespace dcc;

/// Nothing if the compiler is needed, if only to word an error.
static std::optional<Status> launchFromCache(std::span<const std::string> words) {
  if (words.empty() || (words[0] != "run" && words[0] != "bench") ||
      std::ranges::any_of(words, [](const std::string &word) { return word.starts_with('@'); }))
    return std::nullopt;
  std::optional<cli::HeldMessages> held(std::in_place);
  Result<driver::LaunchCommand> command = driver::LaunchCommand::parse(words);
  if (command.ok() && !command->readsModule) {
    cache::Slot slot = driver::findSlot(command->compile);
    if (std::optional<cache::Entry> entry = slot.read()) {
      held.reset();
      driver::replayMessages(command->compile, slot, *entry);
      Result<runtime::Module> module = runtime::decodeModule(entry->module, slot.path());
      return module.ok() ? launch::runKernel(*module, command->launch) : module.error();
    }
  }
  held->discard();
  return std::nullopt;
}

int main(int argc, char **argv) {
  cli::installSignalHandlers();
  if (std::optional<Status> status =
          launchFromCache(std::vector<std::string>(argv + 1, argv + argc)))
    return cli::finish(*status);
  std::string compiler = cli::findProgramFolder() / "dcc-compiler";
  execv(compiler.c_str(), argv);
  return cli::finish(systemError(concat("cannot run '", compiler, "'"), errno));
}
