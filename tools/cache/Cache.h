// The compile cache: a folder with a file for each entry. It never makes a compilation fail.
#pragma once

#include "tools/cache/Inputs.h"
#include "tools/cli/Options.h"

#include <chrono>
#include <optional>

namespace dcc::cache {

struct Options {
  bool isEnabled = true;
  /// If empty: `DCC_CACHE_DIR`, or else `dcc` in the user's cache.
  std::string folder;
  /// An entry older than this is compiled again.
  std::chrono::seconds timeout = std::chrono::days(30);
  uint64_t maxBytes = uint64_t{1} << 30;

  /// The options, which write to this object.
  cli::OptionTable table();
};

struct Entry {
  std::string module;
  std::string dependencyFile;
  /// What the compiler wrote to standard error.
  std::string messages;
  Inputs inputs;
};

/// The place of one compilation's entry.
class Slot {
public:
  /// `key` is all that the result depends on, but for its `Inputs`.
  Slot(const Options &options, const std::vector<std::string> &key);

  /// Nothing if the entry is absent, too old or damaged, or if one of its inputs has changed.
  std::optional<Entry> read() const;

  /// The entry appears whole or not at all. The least recently used then go, until the rest fit.
  void write(const Entry &entry) const;

  const std::string &path() const { return file; }

private:
  Options options;
  /// Empty if the cache is off.
  std::string file;
};

} // namespace dcc::cache
