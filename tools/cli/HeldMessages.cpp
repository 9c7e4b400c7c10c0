#include "tools/cli/HeldMessages.h"

#include <atomic>
#include <fcntl.h>
#include <tuple>

namespace dcc::cli {

static std::atomic<const HeldMessages *> current = nullptr;

HeldMessages::HeldMessages()
    : original(file.descriptor() > STDERR_FILENO ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0) : -1) {
  if (original.isOpen() && dup2(file.descriptor(), STDERR_FILENO) >= 0)
    current = this;
}

std::optional<std::string> HeldMessages::read() const {
  return current == this ? std::optional(file.read()) : std::nullopt;
}

void HeldMessages::discard() { std::ignore = ftruncate(file.descriptor(), 0); }

void HeldMessages::releaseInHandler() {
  const HeldMessages *held = current.exchange(nullptr);
  if (!held)
    return;
  dup2(held->original.get(), STDERR_FILENO);
  held->file.forEachPiece([](std::string_view piece) { writeAll(STDERR_FILENO, piece); });
}

} // namespace dcc::cli
