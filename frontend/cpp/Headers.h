// The headers of frontend/include, which are built into dcc.
#pragma once

#include "frontend/cpp/Frontend.h"

namespace dcc {

/// Where they seem to be.
inline constexpr llvm::StringLiteral kIncludeDirectory = "/<dcc>";

/// The files that Clang sees: those of `options`, and the built-in headers.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> createFileSystem(const FrontendOptions &options);

} // namespace dcc
