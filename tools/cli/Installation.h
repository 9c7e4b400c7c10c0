#pragma once

#include <filesystem>

namespace dcc::cli {

/// Where this program's file is, beyond any links to it.
inline std::filesystem::path findProgramFolder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

} // namespace dcc::cli
