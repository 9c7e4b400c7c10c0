// A C# source file, and the messages about it.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace dcc::csharp {

using llvm::StringRef;
using llvm::Twine;

struct File {
  /// A `#pragma warning`.
  struct Pragma {
    unsigned offset;
    std::string verb;
    std::vector<std::string> ids;
  };

  File(std::string path, std::string text, bool isLibrary);

  /// Both count from 1, and the column counts bytes.
  [[nodiscard]] std::pair<unsigned, unsigned> findLineAndColumn(unsigned offset) const;

  std::string path, text;
  /// Built into dcc, and so never named in a message.
  bool isLibrary;

  // The preprocessor fills in the rest.

  /// As long as `text`, with blanks for comments, directives, skipped lines and the inside of
  /// literals. Every string is then a plain one.
  std::string code;
  /// The values of the literals, by their offsets. An interpolated string has none.
  std::map<unsigned, std::string> strings;
  std::map<unsigned, uint32_t> characters;
  /// The offsets of the tokens that follow a documentation comment.
  std::set<unsigned> documented;
  std::vector<Pragma> pragmas;

private:
  std::vector<unsigned> lineStarts{0};
};

struct Position {
  const File *file = nullptr;
  unsigned offset = 0;
};

struct Message {
  bool isError;
  Position position;
  std::string text;
  std::vector<std::pair<Position, std::string>> notes = {};
};

class Messages {
public:
  Message &error(Position position, const Twine &text) {
    hasErrors = true;
    return all.emplace_back(Message{true, position, text.str()});
  }
  void warn(Position position, const Twine &text) { all.push_back({false, position, text.str()}); }

  std::vector<Message> all;
  bool hasErrors = false;
};

inline std::string quote(const Twine &text) { return ("'" + text + "'").str(); }

/// "; did you mean 'x'?", if one of `known` is a likely spelling of `typed`; else nothing.
std::string suggest(StringRef typed, const std::vector<std::string> &known);

/// Whether a name can hold this byte. Those of all characters outside ASCII count.
bool isNameByte(char byte);

} // namespace dcc::csharp
