#include "dialects/dotcompute/Fusion.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace dcc {

static SmallVector<std::string> readNames(DictionaryAttr fields, StringRef key) {
  SmallVector<std::string> names;
  if (auto list = fields.getAs<ArrayAttr>(key))
    for (Attribute item : list)
      if (auto name = dyn_cast<StringAttr>(item))
        names.push_back(name.str());
  return names;
}

std::vector<Fusion> Fusion::listIn(ModuleOp module) {
  std::vector<Fusion> fusions;
  if (auto list = module->getAttrOfType<ArrayAttr>(kAttr))
    for (Attribute item : list)
      if (auto fields = dyn_cast<DictionaryAttr>(item);
          fields && fields.getAs<StringAttr>("name")) {
        auto location = fields.getAs<LocationAttr>("location");
        fusions.push_back({fields.getAs<StringAttr>("name").str(), readNames(fields, "kernels"),
                           readNames(fields, "temporaries"),
                           location ? Location(location) : module.getLoc()});
      }
  return fusions;
}

void Fusion::addTo(ModuleOp module) const {
  Builder b(module);
  auto toList = [&](ArrayRef<std::string> names) {
    return b.getStrArrayAttr(llvm::to_vector_of<StringRef>(names));
  };
  SmallVector<Attribute> all;
  if (auto list = module->getAttrOfType<ArrayAttr>(kAttr))
    llvm::append_range(all, list);
  all.push_back(b.getDictionaryAttr({{"name", b.getStringAttr(name)},
                                     {"kernels", toList(kernels)},
                                     {"temporaries", toList(temporaries)},
                                     {"location", LocationAttr(location)}}));
  module->setAttr(kAttr, b.getArrayAttr(all));
}

InFlightDiagnostic Fusion::refuse() const {
  return emitError(location) << "cannot fuse '" << name << "': ";
}

} // namespace dcc
