#include "backends/cpu/Link.h"
#include "lld/Common/Driver.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace dcc::cpu {

static Error writeFile(StringRef path, StringRef bytes) {
  return writeToOutput(path, [&](raw_ostream &os) {
    os << bytes;
    return Error::success();
  });
}

Expected<std::string> linkShared(StringRef object, ArrayRef<std::string> arguments,
                                 StringRef library) {
  SmallString<128> folder;
  if (std::error_code error = sys::fs::createUniqueDirectory("dcc", folder))
    return createStringError("cannot make a temporary folder: " + error.message());
  scope_exit cleanUp([&] { std::ignore = sys::fs::remove_directories(folder); });
  std::string input = (folder + "/kernels.o").str();
  std::string needed = (folder + "/needed.so").str();
  std::string output = (folder + "/kernels.so").str();
  SmallVector<const char *> words = {"ld.lld", "--threads=1", "-shared",      "-Bsymbolic", "-z",
                                     "now",    "-o",          output.c_str(), input.c_str()};
  if (Error error = writeFile(input, object))
    return error;
  if (!library.empty()) {
    if (Error error = writeFile(needed, library))
      return error;
    words.push_back(needed.c_str());
  }
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());

  std::string messages;
  raw_string_ostream log(messages);
  if (lld::lldMain(words, log, log, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    return createStringError(StringRef(messages).trim());
  ErrorOr<std::unique_ptr<MemoryBuffer>> linked = MemoryBuffer::getFile(output);
  if (!linked)
    return createFileError(output, linked.getError());
  return (*linked)->getBuffer().str();
}

Expected<std::string> linkImage(StringRef object, StringRef triple, StringRef sysroot) {
  std::string platform = triple.split('-').first.str() + "-linux-gnu";
  std::vector<std::string> arguments = {"--no-undefined", "--as-needed", "--allow-shlib-undefined"};
  // The last is where Debian's packages for cross-compiling put them.
  for (const std::string &folder :
       {"/lib/" + platform, "/usr/lib/" + platform, "/usr/" + platform + "/lib"})
    arguments.push_back("-L" + sysroot.str() + folder);
  if (triple.starts_with("x86_64"))
    arguments.emplace_back("-l:libmvec.so.1");
  // libgcc_s has the conversions to and from half precision.
  arguments.insert(arguments.end(), {"-l:libm.so.6", "-l:libgcc_s.so.1", "-l:libc.so.6"});
  return linkShared(object, arguments);
}

} // namespace dcc::cpu
