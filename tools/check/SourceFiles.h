// The files that a check reads.
#pragma once

#include "runtime/support/Status.h"
#include "tools/check/SourceText.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <map>
#include <set>

namespace dcc::check {

struct SourceFile {
  /// The first name that it was asked for by.
  std::string path;
  SourceText text;
  llvm::vfs::Status status;
};

/// The disk, with each file as it was when first read, so that Clang, the messages and the fixes
/// all see the same bytes. Text in memory can take a file's place.
class SourceFiles final : public llvm::vfs::ProxyFileSystem {
public:
  SourceFiles() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  static llvm::IntrusiveRefCntPtr<SourceFiles> create() { return new SourceFiles; }

  /// Every name of one file gives the same object. Null if it is no readable, regular file.
  SourceFile *find(const std::string &path);

  /// Reads the file that a command names, which may be a pipe or `-`, and gives it `name`.
  Result<SourceFile *> readInput(const std::string &path, const std::string &name);

  /// The file need not exist, and nor need its folder.
  SourceFile &replace(const std::string &path, std::string text);

  /// The same for every name of one file.
  std::string identify(const std::string &path);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &path, std::error_code &error) override;

  /// What has been asked of the disk, by the names used: a result can depend on nothing else there.
  struct Questions {
    std::map<std::string, const SourceFile *> read;
    std::map<std::string, llvm::sys::fs::file_type> sought;
    std::set<std::string> listed;
  } asked;

private:
  llvm::ErrorOr<llvm::vfs::Status> seek(const std::string &path);

  std::map<std::string, SourceFile> files;
  /// Those of the files that are only in memory.
  std::map<std::string, llvm::sys::fs::UniqueID> folders;
};

/// Without `.` and `..`; links stay as they are.
std::string absolutePath(const std::string &path);

} // namespace dcc::check
