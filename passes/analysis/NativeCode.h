// The source text that takes the place of a kernel's body on one backend.
#pragma once

#include "dialects/dotcompute/Ops.h"

namespace dcc {

struct NativeCode {
  /// Its value has an array of the backend, the text and the text's location for each.
  static constexpr llvm::StringLiteral kHint = "native";

  /// Nothing if the kernel is not for that backend.
  static std::optional<NativeCode> find(KernelOp kernel, llvm::StringRef backend) {
    mlir::DictionaryAttr hints = kernel.getHintsAttr();
    auto all = hints ? hints.getAs<mlir::ArrayAttr>(kHint) : mlir::ArrayAttr();
    if (!all || !kernel.isForBackend(backend))
      return std::nullopt;
    for (mlir::Attribute item : all)
      if (auto entry = llvm::dyn_cast<mlir::ArrayAttr>(item);
          entry && entry.size() == 3 &&
          entry[0] == mlir::StringAttr::get(kernel.getContext(), backend) &&
          llvm::isa<mlir::StringAttr>(entry[1]) && llvm::isa<mlir::LocationAttr>(entry[2]))
        return NativeCode{llvm::cast<mlir::StringAttr>(entry[1]),
                          llvm::cast<mlir::LocationAttr>(entry[2])};
    return std::nullopt;
  }

  llvm::StringRef text;
  mlir::Location location;
};

} // namespace dcc
