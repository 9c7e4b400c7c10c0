// Times several builds of one launch, and checks each against the first.
#pragma once

#include "tools/launch/Differences.h"
#include "tools/launch/LaunchOptions.h"
#include "tools/launch/Launcher.h"

#include <set>

namespace dcc::launch {

class Trials {
public:
  /// `kernel` must outlast this object.
  Trials(const runtime::Kernel &kernel, Tolerance tolerance)
      : kernel(kernel), tolerance(tolerance) {}

  /// Runs the reference. Returns the milliseconds of a launch.
  Result<double> start(const runtime::Module &module, const LaunchOptions &options);

  /// False if this was asked before of the same code.
  bool isNew(const runtime::Module &module);

  /// Returns the milliseconds of a launch; nothing if its outputs are not the reference's.
  Result<std::optional<double>> measure(const runtime::Module &module);

private:
  /// Starts from the inputs, and leaves the outputs in the arguments.
  Result<std::unique_ptr<runtime::Launch>> runAfresh(const runtime::Module &module);
  Result<double> time(runtime::Launch &launch);

  const runtime::Kernel &kernel;
  Tolerance tolerance;
  Launcher launcher;
  std::vector<Argument> arguments;
  runtime::LaunchRequest request;
  Snapshot inputs, reference;
  std::set<std::string> seen;
};

} // namespace dcc::launch
