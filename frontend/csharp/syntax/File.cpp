#include "frontend/csharp/syntax/File.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace dcc::csharp {

File::File(std::string path, std::string text, bool isLibrary)
    : path(std::move(path)), text(std::move(text)), isLibrary(isLibrary) {
  const std::string &bytes = this->text;
  for (size_t at = 0; at < bytes.size(); ++at)
    if (bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n'))
      lineStarts.push_back(at + 1);
}

std::pair<unsigned, unsigned> File::findLineAndColumn(unsigned offset) const {
  auto next = std::ranges::upper_bound(lineStarts, offset);
  return {next - lineStarts.begin(), offset - *(next - 1) + 1};
}

std::string suggest(StringRef typed, const std::vector<std::string> &known) {
  std::string best;
  size_t least = typed.size() / 3 + 2;
  for (StringRef name : known) {
    size_t distance = typed.edit_distance_insensitive(name, /*AllowReplacements=*/true, least);
    bool isPart = std::min(name.size(), typed.size()) > 3 &&
                  (name.contains_insensitive(typed) || typed.contains_insensitive(name));
    if (distance >= least && isPart && best.empty())
      best = name;
    if (distance < least && distance < typed.size() && name != typed) {
      least = distance;
      best = name;
    }
  }
  return best.empty() ? "" : "; did you mean " + quote(best) + "?";
}

bool isNameByte(char byte) { return llvm::isAlnum(byte) || byte == '_' || !llvm::isASCII(byte); }

} // namespace dcc::csharp
