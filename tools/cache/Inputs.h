// What a compilation saw of the disk, and whether the disk still looks so.
#pragma once

#include "llvm/Support/FileSystem.h"

#include <string>
#include <vector>

namespace dcc::cache {

struct Input {
  enum Kind : char {
    /// Whether there is a file, a folder or nothing. A new header may hide the one that was used.
    Presence = 'p',
    Content = 'c',
    /// The size, identity and times of a folder, or of a file too large to read each time.
    Stamp = 's',
  };

  static Input ofPresence(std::string path, llvm::sys::fs::file_type type);
  static Input ofContent(std::string path, llvm::StringRef bytes);
  /// As the disk is now.
  static Input observe(Kind kind, std::string path);

  bool isCurrent() const { return observe(kind, path).fingerprint == fingerprint; }

  Kind kind;
  std::string path;
  std::string fingerprint;
};

struct Inputs {
  std::vector<Input> files;
  /// False if the result depends on more, such as the time of day.
  bool isComplete = false;
};

/// 32 bytes.
std::string digest(llvm::StringRef bytes);

} // namespace dcc::cache
