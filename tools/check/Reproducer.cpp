#include "tools/check/Reproducer.h"

#include "mlir/Pass/PassManager.h"
#include "runtime/support/Concat.h"
#include "runtime/support/FileDescriptor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

namespace dcc::check {
namespace {

constexpr std::string_view kAdvice = "to repeat it: dcc-opt --run-reproducer ";
constexpr std::string_view kSuffix = ".mlir";

/// MLIR's own reproducers need its crash recovery, which takes over the signals. This is their
/// form.
std::string text;
/// `kAdvice`, and then the pattern of the file's name.
std::string advice;

} // namespace

void prepareReproducer(const mlir::PassManager &pm, mlir::ModuleOp module) {
  std::string pipeline, made;
  llvm::raw_string_ostream pipelineStream(pipeline), stream(made);
  pm.printAsTextualPipeline(pipelineStream);
  module.print(stream, mlir::OpPrintingFlags().assumeVerified().enableDebugInfo());
  stream << "\n{-#\n  external_resources: {\n    mlir_reproducer: {\n      pipeline: \"";
  llvm::printEscapedString(pipeline, stream);
  stream << "\",\n      disable_threading: true,\n      verify_each: true\n    }\n  }\n#-}\n";

  llvm::SmallString<64> folder;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
  advice = concat(kAdvice, folder.c_str(), "/dcc-reproducer-XXXXXX", kSuffix);
  text = std::move(made);
}

void dropReproducer() { text.clear(); }

std::string_view saveReproducer() {
  if (text.empty())
    return {};
  FileDescriptor file(mkstemps(advice.data() + kAdvice.size(), kSuffix.size()));
  return file.isOpen() && writeAll(file.get(), text) ? std::string_view(advice) : "";
}

} // namespace dcc::check
