#include "tools/driver/CacheKey.h"

#include "runtime/cpu/Host.h"
#include "runtime/support/FileDescriptor.h"
#include "tools/cli/Console.h"
#include "tools/cli/Installation.h"
#include "tools/cli/Version.h"
#include "llvm/Support/Process.h"

#include <algorithm>
#include <filesystem>

namespace dcc::driver {

/// Those that Clang's driver reads, and those that find a CUDA toolkit.
static constexpr const char *kVariables[] = {
    "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SOURCE_DATE_EPOCH", "CUDA_HOME", "CUDA_PATH"};

cache::Slot findSlot(const CompileOptions &options, const std::vector<std::string> &extra) {
  cache::Options cache = options.cache;
  std::error_code ignored;
  // Whoever asks to watch the passes wants them run.
  if (options.printPipeline || !options.mlirArguments.empty() || options.input == "-" ||
      !std::filesystem::is_regular_file(options.input, ignored))
    cache.isEnabled = false;
  if (!cache.isEnabled)
    return {cache, {}};

  std::vector<std::string> key = {
      cli::kVersion,
      cli::findProgramFolder(),
      std::filesystem::current_path(ignored),
      options.input,
      join(options.backends, ","),
      join(options.listCpus(), ","),
      options.onlyKernel,
      concat(options.sanitize, llvm::sys::Process::StandardErrHasColors()),
      concat(options.settings.size())};
  for (const auto &[name, value] : options.settings)
    key.insert(key.end(), {name, value});
  auto addVariable = [&](const char *name) {
    key.push_back(llvm::sys::Process::GetEnv(name).value_or(""));
  };
  std::ranges::for_each(kVariables, addVariable);
  if (std::ranges::count(options.backends, "cuda") > 0)
    addVariable("PATH");
  if (std::ranges::count(options.listCpus(), "native") > 0)
    key.insert(key.end(), {runtime::hostCpuName(), join(runtime::hostFeatures(), " ")});
  key.push_back(concat(options.moreInputs.size()));
  key.insert(key.end(), options.moreInputs.begin(), options.moreInputs.end());
  key.insert(key.end(), extra.begin(), extra.end());
  return {cache, key};
}

void replayMessages(const CompileOptions &options, const cache::Slot &slot,
                    const cache::Entry &entry) {
  writeAll(STDERR_FILENO, entry.messages);
  if (options.verbose)
    cli::say("note", concat("found in the cache, as '", slot.path(), "'"));
}

} // namespace dcc::driver
