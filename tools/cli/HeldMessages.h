#pragma once

#include "tools/cli/MemoryFile.h"

#include <optional>
#include <string>

namespace dcc::cli {

/// Collects what the process writes to standard error, and passes it on when it ends. There is one
/// at a time.
class HeldMessages {
public:
  HeldMessages();
  HeldMessages(const HeldMessages &) = delete;
  ~HeldMessages() { releaseInHandler(); }

  /// Nothing if the messages could not be held.
  std::optional<std::string> read() const;
  void discard();

  /// Passes on any that are held now, for a process that is about to exit.
  static void releaseInHandler();

private:
  MemoryFile file;
  FileDescriptor original;
};

} // namespace dcc::cli
