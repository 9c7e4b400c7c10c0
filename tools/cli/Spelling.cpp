#include "tools/cli/Spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace dcc::cli {

static size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string suggest(std::string_view typed, std::span<const std::string> known,
                    std::string otherwise) {
  auto distance = [&](const std::string &name) { return editDistance(typed, name); };
  auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > std::min<size_t>(typed.size() / 2, 2))
    return otherwise;
  return "did you mean '" + *nearest + "'?";
}

} // namespace dcc::cli
