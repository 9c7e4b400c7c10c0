#include "backends/specialize/Version.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace dcc::specialize {

static constexpr StringLiteral kVersionAttr = "dotcompute.version";

std::optional<Version> Version::of(KernelOp kernel) {
  auto fields = kernel->getAttrOfType<DictionaryAttr>(kVersionAttr);
  if (!fields)
    return std::nullopt;
  auto list = [&](StringRef name) {
    auto values = fields.getAs<DenseI32ArrayAttr>(name);
    return values ? values.asArrayRef() : ArrayRef<int32_t>();
  };
  auto read = [&](StringRef name, MutableArrayRef<int32_t> values) {
    llvm::copy(list(name).take_front(values.size()), values.begin());
  };
  Version version;
  int32_t merged = 0;
  read("factors", version.coarsening.factors);
  read("spacing", version.coarsening.spacing);
  read("merged", merged);
  read("group", version.group);
  read("min_threads", version.minThreads);
  read("block", version.block);
  version.coarsening.strides = fields.contains("strides");
  version.merged = static_cast<Merged>(std::clamp(merged, 0, static_cast<int>(Merged::Blocks)));
  version.multiples.assign(list("multiples"));
  return version;
}

void Version::removeFrom(KernelOp kernel) { kernel->removeAttr(kVersionAttr); }

void Version::setOn(KernelOp kernel) const {
  Builder b(kernel);
  NamedAttrList fields;
  auto write = [&](StringRef name, ArrayRef<int32_t> values) {
    fields.set(name, b.getDenseI32ArrayAttr(values));
  };
  write("factors", coarsening.factors);
  write("spacing", coarsening.spacing);
  write("merged", static_cast<int32_t>(merged));
  write("group", group);
  write("min_threads", minThreads);
  write("block", block);
  write("multiples", multiples);
  if (coarsening.strides)
    fields.set("strides", b.getUnitAttr());
  kernel->setAttr(kVersionAttr, fields.getDictionary(b.getContext()));
}

} // namespace dcc::specialize
