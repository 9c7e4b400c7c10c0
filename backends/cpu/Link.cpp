#include "backends/cpu/Link.h"
#include "lld/Common/Driver.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace dcc::cpu {

Expected<std::string> linkImage(StringRef object) {
  SmallString<128> folder;
  if (std::error_code error = sys::fs::createUniqueDirectory("dcc", folder))
    return createStringError("cannot make a temporary folder: " + error.message());
  scope_exit cleanUp([&] { std::ignore = sys::fs::remove_directories(folder); });
  std::string input = (folder + "/kernels.o").str();
  std::string output = (folder + "/kernels.so").str();
  if (Error error = writeToOutput(input, [&](raw_ostream &os) {
        os << object;
        return Error::success();
      }))
    return error;

  std::string messages;
  raw_string_ostream log(messages);
  // libgcc_s has the conversions to and from half precision.
  lld::Result result =
      lld::lldMain({"ld.lld", "--threads=1", "-shared", "-Bsymbolic", "--no-undefined", "-z", "now",
                    "-o", output.c_str(), input.c_str(), "--as-needed", "--allow-shlib-undefined",
                    "-L/lib/x86_64-linux-gnu", "-l:libmvec.so.1", "-l:libm.so.6",
                    "-l:libgcc_s.so.1", "-l:libc.so.6"},
                   log, log, {{lld::Gnu, &lld::elf::link}});
  if (result.retCode != 0)
    return createStringError(StringRef(messages).trim());
  ErrorOr<std::unique_ptr<MemoryBuffer>> image = MemoryBuffer::getFile(output);
  if (!image)
    return createFileError(output, image.getError());
  return (*image)->getBuffer().str();
}

} // namespace dcc::cpu
