#pragma once

#include "runtime/support/Status.h"

#include <filesystem>
#include <span>
#include <vector>

namespace dcc::cli {

/// Refuses an output that is a directory, or one of `inputs` under any name.
Status checkOutputPath(const std::string &output, std::span<const std::string> inputs);

/// Files that appear whole, and only once all have been written.
class OutputFiles {
public:
  OutputFiles() = default;
  OutputFiles(const OutputFiles &) = delete;
  /// Removes what was not committed.
  ~OutputFiles();

  /// Writes `parts` beside `path`. A device, a pipe or `-`, standard output, gets them at once.
  Status add(const std::string &path, std::initializer_list<std::string_view> parts);
  Status commit();

private:
  struct Pending {
    std::filesystem::path temporary;
    std::filesystem::path destination;
  };

  /// Returns the descriptor, or -1.
  int createBeside(const std::filesystem::path &destination);

  std::vector<Pending> pending;
};

} // namespace dcc::cli
