// The names that a host program knows kernels and their types by.
#pragma once

#include "runtime/module/Module.h"
#include "runtime/support/Status.h"

#include <set>

namespace dcc::embed {

/// An identifier of both C and C++: `scale<unsigned int>` gives `scale_unsigned_int`.
std::string toIdentifier(std::string_view name);

/// The identifiers of a qualified name. Unnamed namespaces are left out.
std::vector<std::string> toPath(std::string_view name);

/// `wanted`, with as many underscores added as make it new to `taken`, which then has it.
std::string claimName(std::string wanted, std::set<std::string> &taken);

/// A kernel, as an object file offers it.
struct Export {
  const runtime::Kernel &kernel;
  /// Below `dc::launch`.
  std::vector<std::string> path;
  /// The same for C, which has no namespaces.
  std::string flatName;
  /// Of `dc_status (const dc_kernel **)`. It ends in a hash of the parameters' types, so a program
  /// with a stale header does not link.
  std::string symbol;
};

/// One for each kernel, in order. `nameSpace` may be empty.
Result<std::vector<Export>> listExports(const runtime::Module &module,
                                        const std::string &nameSpace);

} // namespace dcc::embed
