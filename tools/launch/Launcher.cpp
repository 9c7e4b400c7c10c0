#include "tools/launch/Launcher.h"

#include "runtime/Drivers.h"
#include "tools/cli/Console.h"
#include "tools/launch/Faults.h"
#include "tools/launch/Sanitize.h"

#include <algorithm>

namespace dcc::launch {

using runtime::Kernel;

Result<Launcher> Launcher::open(std::string_view backend, int index) {
  const runtime::Driver &driver = *DCC_TRY(runtime::findDriver(backend));
  Launcher launcher;
  launcher.backend = driver.backend;
  launcher.device = DCC_TRY(
      runtime::openDevice(driver, {.onThreadStart = cli::useAlternateSignalStack, .index = index}));
  return launcher;
}

Result<Launcher> Launcher::openSanitizer() {
  Launcher launcher;
  launcher.backend = "cpu";
  launcher.device = DCC_TRY(sanitize::openDevice(printFinding));
  return launcher;
}

Status Launcher::load(const runtime::Module &module, const Kernel &kernel) {
  std::vector<const runtime::Image *> images =
      DCC_TRY(runtime::findImages(module, kernel, backend));
  program = DCC_TRY(device->load(device->choose(images)));
  return {};
}

Result<std::unique_ptr<runtime::Launch>> Launcher::prepare(const Kernel &kernel,
                                                           const runtime::LaunchRequest &request,
                                                           std::span<const Argument> arguments) {
  return program->prepare(kernel, request, toRuntime(arguments));
}

Result<runtime::LaunchRequest> withDefaultThreads(runtime::LaunchRequest request,
                                                  const Kernel &kernel,
                                                  std::span<const Argument> arguments) {
  if (!request.threads.empty())
    return request;
  auto output = std::ranges::find_if(arguments, &Argument::isOutput);
  if (output == arguments.end())
    return Error{ErrorCode::Usage,
                 concat("kernel '", kernel.name, "' has no writable span to size the launch by"),
                 "give the size with --threads"};
  if (kernel.readsAxis[1] || kernel.readsAxis[2])
    cli::say("warning", concat("kernel '", kernel.name, "' reads a y or z index, but without ",
                               "--threads X,Y[,Z] the launch is one-dimensional"));
  request.threads = {output->count()};
  return request;
}

Status runOnce(runtime::Launch &launch, const Kernel &kernel, std::span<const Argument> arguments) {
  cli::CrashScope scope([&](const cli::Crash &crash) { explainCrash(crash, kernel, arguments); });
  DCC_TRY(launch.run());
  DCC_TRY(launch.copyBack());
  return checkForStrayWrites(kernel, arguments);
}

} // namespace dcc::launch
