// dcc-compiler: compiles, runs and times kernels. `dcc` starts it under its own name.

#include "tools/cli/Console.h"
#include "tools/cli/Signals.h"
#include "tools/driver/Commands.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

using namespace dcc;

static Status run(llvm::SmallVector<const char *> words) {
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext responseFiles(allocator, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error failure = responseFiles.expandResponseFiles(words))
    return Error{ErrorCode::Usage, llvm::toString(std::move(failure))};
  // LLVM leaves the word as it is if there is no such file.
  for (std::string_view word : words)
    if (word.starts_with('@'))
      return Error{ErrorCode::Usage, concat("there is no response file '", word.substr(1), "'")};
  return driver::runCommand(std::vector<std::string>(words.begin(), words.end()));
}

int main(int argc, char **argv) {
  cli::installSignalHandlers();
  return cli::finish(run({argv + 1, argv + argc}));
}
