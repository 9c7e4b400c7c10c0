#include "tools/npy/PythonLiteral.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace dcc::npy {
namespace {

using Kind = Literal::Kind;

constexpr int kMaxDepth = 256;
constexpr uint32_t kMaxCodePoint = 0x10ffff;

void appendUtf8(std::string &text, uint32_t code) {
  constexpr uint32_t kLead[] = {0x00, 0xc0, 0xe0, 0xf0};
  int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(kLead[following] | code >> 6 * following);
  while (following-- > 0)
    text += static_cast<char>(0x80 | (code >> 6 * following & 0x3f));
}

class Parser {
public:
  explicit Parser(std::string_view text) : whole(text), rest(text) {}

  Result<Literal> parseWhole() {
    Literal literal = DCC_TRY(parse(0));
    skipSpace();
    if (!rest.empty())
      return expected("the end");
    return literal;
  }

private:
  Result<Literal> parse(int depth) {
    if (depth > kMaxDepth)
      return Error{ErrorCode::BadInput, concat("it is nested more than ", kMaxDepth, " deep")};
    skipSpace();
    std::string_view start = rest;
    Literal literal = DCC_TRY(accept('(')   ? parseItems(Kind::Tuple, ')', depth)
                              : accept('[') ? parseItems(Kind::List, ']', depth)
                              : accept('{') ? parseItems(Kind::Dict, '}', depth)
                                            : parseAtomOrString());
    literal.source = start.substr(0, start.size() - rest.size());
    return literal;
  }

  Result<Literal> parseItems(Kind kind, char close, int depth) {
    Literal literal;
    literal.kind = kind;
    while (!accept(close)) {
      literal.items.push_back(DCC_TRY(parse(depth + 1)));
      if (kind == Kind::Dict) {
        if (!accept(':'))
          return expected("':'");
        literal.items.push_back(DCC_TRY(parse(depth + 1)));
      }
      if (!accept(',') && !rest.starts_with(close))
        return expected(concat("',' or '", close, "'"));
    }
    return literal;
  }

  Result<Literal> parseAtomOrString() {
    std::string_view word = take(rest.find_first_of(" \t\r\n,:()[]{}'\""));
    // A word before a quote is a prefix, as in Python 2's u'name'.
    if (rest.starts_with('\'') || rest.starts_with('"'))
      return parseString(take(1)[0]);
    if (word.empty())
      return expected("a value");
    return Literal{Kind::Atom, std::string(word), {}, {}};
  }

  Result<Literal> parseString(char close) {
    std::string text;
    while (!rest.empty()) {
      char next = take(1)[0];
      if (next == close)
        return Literal{Kind::String, text, {}, {}};
      if (next == '\\' && !rest.empty())
        appendUtf8(text, DCC_TRY(parseEscape(take(1)[0])));
      else
        text += next;
    }
    return expected("a closing quote");
  }

  /// The escapes that `repr` writes.
  Result<uint32_t> parseEscape(char letter) {
    if (size_t index = std::string_view("\\'\"nrt").find(letter); index != std::string_view::npos)
      return "\\'\"\n\r\t"[index];
    size_t count = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    std::string_view digits = take(count);
    uint32_t code = 0;
    if (digits.empty() ||
        std::from_chars(digits.begin(), digits.end(), code, 16).ptr != digits.end() ||
        code > kMaxCodePoint)
      return expected("an escape sequence");
    return code;
  }

  std::string_view take(size_t count) {
    std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(taken.size());
    return taken;
  }

  void skipSpace() { take(rest.find_first_not_of(" \t\r\n")); }

  bool accept(char mark) {
    skipSpace();
    return rest.starts_with(mark) && !take(1).empty();
  }

  Error expected(std::string_view what) const {
    return {ErrorCode::BadInput,
            concat("expected ", what, " at byte ", whole.size() - rest.size())};
  }

  std::string_view whole;
  std::string_view rest;
};

} // namespace

Result<Literal> parseLiteral(std::string_view text) { return Parser(text).parseWhole(); }

std::string quote(std::string_view text) {
  constexpr char kHex[] = "0123456789abcdef";
  std::string literal = "'";
  for (unsigned char byte : text) {
    if (byte < ' ' || byte == '\'' || byte == '\\')
      literal += concat("\\x", kHex[byte / 16], kHex[byte % 16]);
    else
      literal += static_cast<char>(byte);
  }
  return literal + "'";
}

std::string latin1ToUtf8(std::string_view text) {
  std::string utf8;
  for (unsigned char byte : text)
    appendUtf8(utf8, byte);
  return utf8;
}

} // namespace dcc::npy
