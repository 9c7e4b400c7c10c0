#include "tools/driver/Tuning.h"

#include "backends/specialize/Version.h"
#include "dialects/dotcompute/Ops.h"
#include "mlir/IR/Builders.h"
#include "runtime/abi/cpu_abi.h"
#include "tools/project/JsonFile.h"
#include "llvm/Support/FormatVariadic.h"

namespace json = llvm::json;

namespace dcc::driver {

static constexpr int64_t kFormat = 1;

static constexpr bool isCoarsening(TunableHint hint, size_t axis) {
  return hint.name == std::string_view(specialize::kCoarsenHints[axis]) &&
         hint.greatest == specialize::kMaxFactor;
}

static_assert(isCoarsening(kCoarsenX, 0) && isCoarsening(kCoarsenY, 1));
static_assert(kCoarsenAlways == std::string_view(specialize::kAlwaysHint));
static_assert(kGroupX.name == std::string_view(specialize::kGroupHints[0]) &&
              kGroupY.name == std::string_view(specialize::kGroupHints[1]));
static_assert(kVectorWidth.greatest == abi::kThreadGrain);

Result<Tuning> readTuning(const std::string &path) {
  Tuning tuning;
  if (path.empty())
    return tuning;
  auto refuse = [&](const std::string &why) {
    return Error{ErrorCode::BadInput, concat("cannot use '", path, "': ", why),
                 "delete it and run dcc tune again, or give --no-tuning"};
  };
  constexpr int64_t kMaxBrackets = 4096;
  json::Value file = DCC_TRY(project::readJson(path, kMaxBrackets, refuse));
  json::Path::Root root;
  json::ObjectMapper fields(file, root);
  int64_t format = 0;
  if (!fields || !fields.map("format", format) ||
      (format == kFormat && !fields.map("kernels", tuning)))
    return refuse(llvm::toString(root.getError()));
  if (format != kFormat)
    return refuse(concat("it has format ", format, ", but this dcc reads format ", kFormat));
  for (const auto &[kernel, backends] : tuning)
    for (const auto &[backend, hints] : backends)
      for (const auto &[name, value] : hints) {
        const auto *row = std::ranges::find(kTunableHints, name, &TunableHint::name);
        if (row == std::end(kTunableHints))
          return refuse(concat("'", name, "' is no setting"));
        if (value < 1 || value > row->greatest || !llvm::isPowerOf2_64(value))
          return refuse(concat("'", name, "' is a power of two up to ", row->greatest));
      }
  return tuning;
}

static json::Value toJson(int64_t number) { return number; }

template <class T>
static json::Value toJson(const std::map<std::string, T> &map) {
  json::Object object;
  for (const auto &[key, value] : map)
    object[key] = toJson(value);
  return object;
}

std::string writeTuning(const Tuning &tuning) {
  return llvm::formatv("{0:2}\n",
                       json::Value(json::Object{{"format", kFormat}, {"kernels", toJson(tuning)}}));
}

void applyTuning(mlir::ModuleOp module, std::string_view backend, Tuning tuning,
                 const Hints &overrides) {
  mlir::Builder builder(module);
  for (KernelOp kernel : module.getOps<KernelOp>()) {
    mlir::NamedAttrList hints(kernel.getHintsAttr());
    for (const Hints &some : {tuning[kernel.getName().str()][std::string(backend)], overrides})
      for (const auto &[name, value] : some)
        hints.set(name, builder.getI64IntegerAttr(value));
    if (!hints.empty())
      kernel.setHintsAttr(hints.getDictionary(module.getContext()));
  }
}

} // namespace dcc::driver
