#include "tools/cli/Progress.h"

#include "runtime/support/FileDescriptor.h"
#include "runtime/support/Status.h"

#include <unistd.h>

namespace dcc::cli {

static constexpr char kClearLine[] = "\r\x1b[K";

Progress::~Progress() {
  if (isatty(STDERR_FILENO))
    writeAll(STDERR_FILENO, kClearLine);
}

void Progress::advance(std::string_view note) {
  constexpr size_t kWidth = 30, kLines = 10;
  ++done;
  size_t filled = kWidth * done / steps;
  std::string bar = concat("[", std::string(filled, '#'), std::string(kWidth - filled, '.'), "] ",
                           done, "/", steps, " ", note);
  if (isatty(STDERR_FILENO))
    writeAll(STDERR_FILENO, kClearLine + bar);
  else if (kLines * done / steps != kLines * (done - 1) / steps)
    writeAll(STDERR_FILENO, bar + "\n");
}

} // namespace dcc::cli
