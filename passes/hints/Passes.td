include "mlir/Pass/PassBase.td"

def DefaultHintsPass : Pass<"dc-default-hints", "::dcc::KernelOp"> {
  let summary = "Gives a kernel the hints of the command line";
  let description = [{
    A kernel's own `cache_preference` stays, and its own `optimize` list is added to.
  }];
  let options = [
    ListOption<"optimize", "optimize", "std::string", "Names from dc::optimization">,
    Option<"cachePreference", "cache-preference", "std::string", [{""}], "A name from dc::cache">,
    Option<"noUnrolling", "no-unrolling", "bool", "false", "Have dc-unroll leave its loops alone">
  ];
}
