#include "tools/launch/Faults.h"

#include <csignal>

namespace dcc::launch {

static std::optional<int64_t> indexAt(const Argument &argument, const char *address) {
  std::optional<int64_t> offset = argument.array->buffer.offsetOf(address);
  if (!offset)
    return std::nullopt;
  int64_t size = argument.parameter->type.size;
  return (*offset < 0 ? *offset - size + 1 : *offset) / size;
}

void explainCrash(const cli::Crash &crash, const runtime::Kernel &kernel,
                  std::span<const Argument> arguments) {
  cli::writeInHandler("kernel '", kernel.name, "' ");
  for (const Argument &argument : arguments) {
    if (std::optional<int64_t> index = indexAt(argument, crash.address)) {
      cli::writeInHandler("accessed '", argument.parameter->name, "' out of bounds");
      if (argument.parameter->isSpan)
        cli::writeInHandler(", at index ", *index, " of ", argument.count());
      return;
    }
  }
  cli::writeInHandler("faulted: ", crash.cause());
  if (crash.signal == SIGSEGV)
    cli::writeInHandler(", far from any span; check the indices into shared and local arrays");
}

Status checkForStrayWrites(const runtime::Kernel &kernel, std::span<const Argument> arguments) {
  for (const Argument &argument : arguments) {
    const char *address = argument.isOutput() ? argument.array->buffer.findStrayWrite() : nullptr;
    if (std::optional<int64_t> index = indexAt(argument, address))
      return Error{ErrorCode::KernelFault,
                   concat("kernel '", kernel.name, "' wrote '", argument.parameter->name,
                          "' out of bounds, at index ", *index, " of ", argument.count())};
  }
  return {};
}

} // namespace dcc::launch
