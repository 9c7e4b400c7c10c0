#include "tools/driver/Backend.h"

using namespace mlir;

namespace dcc::driver {

static Result<std::string> print(const Lowered &lowered) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  lowered.module->print(stream, lowered.options.debugInfo ? OpPrintingFlags().enableDebugInfo()
                                                          : OpPrintingFlags());
  return text;
}

extern const EmitKind kMlirText = {"mlir", "", [](OpPassManager &, const CompileOptions &) {},
                                   print};

} // namespace dcc::driver
