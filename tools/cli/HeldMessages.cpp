#include "tools/cli/HeldMessages.h"

#include "runtime/support/Concat.h"

#include <atomic>
#include <fcntl.h>
#include <sys/mman.h>
#include <tuple>

namespace dcc::cli {

static std::atomic<const HeldMessages *> current = nullptr;

/// It allocates nothing itself.
static void forEachPiece(int descriptor, const auto &use) {
  char piece[4096];
  off_t done = 0;
  for (ssize_t count = 0; (count = pread(descriptor, piece, sizeof piece, done)) > 0; done += count)
    use(std::string_view(piece, count));
}

MemoryFile::MemoryFile() : file(memfd_create("dcc", MFD_CLOEXEC)) {}

std::string MemoryFile::path() const { return concat("/proc/self/fd/", file.get()); }

std::string MemoryFile::read() const {
  std::string text;
  forEachPiece(file.get(), [&](std::string_view piece) { text += piece; });
  return text;
}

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
  forEachPiece(held->file.descriptor(),
               [](std::string_view piece) { writeAll(STDERR_FILENO, piece); });
}

} // namespace dcc::cli
