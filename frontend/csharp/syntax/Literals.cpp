#include "frontend/csharp/syntax/Literals.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using llvm::StringRef;

namespace dcc::csharp {

static size_t countRun(StringRef text, char character) {
  return text.size() - text.ltrim(character).size();
}

static bool startsWithLineEnd(StringRef text) {
  return text.empty() || text[0] == '\n' || text[0] == '\r' || text.starts_with("\xc2\x85") ||
         text.starts_with("\xe2\x80\xa8") || text.starts_with("\xe2\x80\xa9");
}

size_t measureComment(StringRef text) {
  if (text.starts_with("/*")) {
    size_t end = text.find("*/", 2);
    return end == StringRef::npos ? text.size() : end + 2;
  }
  size_t length = 0;
  if (text.starts_with("//"))
    while (!startsWithLineEnd(text.substr(length)))
      ++length;
  return length;
}

static size_t measureLiteral(StringRef text, unsigned depth);

/// `text` starts after the opening brace of an interpolation. Stops at the closing one.
static size_t measureHole(StringRef text, unsigned depth) {
  size_t at = 0;
  for (int open = 0; at < text.size();) {
    StringRef rest = text.substr(at);
    if (open == 0 && rest[0] == '}')
      break;
    if (open == 0 && rest[0] == ':')
      return std::min(text.size(), text.find('}', at));
    open += StringRef("([{").contains(rest[0]) - StringRef(")]}").contains(rest[0]);
    at += std::max({size_t{1}, measureComment(rest), measureLiteral(rest, depth + 1)});
  }
  return at;
}

static size_t measureLiteral(StringRef text, unsigned depth) {
  constexpr unsigned kDeepestHole = 256;
  constexpr size_t kLongestPrefix = 64;
  StringRef prefix = text.take_front(kLongestPrefix).take_while([](char character) {
    return character == '$' || character == '@';
  });
  StringRef rest = text.substr(prefix.size());
  if (!rest.starts_with("\"") && !text.starts_with("'"))
    return 0;
  char delimiter = rest[0];
  bool isVerbatim = prefix.contains('@');
  size_t dollars = depth < kDeepestHole ? prefix.count('$') : 0;
  size_t quotes = isVerbatim ? 1 : countRun(rest, '"');
  bool isRaw = quotes >= 3;
  for (rest = rest.substr(isRaw ? quotes : 1); !rest.empty();) {
    size_t step = 1;
    if (rest[0] == delimiter) {
      step = countRun(rest, delimiter);
      if (isRaw ? step >= quotes : !isVerbatim || step % 2 == 1)
        return text.size() - rest.size() + (isRaw || isVerbatim ? step : 1);
    } else if (rest[0] == '{' && dollars > 0) {
      step = countRun(rest, '{');
      if (isRaw ? step >= dollars : step % 2 == 1)
        step += measureHole(rest.substr(step), depth);
    } else if (!isRaw && !isVerbatim) {
      if (startsWithLineEnd(rest))
        break;
      step += rest[0] == '\\';
    }
    rest = rest.substr(step);
  }
  return text.size() - rest.size();
}

size_t measureLiteral(StringRef text) { return measureLiteral(text, 0); }

/// Takes one character, or one escape sequence, from `text`.
static std::optional<uint32_t> takeCharacter(StringRef &text) {
  if (!text.consume_front("\\")) {
    const llvm::UTF8 *next = text.bytes_begin();
    llvm::UTF32 point = 0;
    if (text.empty() || llvm::convertUTF8Sequence(&next, text.bytes_end(), &point,
                                                  llvm::strictConversion) != llvm::conversionOK)
      return std::nullopt;
    text = text.substr(next - text.bytes_begin());
    return point;
  }
  if (text.empty())
    return std::nullopt;
  char kind = text[0];
  text = text.substr(1);
  if (size_t simple = StringRef("'\"\\abefnrtv0").find(kind); simple != StringRef::npos)
    return "'\"\\\a\b\x1b\f\n\r\t\v"[simple];
  StringRef digits = text.take_front(kind == 'U' ? 8 : 4).take_while(llvm::isHexDigit);
  text = text.substr(digits.size());
  uint32_t point = 0;
  if (!StringRef("xuU").contains(kind) || digits.getAsInteger(16, point))
    return std::nullopt;
  return point;
}

/// The closing quotes' indent is that of every line.
static std::string decodeRaw(StringRef body) {
  size_t first = body.find('\n'), last = body.rfind('\n');
  if (first == StringRef::npos)
    return body.str();
  llvm::SmallVector<StringRef> lines;
  for (StringRef line : llvm::split(body.slice(first + 1, last), '\n')) {
    line.consume_front(body.substr(last + 1));
    lines.push_back(line.rtrim('\r'));
  }
  return llvm::join(lines, "\n");
}

std::optional<std::string> decodeString(StringRef literal) {
  bool isVerbatim = literal.consume_front("@");
  size_t run = countRun(literal, '"'), quotes = run >= 3 && !isVerbatim ? run : 1;
  if (run == 0 || literal.size() < 2 * quotes || !literal.ends_with("\""))
    return std::nullopt;
  StringRef body = literal.drop_front(quotes).drop_back(quotes);
  if (quotes > 1)
    return decodeRaw(body);
  if (isVerbatim)
    return llvm::join(llvm::split(body, "\"\""), "\"");
  std::string value;
  while (!body.empty()) {
    std::optional<uint32_t> point = takeCharacter(body);
    char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *end = bytes;
    if (!point || !llvm::ConvertCodePointToUTF8(*point, end))
      return std::nullopt;
    value.append(bytes, end);
  }
  return value;
}

std::optional<uint32_t> decodeCharacter(StringRef literal) {
  literal = literal.substr(1);
  std::optional<uint32_t> point = takeCharacter(literal);
  return literal == "'" && point <= UINT16_MAX ? point : std::nullopt;
}

} // namespace dcc::csharp
