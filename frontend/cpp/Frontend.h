// The frontend of C++, OpenCL C and CUDA C: source text to the dotcompute dialect.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <memory>
#include <string>
#include <vector>

namespace dcc {

class Preamble;

enum class ClangLanguage : uint8_t { Cpp, OpenCl, Cuda };

struct FrontendLog {
  struct Message {
    mlir::Diagnostic diagnostic;
    /// The option that controls a warning, as `-Wunused-variable`.
    std::string flag;
    /// As Clang would have printed it, with its notes.
    std::string text;
  };
  struct Header {
    std::string path;
    /// Of the `#include` in the main file that leads to it.
    unsigned line;
  };

  std::vector<Message> messages;
  /// All but the system's.
  std::vector<Header> headers;
};

struct FrontendOptions {
  /// Flags for Clang's driver, one argument each: -I, -D, -U, -W..., -w, -std=, -MD, -MF, -MT.
  std::vector<std::string> clangArguments;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files = llvm::vfs::getRealFileSystem();
  /// If given, it takes the diagnostics in place of stderr.
  FrontendLog *log = nullptr;
  /// If given, it keeps the parsed headers for the next import of the same file with the same
  /// flags.
  std::shared_ptr<Preamble> *preamble = nullptr;
  ClangLanguage language = ClangLanguage::Cpp;
};

/// Compiles the kernels in the file at `path`, or in standard input for "-", with the functions
/// that they call. Loads the dialects that it needs. Diagnostics go to stderr, in Clang's form;
/// after an error the result is null. The module also holds `dcsource` facts. A kernel that breaks
/// a fatal rule has only those, so run the rules before compiling it.
/// Recurses as deeply as the source nests, so the caller provides a stack of 512 MiB.
mlir::OwningOpRef<mlir::ModuleOp> importCpp(mlir::MLIRContext &context, llvm::StringRef path,
                                            const FrontendOptions &options);

} // namespace dcc
