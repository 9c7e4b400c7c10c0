// Links an object into the image that the runtime loads.
#pragma once

#include "llvm/Support/Error.h"

namespace dcc::cpu {

/// Returns a shared object that needs, at most, glibc and libgcc_s.
llvm::Expected<std::string> linkImage(llvm::StringRef object);

} // namespace dcc::cpu
