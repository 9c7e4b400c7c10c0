#include "frontend/csharp/syntax/Preprocessor.h"
#include "frontend/csharp/syntax/Literals.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dcc::csharp {
namespace {

/// Evaluates the expression of an `#if`.
class Condition {
public:
  Condition(StringRef text, const std::set<std::string> &symbols) : rest(text), symbols(symbols) {}

  std::optional<bool> evaluate() {
    bool value = disjunction();
    return isValid && rest.trim().empty() ? std::optional(value) : std::nullopt;
  }

private:
  static constexpr unsigned kDeepest = 1000;

  bool take(StringRef token) {
    rest = rest.ltrim();
    return isValid && rest.consume_front(token);
  }

  bool disjunction() {
    bool value = conjunction();
    while (take("||"))
      value |= conjunction();
    return value;
  }

  bool conjunction() {
    bool value = equality();
    while (take("&&"))
      value &= equality();
    return value;
  }

  bool equality() {
    for (bool value = operand();;) {
      bool isEqual = take("==");
      if (!isEqual && !take("!="))
        return value;
      value = (value == operand()) == isEqual;
    }
  }

  bool operand() {
    bool isNegated = false;
    while (take("!"))
      isNegated = !isNegated;
    if (take("(")) {
      isValid = ++depth < kDeepest;
      bool value = disjunction();
      isValid = take(")");
      --depth;
      return value != isNegated;
    }
    StringRef name = rest.take_while(isNameByte);
    rest = rest.substr(name.size());
    isValid &= !name.empty();
    return (name == "true" || symbols.contains(name.str())) != isNegated;
  }

  StringRef rest;
  const std::set<std::string> &symbols;
  unsigned depth = 0;
  bool isValid = true;
};

class Preprocessor {
public:
  Preprocessor(File &file, std::set<std::string> symbols, Messages &messages)
      : file(file), text(file.text), symbols(std::move(symbols)), messages(messages) {}

  void run() {
    file.code.assign(text.size(), ' ');
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
      return error("this file is in UTF-16; dcc reads UTF-8");
    at = text.starts_with("\xef\xbb\xbf") ? 3 : 0;
    for (bool startsLine = true; at < text.size();) {
      char next = text[at];
      if (size_t blank = measureBlank()) {
        startsLine |= next == '\n' || next == '\r';
        at += blank;
      } else if (bool isDirective = std::exchange(startsLine, false) && next == '#';
                 isDirective || !isActive()) {
        StringRef line = text.slice(at, text.find_first_of("\r\n", at));
        if (isDirective)
          directive(line.substr(1).ltrim());
        at += line.size();
      } else {
        token();
      }
    }
    if (!branches.empty())
      messages.error({&file, branches.back().offset}, "this #if has no #endif");
  }

private:
  struct Branch {
    unsigned offset;
    bool isActive;
    /// No later arm can be active.
    bool isDecided;
  };

  [[nodiscard]] bool isActive() const { return branches.empty() || branches.back().isActive; }

  void error(const Twine &message) { messages.error({&file, at}, message); }

  [[nodiscard]] size_t measureBlank() const {
    if (llvm::isASCII(text[at]))
      return llvm::isSpace(text[at]) || text[at] == '\x1a';
    for (StringRef blank :
         {"\xc2\xa0", "\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9", "\xe3\x80\x80", "\xef\xbb\xbf"})
      if (text.substr(at).starts_with(blank))
        return blank.size();
    return 0;
  }

  void token() {
    StringRef rest = text.substr(at);
    if (size_t length = measureComment(rest)) {
      if (rest.starts_with("/*") && (length < 4 || !rest.take_front(length).ends_with("*/")))
        error("this comment has no end");
      followsDocumentation |= (rest.starts_with("///") && !rest.starts_with("////")) ||
                              (rest.starts_with("/**") && !rest.starts_with("/**/"));
      at += length;
      return;
    }
    if (std::exchange(followsDocumentation, false))
      file.documented.insert(at);
    StringRef literal = rest.take_front(measureLiteral(rest));
    if (literal.empty()) {
      file.code[at++] = rest[0];
      return;
    }
    if (rest[0] != '\'') {
      if (std::optional<std::string> value = decodeString(literal))
        file.strings[at] = std::move(*value);
      std::fill_n(&file.code[at], literal.size(), '_');
      file.code[at] = file.code[at + literal.size() - 1] = '"';
    } else if (std::optional<uint32_t> value = decodeCharacter(literal)) {
      file.characters[at] = *value;
      file.code.replace(at, 3, "'_'");
    } else {
      file.code[at] = '\'';
    }
    at += literal.size();
  }

  bool test(StringRef expression) {
    std::optional<bool> value = Condition(expression, symbols).evaluate();
    if (!value)
      error("a condition holds only symbols, true, false, !, ==, !=, && and ||");
    return value.value_or(false);
  }

  void directive(StringRef line) {
    StringRef name = line.take_while(llvm::isAlpha), words = line.substr(name.size()).trim();
    StringRef argument = words.split("//").first.trim();
    if (name == "if") {
      bool isOuterActive = isActive(), holds = isOuterActive && test(argument);
      branches.push_back({at, holds, holds || !isOuterActive});
    } else if (name == "elif" || name == "else" || name == "endif") {
      if (branches.empty())
        return error("this #" + name + " has no #if");
      if (name == "endif")
        return branches.pop_back();
      Branch &branch = branches.back();
      branch.isActive = !branch.isDecided && (name == "else" || test(argument));
      branch.isDecided |= branch.isActive;
    } else if (!isActive()) {
      return;
    } else if (name == "define") {
      symbols.insert(argument.str());
    } else if (name == "undef") {
      symbols.erase(argument.str());
    } else if (name == "error") {
      error("#error: " + words);
    } else if (name == "warning") {
      messages.warn({&file, at}, "#warning: " + words);
    } else if (name == "pragma") {
      pragma(argument);
    } else if (!llvm::is_contained<StringRef>({"region", "endregion", "nullable", "line"}, name) &&
               !line.starts_with("!") && !line.starts_with(":")) {
      error("C# has no directive " + quote("#" + name));
    }
  }

  void pragma(StringRef argument) {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(argument, words, " \t,");
    if (words.size() >= 2 && words[0] == "warning")
      file.pragmas.push_back({at, words[1].str(), {words.begin() + 2, words.end()}});
  }

  File &file;
  StringRef text;
  std::set<std::string> symbols;
  Messages &messages;
  std::vector<Branch> branches;
  unsigned at = 0;
  bool followsDocumentation = false;
};

} // namespace

void preprocess(File &file, std::set<std::string> symbols, Messages &messages) {
  Preprocessor(file, std::move(symbols), messages).run();
}

} // namespace dcc::csharp
