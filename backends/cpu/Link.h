// Links objects into shared objects.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace dcc::cpu {

/// The image that the runtime loads. It needs, at most, the glibc and libgcc_s that `sysroot` has
/// for `triple`.
llvm::Expected<std::string> linkImage(llvm::StringRef object, llvm::StringRef triple,
                                      llvm::StringRef sysroot);

/// `arguments` go to LLD after the object. `library`, if any, is one more shared object to link to.
llvm::Expected<std::string> linkShared(llvm::StringRef object,
                                       llvm::ArrayRef<std::string> arguments,
                                       llvm::StringRef library = {});

} // namespace dcc::cpu
