// The grammar's makers publish it whole only as a Python extension: their source archive lacks the
// scanner. dcc carries that library, and calls the one function in it that needs no Python.
#include "frontend/csharp/syntax/Grammar.h"

#include <cstdint>
#include <dlfcn.h>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

// Defines `kGrammarOffset`, which leads from the exported function to that one.
#include "frontend/csharp/syntax/GrammarOffset.inc"

asm(".section .rodata\n"
    "dcc_grammar_begin: .incbin \"" DCC_GRAMMAR_PATH "\"\n"
    "dcc_grammar_end:\n"
    ".previous");
extern "C" [[gnu::visibility("hidden")]] const char dcc_grammar_begin[], dcc_grammar_end[];

namespace dcc::csharp {

static const TSLanguage *load() {
  // It stays open, or a later library would get the same path and be taken for this one.
  int file = memfd_create("dcc-csharp-grammar", MFD_CLOEXEC);
  for (const char *next = dcc_grammar_begin; next < dcc_grammar_end;) {
    ssize_t written = write(file, next, dcc_grammar_end - next);
    if (written <= 0)
      return nullptr;
    next += written;
  }
  // Lazy binding leaves Python's functions unresolved.
  void *library = dlopen(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_LAZY);
  auto *exported = static_cast<char *>(library ? dlsym(library, "PyInit__binding") : nullptr);
  if (!exported)
    return nullptr;
  return reinterpret_cast<const TSLanguage *(*)()>(exported + kGrammarOffset)();
}

const TSLanguage *loadGrammar() {
  static const TSLanguage *grammar = load();
  return grammar;
}

} // namespace dcc::csharp
