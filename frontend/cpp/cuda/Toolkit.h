// Keeps the headers of an installed CUDA toolkit out of a compilation.
#pragma once

#include "llvm/Support/VirtualFileSystem.h"

namespace dcc {

/// Whether `name`, as an `#include` has it, looks like a header of the toolkit or its libraries.
bool isToolkitHeader(llvm::StringRef name);

/// They would clash with the built-in headers, and a file is to mean the same with no toolkit.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
hideToolkit(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);

} // namespace dcc
