#pragma once

#include <dlfcn.h>

namespace dcc {

/// Points `function` at a symbol of what `dlopen` returned. False, and null, if there is none.
template <typename Function>
bool findSymbol(void *library, const char *symbol, Function *&function) {
  function = reinterpret_cast<Function *>(dlsym(library, symbol));
  return function != nullptr;
}

} // namespace dcc
