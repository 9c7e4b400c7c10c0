#include "tools/launch/Trials.h"

#include "runtime/module/ModuleFile.h"
#include "tools/cli/Signals.h"
#include "tools/launch/Bench.h"
#include "tools/launch/Faults.h"

namespace dcc::launch {

Result<double> Trials::start(const runtime::Module &module, const LaunchOptions &options) {
  if (kernel.ring)
    return Error{ErrorCode::Unsupported, "dcc tune cannot run a ring kernel"};
  launcher = DCC_TRY(Launcher::open(options.backend, options.device));
  arguments = DCC_TRY(loadArguments(kernel, options.assignments));
  request = DCC_TRY(withDefaultThreads(options.request, kernel, arguments));
  inputs = takeSnapshot(arguments);
  isNew(module);
  std::unique_ptr<runtime::Launch> launch = DCC_TRY(runAfresh(module));
  reference = takeSnapshot(arguments);
  // The first timing also wakes the device.
  DCC_TRY(time(*launch));
  return time(*launch);
}

bool Trials::isNew(const runtime::Module &module) {
  return seen.insert(runtime::encodeModule(module)).second;
}

Result<std::optional<double>> Trials::measure(const runtime::Module &module) {
  std::unique_ptr<runtime::Launch> launch = DCC_TRY(runAfresh(module));
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Argument &argument = arguments[i];
    if (argument.isOutput() &&
        reference[i] != std::string_view(argument.bytes().data(), argument.bytes().size()) &&
        findDifferences(*argument.parameter, argument.bytes(), reference[i], tolerance).count > 0)
      return std::optional<double>();
  }
  return std::optional(DCC_TRY(time(*launch)));
}

Result<std::unique_ptr<runtime::Launch>> Trials::runAfresh(const runtime::Module &module) {
  restore(inputs, arguments);
  DCC_TRY(launcher.load(module, kernel));
  std::unique_ptr<runtime::Launch> launch = DCC_TRY(launcher.prepare(kernel, request, arguments));
  DCC_TRY(runOnce(*launch, kernel, arguments));
  return launch;
}

Result<double> Trials::time(runtime::Launch &launch) {
  constexpr std::chrono::milliseconds kDuration{100};
  cli::CrashScope scope([&](const cli::Crash &crash) { explainCrash(crash, kernel, arguments); });
  return measureMedian(launch, kDuration);
}

} // namespace dcc::launch
