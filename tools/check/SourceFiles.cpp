#include "tools/check/SourceFiles.h"

#include "tools/cli/InputFile.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;

namespace dcc::check {
namespace {

constexpr size_t kMaxInputBytes = size_t{256} << 20;

vfs::Status describe(const SourceFile &file, const Twine &name) {
  return vfs::Status::copyWithNewSize(vfs::Status::copyWithNewName(file.status, name),
                                      file.text.bytes().size());
}

class OpenFile final : public vfs::File {
public:
  OpenFile(const SourceFile &file, std::string name) : file(file), name(std::move(name)) {}

  ErrorOr<vfs::Status> status() override { return describe(file, name); }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool, bool) override {
    return MemoryBuffer::getMemBuffer(file.text.bytes(), name);
  }
  std::error_code close() override { return {}; }

private:
  const SourceFile &file;
  std::string name;
};

std::string identityOf(const ErrorOr<vfs::Status> &onDisk, const std::string &path) {
  if (!onDisk)
    return absolutePath(path);
  return concat(onDisk->getUniqueID().getDevice(), ":", onDisk->getUniqueID().getFile());
}

} // namespace

std::string absolutePath(const std::string &path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).lexically_normal();
}

std::string SourceFiles::identify(const std::string &path) {
  return identityOf(ProxyFileSystem::status(path), path);
}

ErrorOr<vfs::Status> SourceFiles::seek(const std::string &path) {
  ErrorOr<vfs::Status> onDisk = ProxyFileSystem::status(path);
  asked.sought.try_emplace(path, onDisk ? onDisk->getType() : sys::fs::file_type::file_not_found);
  return onDisk;
}

SourceFile *SourceFiles::find(const std::string &path) {
  ErrorOr<vfs::Status> onDisk = seek(path);
  std::string identity = identityOf(onDisk, path);
  if (auto known = files.find(identity); known != files.end()) {
    asked.read[path] = &known->second;
    return &known->second;
  }
  if (!onDisk || !onDisk->isRegularFile())
    return nullptr;
  ErrorOr<std::unique_ptr<MemoryBuffer>> buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return nullptr;
  SourceFile file{path, SourceText((*buffer)->getBuffer().str()), *onDisk};
  SourceFile &added = files.emplace(identity, std::move(file)).first->second;
  asked.read[path] = &added;
  return &added;
}

Result<SourceFile *> SourceFiles::readInput(const std::string &path, const std::string &name) {
  if (auto known = files.find(identify(name)); known != files.end())
    return &known->second;
  cli::InputFile input = DCC_TRY(cli::InputFile::open(path));
  std::string bytes = DCC_TRY(input.readUpTo(kMaxInputBytes + 1));
  if (bytes.size() > kMaxInputBytes)
    return Error{ErrorCode::LimitExceeded, concat("'", path, "' is over the limit of 256 MiB")};
  SourceFile &file = replace(name, std::move(bytes));
  asked.read[path] = &file;
  return &file;
}

SourceFile &SourceFiles::replace(const std::string &path, std::string text) {
  ErrorOr<vfs::Status> onDisk = ProxyFileSystem::status(path);
  vfs::Status status = onDisk && onDisk->isRegularFile()
                           ? *onDisk
                           : vfs::Status(path, vfs::getNextVirtualUniqueID(), {}, 0, 0, 0,
                                         sys::fs::file_type::regular_file, sys::fs::all_read);
  if (!onDisk)
    folders.try_emplace(sys::path::parent_path(absolutePath(path)).str(),
                        vfs::getNextVirtualUniqueID());
  SourceFile file{path, SourceText(std::move(text)), status};
  return files.insert_or_assign(identityOf(onDisk, path), std::move(file)).first->second;
}

ErrorOr<vfs::Status> SourceFiles::status(const Twine &path) {
  ErrorOr<vfs::Status> onDisk = seek(path.str());
  std::string identity = identityOf(onDisk, path.str());
  if (auto known = files.find(identity); known != files.end())
    return describe(known->second, path);
  if (auto known = folders.find(identity); known != folders.end())
    return vfs::Status(path, known->second, {}, 0, 0, 0, sys::fs::file_type::directory_file,
                       sys::fs::all_read);
  return onDisk;
}

ErrorOr<std::unique_ptr<vfs::File>> SourceFiles::openFileForRead(const Twine &path) {
  if (const SourceFile *file = find(path.str()))
    return std::make_unique<OpenFile>(*file, path.str());
  return ProxyFileSystem::openFileForRead(path);
}

vfs::directory_iterator SourceFiles::dir_begin(const Twine &path, std::error_code &error) {
  asked.listed.insert(path.str());
  return ProxyFileSystem::dir_begin(path, error);
}

} // namespace dcc::check
