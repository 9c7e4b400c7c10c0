// Builds messages.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace dcc {

inline void appendText(std::string &text, std::string_view part) { text += part; }
inline void appendText(std::string &text, char part) { text += part; }
inline void appendText(std::string &text, std::integral auto part) { text += std::to_string(part); }

/// Strings and integers, one after another.
std::string concat(const auto &...parts) {
  std::string text;
  (appendText(text, parts), ...);
  return text;
}

/// `toText` of each item, with `separator` between them.
std::string join(const auto &items, std::string_view separator, const auto &toText) {
  std::string text;
  std::string_view before;
  for (const auto &item : items) {
    text += concat(before, toText(item));
    before = separator;
  }
  return text;
}

std::string join(const auto &items, std::string_view separator) {
  return join(items, separator, [](const auto &item) { return item; });
}

} // namespace dcc
