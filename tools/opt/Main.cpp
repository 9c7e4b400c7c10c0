#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "tools/opt/Registration.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  dcc::registerDialects(registry);
  dcc::registerPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "Runs dcc's passes on MLIR\n", registry));
}
