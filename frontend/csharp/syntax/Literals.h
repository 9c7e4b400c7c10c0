// Reads C#'s string and character literals.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace dcc::csharp {

/// The length of the comment that `text` starts with; else 0.
size_t measureComment(llvm::StringRef text);

/// The length of the string or character literal that `text` starts with; else 0. One that is not
/// closed ends with its line, or with the text if it may span lines.
size_t measureLiteral(llvm::StringRef text);

/// In UTF-8. Nothing if the literal is interpolated or malformed.
std::optional<std::string> decodeString(llvm::StringRef literal);

std::optional<uint32_t> decodeCharacter(llvm::StringRef literal);

} // namespace dcc::csharp
