// Reads a small file of settings.
#pragma once

#include "runtime/support/Status.h"
#include "llvm/Support/JSON.h"

namespace dcc::project {

/// `refuse` words an error from its reason. The parser recurses at each bracket.
Result<llvm::json::Value> readJson(const std::string &path, int64_t maxBrackets,
                                   llvm::function_ref<Error(const std::string &)> refuse);

} // namespace dcc::project
