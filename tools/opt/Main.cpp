#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "passes/Extensions.h"
#include "tools/opt/Registration.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  dcc::registerDialects(registry);
  dcc::registerPasses();
  llvm::cl::list<std::string> requests("pass-at", llvm::cl::value_desc("POINT=PASSES"),
                                       llvm::cl::desc("Add passes at a point of dcc's pipelines"));
  auto [input, output] =
      mlir::registerAndParseCLIOptions(argc, argv, "Runs dcc's passes on MLIR\n", registry);
  for (const std::string &request : requests)
    if (llvm::Error problem = dcc::extendPipeline(request)) {
      llvm::WithColor::error() << "--pass-at: " << llvm::toString(std::move(problem)) << "\n";
      return EXIT_FAILURE;
    }
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, input, output, registry));
}
