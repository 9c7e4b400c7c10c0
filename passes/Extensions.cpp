#include "passes/Extensions.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace dcc {

/// In the order of `PipelinePoint`.
static constexpr StringLiteral kPointNames[] = {"inlined", "prepared", "cpu-lanes", "cpu-lowered",
                                                "cuda-lowered"};

static auto &getExtensions() {
  static std::vector<std::pair<PipelinePoint, std::function<void(OpPassManager &)>>> extensions;
  return extensions;
}

void extendPipeline(PipelinePoint point, std::function<void(OpPassManager &)> addPasses) {
  getExtensions().emplace_back(point, std::move(addPasses));
}

llvm::Error extendPipeline(StringRef request) {
  auto [name, passes] = request.split('=');
  const StringLiteral *found = llvm::find(kPointNames, name);
  if (found == std::end(kPointNames) || passes.empty())
    return llvm::createStringError("'" + request + "' is not POINT=PASSES; the points are " +
                                   llvm::join(ArrayRef(kPointNames), ", "));
  auto point = static_cast<PipelinePoint>(found - kPointNames);

  std::string problem;
  llvm::raw_string_ostream log(problem);
  OpPassManager trial(point < PipelinePoint::CpuLowered ? "dotcompute.kernel" : "builtin.module");
  if (failed(parsePassPipeline(passes, trial, log)))
    return llvm::createStringError("cannot add '" + passes + "' at '" + name +
                                   "': " + StringRef(problem).trim());
  extendPipeline(point, [text = passes.str()](OpPassManager &pm) {
    std::ignore = parsePassPipeline(text, pm);
  });
  return llvm::Error::success();
}

void addExtensions(PipelinePoint point, OpPassManager &pm) {
  for (const auto &[at, addPasses] : getExtensions())
    if (at == point)
      addPasses(pm);
}

} // namespace dcc
