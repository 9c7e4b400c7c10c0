// tree-sitter's grammar of C#.
#pragma once

struct TSLanguage;

namespace dcc::csharp {

/// Null if the system will not load it.
const TSLanguage *loadGrammar();

} // namespace dcc::csharp
