// The steps from a module to a finished launch, which every command that launches shares.
#pragma once

#include "runtime/Device.h"
#include "tools/launch/Arguments.h"

namespace dcc::launch {

/// One device, and the program that it has loaded.
class Launcher {
public:
  static Result<Launcher> open(std::string_view backend, int index);
  /// The CPU, for a module that was compiled for the sanitizer.
  static Result<Launcher> openSanitizer();

  Status load(const runtime::Module &module, const runtime::Kernel &kernel);

  /// After `load`. The launch must not outlive this object.
  Result<std::unique_ptr<runtime::Launch>> prepare(const runtime::Kernel &kernel,
                                                   const runtime::LaunchRequest &request,
                                                   std::span<const Argument> arguments);

private:
  std::string_view backend;
  std::unique_ptr<runtime::Device> device;
  std::unique_ptr<runtime::Program> program;
};

/// A request with no threads gets one for each element of the first writable span.
Result<runtime::LaunchRequest> withDefaultThreads(runtime::LaunchRequest request,
                                                  const runtime::Kernel &kernel,
                                                  std::span<const Argument> arguments);

/// Leaves the results in the arguments, or explains the fault.
Status runOnce(runtime::Launch &launch, const runtime::Kernel &kernel,
               std::span<const Argument> arguments);

} // namespace dcc::launch
