#include "tools/project/JsonFile.h"

#include "tools/cli/InputFile.h"

#include <algorithm>

namespace dcc::project {

Result<llvm::json::Value> readJson(const std::string &path, int64_t maxBrackets,
                                   llvm::function_ref<Error(const std::string &)> refuse) {
  constexpr size_t kMaxBytes = size_t{1} << 20;
  std::string bytes = DCC_TRY(DCC_TRY(cli::InputFile::open(path)).readUpTo(kMaxBytes + 1));
  if (bytes.size() > kMaxBytes)
    return refuse("it is over the limit of 1 MiB");
  if (std::ranges::count(bytes, '[') + std::ranges::count(bytes, '{') > maxBrackets)
    return refuse(concat("it is over the limit of ", maxBrackets, " brackets"));
  llvm::StringRef text = bytes;
  text.consume_front("\xef\xbb\xbf");
  llvm::Expected<llvm::json::Value> parsed = llvm::json::parse(text);
  if (!parsed)
    return refuse("it is not JSON in UTF-8: " + llvm::toString(parsed.takeError()));
  return std::move(*parsed);
}

} // namespace dcc::project
