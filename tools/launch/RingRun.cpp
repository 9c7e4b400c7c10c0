#include "tools/launch/RingRun.h"

#include "tools/cli/Console.h"
#include "tools/launch/Faults.h"
#include "tools/launch/Outputs.h"
#include "tools/launch/RingClient.h"

namespace dcc::launch {
namespace {

using runtime::Kernel;
using runtime::Ring;

/// A ring kernel as its user sees it: a queue is a span of all the messages that pass through it.
class RingArguments {
public:
  explicit RingArguments(const Kernel &kernel) : traits(*kernel.ring), inputs(kernel) {
    inputs.parameters.resize(kernel.parameters.size() - abi::kRingStepParameters);
    inputs.parameters[traits.incoming].readOnly = true;
    if (traits.outgoing) {
      auto outgoing = inputs.parameters.begin() + static_cast<ptrdiff_t>(*traits.outgoing);
      replies.parameters = {*outgoing};
      inputs.parameters.erase(outgoing);
    }
  }

  Status load(std::span<const std::string> assignments) {
    for (const std::string &assignment : assignments)
      if (traits.outgoing && assignment.starts_with(replies.parameters[0].name + "="))
        return Error{ErrorCode::Usage, concat("'", replies.parameters[0].name,
                                              "' is the outgoing queue, which takes no value")};
    all = DCC_TRY(loadArguments(inputs, assignments));
    if (traits.outgoing)
      all.insert(all.begin() + static_cast<ptrdiff_t>(*traits.outgoing), DCC_TRY(makeReplies(0)));
    return {};
  }

  Status setReplies(std::string_view bytes) {
    if (!traits.outgoing)
      return {};
    Argument &argument = all[*traits.outgoing];
    argument = DCC_TRY(makeReplies(std::ssize(bytes) / argument.parameter->type.size));
    std::ranges::copy(bytes, argument.bytes().begin());
    return {};
  }

  /// In the order of the kernel's own parameters.
  std::vector<Argument> all;

private:
  Result<Argument> makeReplies(int64_t count) const {
    std::string zeros = concat(replies.parameters[0].name, "=zeros:", count);
    return DCC_TRY(loadArguments(replies, {&zeros, 1})).front();
  }

  const runtime::RingTraits &traits;
  Kernel inputs, replies;
};

Result<std::unique_ptr<Ring>> launchRing(const runtime::Module &module, const Kernel &kernel,
                                         const LaunchOptions &options,
                                         std::span<const Argument> arguments) {
  const runtime::LaunchRequest &request = options.request;
  if (!request.block.empty() || request.dynamicSharedBytes)
    return Error{ErrorCode::Usage, "a ring kernel has no blocks, and no shared memory"};
  if (request.threads.size() > 1 || request.threads == std::vector<int64_t>{0})
    return Error{ErrorCode::Usage, "--threads takes one positive number for a ring kernel"};
  return Ring::launch(
      module, kernel,
      {.backend = options.backend,
       .device = {.onThreadStart = cli::useAlternateSignalStack, .index = options.device},
       .threads = request.threads.empty() ? 0 : request.threads.front()},
      toRuntime(arguments));
}

} // namespace

Status runRingKernel(const runtime::Module &module, const Kernel &kernel,
                     const LaunchOptions &options) {
  RingArguments arguments(kernel);
  DCC_TRY(arguments.load(options.assignments));
  bool writesFiles = !options.outputDirectory.empty();
  if (writesFiles)
    DCC_TRY(checkOutputs(options, arguments.all));
  cli::CrashScope scope(
      [&](const cli::Crash &crash) { explainCrash(crash, kernel, arguments.all); });
  std::unique_ptr<Ring> ring = DCC_TRY(launchRing(module, kernel, options, arguments.all));
  std::span<const char> messages = arguments.all[kernel.ring->incoming].bytes();

  DCC_TRY(ring->activate());
  std::string replies = DCC_TRY(serveMessages(*ring, messages));
  DCC_TRY(ring->deactivate(Ring::kForever));
  DCC_TRY(checkForStrayWrites(kernel, arguments.all));
  DCC_TRY(arguments.setReplies(replies));
  if (writesFiles)
    DCC_TRY(writeOutputs(options.outputDirectory, arguments.all));
  if (!options.bench)
    return writesFiles ? Status() : cli::print(previewOutputs(arguments.all));
  DCC_TRY(ring->activate());
  return cli::print(DCC_TRY(benchRing(*ring, messages)));
}

} // namespace dcc::launch
