#include "tools/embed/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace dcc::embed {

/// The keywords of C and C++, the macros that compilers or the usual headers define in lower case,
/// and the names that the header itself needs.
static constexpr llvm::StringLiteral kReserved =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t "
    "char16_t char32_t class co_await co_return co_yield compl complex concept const const_cast "
    "consteval constexpr constinit continue dc decltype default delete do double dynamic_cast "
    "else enum errno explicit export extern false float for friend goto if inline int int8_t "
    "int16_t int32_t int64_t linux long mutable namespace new noexcept not not_eq nullptr "
    "operator or or_eq private protected public register reinterpret_cast requires restrict "
    "return short signed size_t sizeof static static_assert static_cast std struct switch "
    "template this thread_local throw true try typedef typeid typename typeof uint8_t uint16_t "
    "uint32_t uint64_t union unix unsigned using virtual void volatile wchar_t while xor xor_eq "
    "NULL ";

std::string toIdentifier(std::string_view name) {
  std::string result;
  bool afterGap = false;
  for (char c : name) {
    bool isLetter = llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c);
    // A minus tells `shift<-1>` from `shift<1>`.
    if (isLetter || c == '-')
      result += concat(afterGap && !result.empty() ? "_" : "", isLetter ? c : 'm');
    afterGap = !isLetter && c != '-';
  }
  if (result.empty() || llvm::isDigit(result.front()))
    result.insert(0, "n");
  return kReserved.contains(" " + result + " ") ? result + "_" : result;
}

std::vector<std::string> toPath(std::string_view name) {
  std::vector<std::string> path;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i < name.size(); ++i) {
    depth += name[i] == '<' ? 1 : name[i] == '>' ? -1 : 0;
    if (depth != 0 || i < start || !name.substr(i).starts_with("::"))
      continue;
    if (!name.substr(start).starts_with("(anonymous"))
      path.push_back(toIdentifier(name.substr(start, i - start)));
    start = i + 2;
  }
  path.push_back(toIdentifier(name.substr(start)));
  return path;
}

std::string claimName(std::string wanted, std::set<std::string> &taken) {
  while (!taken.insert(wanted).second)
    wanted += '_';
  return wanted;
}

static std::string describeLayout(const runtime::DataType &type) {
  auto describeField = [](const runtime::Field &field) {
    return concat(field.name, "@", field.offset, describeLayout(field.type));
  };
  return concat("(", static_cast<int>(type.kind), " ", type.size, " ", type.alignment, " ",
                join(type.fields, " ", describeField), ")");
}

static std::string hashSignature(const runtime::Kernel &kernel) {
  std::string text = join(kernel.parameters, "", [](const runtime::Parameter &parameter) {
    return concat(parameter.isSpan, parameter.readOnly, describeLayout(parameter.type));
  });
  return llvm::utohexstr(static_cast<uint32_t>(llvm::xxh3_64bits(StringRef(text))),
                         /*LowerCase=*/true, /*Width=*/8);
}

/// Whether one is the other, or a namespace that holds it.
static bool clash(const Export &a, const Export &b) {
  auto [left, right] = std::ranges::mismatch(a.path, b.path);
  return a.flatName == b.flatName || left == a.path.end() || right == b.path.end();
}

Result<std::vector<Export>> listExports(const runtime::Module &module,
                                        const std::string &nameSpace) {
  std::vector<Export> exports;
  for (const runtime::Kernel &kernel : module.kernels) {
    std::vector<std::string> path =
        toPath(nameSpace.empty() ? kernel.name : concat(nameSpace, "::", kernel.name));
    std::string flat = join(path, "_");
    Export added = {kernel, path, flat, concat("dc_get_", flat, "_", hashSignature(kernel))};
    for (const Export &other : exports)
      if (clash(added, other))
        return Error{ErrorCode::BadInput,
                     concat("the launchers of '", other.kernel.name, "' and '", kernel.name,
                            "' would have clashing names: dc_launch_", other.flatName,
                            " and dc_launch_", flat),
                     "rename one of the kernels"};
    exports.push_back(std::move(added));
  }
  return exports;
}

} // namespace dcc::embed
