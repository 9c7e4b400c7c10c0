// The Python literals that a .npy header is made of.
#pragma once

#include "runtime/support/Status.h"

#include <vector>

namespace dcc::npy {

struct Literal {
  enum class Kind {
    /// A number or a word, such as `True`.
    Atom,
    String,
    Tuple,
    List,
    Dict,
  };

  Kind kind = Kind::Atom;
  /// An atom's spelling, or a string's value.
  std::string text;
  /// In a dict, keys and values alternate.
  std::vector<Literal> items;
  /// The part of the parsed text that spells it.
  std::string_view source;
};

/// `text` is UTF-8.
Result<Literal> parseLiteral(std::string_view text);

/// The literal for a string.
std::string quote(std::string_view text);

std::string latin1ToUtf8(std::string_view text);

} // namespace dcc::npy
