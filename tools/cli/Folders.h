#pragma once

#include <filesystem>
#include <vector>

namespace dcc::cli {

/// Where to look for the settings of a file: its folder, and on up to the root. `file` is absolute.
inline std::vector<std::filesystem::path> listFoldersAbove(std::filesystem::path file) {
  std::vector<std::filesystem::path> folders;
  while (file.has_relative_path())
    folders.push_back(file = file.parent_path());
  return folders;
}

} // namespace dcc::cli
