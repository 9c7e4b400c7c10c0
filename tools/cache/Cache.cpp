#include "tools/cache/Cache.h"

#include "runtime/support/FileDescriptor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <fcntl.h>
#include <sys/stat.h>

using namespace llvm;

namespace dcc::cache {
namespace {

/// LLVM's pruning touches only files whose names start so.
constexpr char kPrefix[] = "/llvmcache-";
constexpr size_t kDigestBytes = 32;

/// Each string is its length, a colon and its bytes.
std::string pack(const std::vector<std::string> &strings) {
  return join(strings, "", [](const std::string &text) { return concat(text.size(), ":", text); });
}

std::optional<std::vector<std::string>> unpack(StringRef bytes) {
  std::vector<std::string> strings;
  for (size_t size = 0; !bytes.empty(); bytes = bytes.drop_front(size)) {
    if (bytes.consumeInteger(10, size) || !bytes.consume_front(":") || size > bytes.size())
      return std::nullopt;
    strings.emplace_back(bytes.take_front(size));
  }
  return strings;
}

/// The digest covers the file's name too, so that one entry cannot pass for another.
std::string seal(StringRef path, StringRef body) {
  return digest(sys::path::filename(path).str() + digest(body));
}

std::string encode(const Entry &entry, StringRef path) {
  std::vector<std::string> strings = {entry.module, entry.dependencyFile, entry.messages};
  for (const Input &input : entry.inputs.files)
    strings.insert(strings.end(), {{input.kind}, input.path, input.fingerprint});
  std::string body = pack(strings);
  return seal(path, body) + body;
}

std::optional<Entry> decode(StringRef bytes, StringRef path) {
  StringRef body = bytes.substr(kDigestBytes);
  if (bytes.take_front(kDigestBytes) != seal(path, body))
    return std::nullopt;
  std::optional<std::vector<std::string>> strings = unpack(body);
  if (!strings || strings->empty() || strings->size() % 3 != 0)
    return std::nullopt;
  std::vector<std::string> &all = *strings;
  Entry entry{std::move(all[0]), std::move(all[1]), std::move(all[2]), {{}, true}};
  for (size_t i = 3; i < all.size(); i += 3)
    entry.inputs.files.push_back({static_cast<Input::Kind>(all[i][0]), all[i + 1], all[i + 2]});
  return entry;
}

std::string findFolder(const Options &options) {
  if (!options.folder.empty())
    return options.folder;
  if (std::string named = sys::Process::GetEnv("DCC_CACHE_DIR").value_or(""); !named.empty())
    return named;
  SmallString<128> caches;
  return sys::path::cache_directory(caches) && sys::path::is_absolute(caches)
             ? (caches + "/dcc").str()
             : "";
}

/// A number with one of `units`' letters, or with none.
Result<uint64_t> parseAmount(std::string_view option, StringRef text,
                             std::initializer_list<std::pair<StringRef, uint64_t>> units,
                             std::string_view example) {
  StringRef number = text;
  uint64_t factor = 1;
  for (auto [letter, value] : units)
    if (factor == 1 && number.consume_back_insensitive(letter))
      factor = value;
  if (uint32_t count = 0; to_integer(number, count, 10))
    return count * factor;
  return Error{ErrorCode::Usage, concat(option, " takes ", example, ", not '", text.str(), "'")};
}

} // namespace

cli::OptionTable Options::table() {
  using enum cli::Option::Form;
  auto setTimeout = [this](const std::string &text) -> Status {
    // The clock counts nanoseconds.
    constexpr uint64_t kLongest = uint64_t{100} * 365 * 86400;
    timeout = std::chrono::seconds(std::min(
        kLongest,
        DCC_TRY(parseAmount("--cache-timeout", text, {{"m", 60}, {"h", 3600}, {"d", 86400}},
                            "seconds, or a time such as 30m, 12h or 7d"))));
    return {};
  };
  auto setSize = [this](const std::string &text) -> Status {
    maxBytes =
        DCC_TRY(parseAmount("--cache-size", text, {{"k", 1 << 10}, {"m", 1 << 20}, {"g", 1 << 30}},
                            "bytes, or a size such as 500M or 2G"));
    return {};
  };
  return {
      {Flag, "--no-cache", "", "neither read nor write the cache", cli::setTo(isEnabled, false)},
      {Flag, "--cache", "", "", cli::setTrue(isEnabled)},
      {Value, "--cache-dir", "DIR", "default: DCC_CACHE_DIR, or ~/.cache/dcc",
       cli::assignTo(folder)},
      {Value, "--cache-timeout", "TIME", "compile older entries again (default: 30d)", setTimeout},
      {Value, "--cache-size", "SIZE", "the most that the cache holds (default: 1G)", setSize},
  };
}

Slot::Slot(const Options &options, const std::vector<std::string> &key) : options(options) {
  const std::string &folder = this->options.folder = findFolder(options);
  if (options.isEnabled && options.maxBytes > 0 && !folder.empty())
    file = folder + kPrefix + toHex(digest(pack(key)), /*LowerCase=*/true);
}

std::optional<Entry> Slot::read() const {
  sys::fs::file_status status;
  // An entry holds native code, so another user's is not trusted.
  if (file.empty() || sys::fs::status(file, status) || !sys::fs::is_regular_file(status) ||
      status.getUser() != geteuid() ||
      std::chrono::system_clock::now() - status.getLastModificationTime() >= options.timeout)
    return std::nullopt;
  auto bytes = MemoryBuffer::getFile(file, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                     /*IsVolatile=*/true);
  std::optional<Entry> entry = bytes ? decode((*bytes)->getBuffer(), file) : std::nullopt;
  if (!entry || !all_of(entry->inputs.files, std::mem_fn(&Input::isCurrent)))
    return std::nullopt;
  // Pruning goes by the time of access, which few file systems keep up to date.
  const timespec times[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
  utimensat(AT_FDCWD, file.c_str(), times, 0);
  return entry;
}

void Slot::write(const Entry &entry) const {
  if (file.empty() || !entry.inputs.isComplete || sys::fs::create_directories(options.folder))
    return;
  // What a killed writer leaves has a name that pruning knows.
  std::string temporary = options.folder + kPrefix + "partial-XXXXXX";
  FileDescriptor output(mkostemp(temporary.data(), O_CLOEXEC));
  if (!output.isOpen())
    return;
  if (!writeAll(output.get(), encode(entry, file)) || !output.close() ||
      rename(temporary.c_str(), file.c_str()) != 0)
    unlink(temporary.c_str());

  CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.Expiration = std::max(options.timeout, Options().timeout);
  policy.MaxSizeBytes = options.maxBytes;
  // Each write looks at every file.
  policy.MaxSizeFiles = 10000;
  pruneCache(options.folder, policy);
}

} // namespace dcc::cache
