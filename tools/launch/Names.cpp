#include "tools/launch/Names.h"

#include "tools/cli/Spelling.h"

#include <algorithm>
#include <map>

namespace dcc::launch {

using runtime::Kernel;
using runtime::Parameter;

/// `a::b::f<c::T>` has the names `b::f<c::T>` and `f<c::T>` too; and each without `<c::T>`.
static std::vector<std::string> shortNamesOf(std::string name) {
  std::vector<std::string> names;
  while (true) {
    std::string plain = name.substr(0, name.find('<'));
    names.push_back(name);
    names.push_back(plain);
    size_t scope = plain.find("::");
    if (scope == std::string::npos)
      return names;
    name.erase(0, scope + 2);
  }
}

/// The name that Clang prints for a type that has other common names. Both are without spaces.
static std::string_view resolveAlias(std::string_view type) {
  static const std::map<std::string_view, std::string_view> kAliases = {
      {"int8_t", "signedchar"},      {"uint8_t", "unsignedchar"},  {"int16_t", "short"},
      {"uint16_t", "unsignedshort"}, {"int32_t", "int"},           {"uint32_t", "unsignedint"},
      {"int64_t", "long"},           {"uint64_t", "unsignedlong"}, {"size_t", "unsignedlong"},
      {"unsigned", "unsignedint"},   {"dc::half", "_Float16"},     {"half", "_Float16"}};
  auto alias = kAliases.find(type.starts_with("std::") ? type.substr(5) : type);
  return alias == kAliases.end() ? type : alias->second;
}

/// One spelling for each name, so that `::f<uint8_t,2>` finds `f<unsigned char, 2>`.
static std::string normalize(std::string name) {
  std::erase(name, ' ');
  // As C# writes a scope.
  for (size_t dot = 0; (dot = name.find('.')) < name.find('<');)
    name.replace(dot, 1, "::");
  if (name.starts_with("::"))
    name.erase(0, 2);
  for (size_t at = name.find('<'); at != std::string::npos; at = name.find_first_of("<,", at)) {
    ++at;
    std::string argument = name.substr(at, name.find_first_of("<,>", at) - at);
    name.replace(at, argument.size(), resolveAlias(argument));
  }
  return name;
}

static bool isNamed(const Kernel &kernel, std::string_view name) {
  return (kernel.ring && kernel.ring->id == name) ||
         std::ranges::count(shortNamesOf(normalize(kernel.name)), normalize(std::string(name))) > 0;
}

static Error unknownKernel(const runtime::Module &module, std::string_view name) {
  std::vector<std::string> known;
  for (const Kernel &kernel : module.kernels)
    std::ranges::copy(shortNamesOf(kernel.name), std::back_inserter(known));
  std::string all = join(module.kernels, ", ", [](const Kernel &kernel) { return kernel.name; });
  return {ErrorCode::Usage, concat("there is no kernel '", name, "'"),
          cli::suggest(name, known, "the kernels are: " + all)};
}

Result<const Kernel *> chooseKernel(const runtime::Module &module, std::string_view name) {
  if (module.kernels.empty())
    return Error{ErrorCode::BadInput, "there is no kernel to run",
                 "mark a function with [[dc::kernel]]"};
  std::vector<const Kernel *> matches;
  for (const Kernel &kernel : module.kernels) {
    if (kernel.name == name)
      return &kernel;
    if (name.empty() || isNamed(kernel, name))
      matches.push_back(&kernel);
  }
  if (matches.empty())
    return unknownKernel(module, name);
  if (matches.size() > 1)
    return Error{ErrorCode::Usage,
                 name.empty() ? "there are several kernels"
                              : concat("the kernel name '", name, "' is ambiguous"),
                 "choose with --kernel: " +
                     join(matches, ", ", [](const Kernel *kernel) { return kernel->name; })};
  return matches.front();
}

std::string describeType(const Parameter &parameter) {
  if (parameter.localElementBytes != 0)
    return "__local";
  if (!parameter.isSpan)
    return parameter.type.str();
  return concat("span<", parameter.readOnly ? "const " : "", parameter.type.str(), ">");
}

static std::string describeParameters(const Kernel &kernel) {
  auto describe = [](const Parameter &p) { return concat(describeType(p), " ", p.name); };
  return concat("the kernel is ", kernel.name, "(", join(kernel.parameters, ", ", describe), ")");
}

Result<size_t> findParameter(const Kernel &kernel, std::string_view name) {
  std::vector<std::string> known;
  for (const Parameter &parameter : kernel.parameters) {
    if (parameter.name == name)
      return known.size();
    known.push_back(parameter.name);
  }
  return Error{ErrorCode::Usage, concat("kernel '", kernel.name, "' has no parameter '", name, "'"),
               cli::suggest(name, known, describeParameters(kernel))};
}

Result<std::vector<std::string>> matchAssignments(const Kernel &kernel,
                                                  std::span<const std::string> assignments) {
  std::vector<std::string> values(kernel.parameters.size());
  for (const std::string &assignment : assignments) {
    std::string name = assignment.substr(0, assignment.find('='));
    std::string &value = values[DCC_TRY(findParameter(kernel, name))];
    if (!value.empty())
      return Error{ErrorCode::Usage, concat("'", name, "' is given twice")};
    if (assignment.size() <= name.size() + 1)
      return Error{ErrorCode::Usage, concat("'", name, "' has an empty value")};
    value = assignment.substr(name.size() + 1);
  }
  std::vector<std::string> missing;
  for (size_t i = 0; i < values.size(); ++i)
    if (values[i].empty())
      missing.push_back(concat("'", kernel.parameters[i].name, "'"));
  if (!missing.empty())
    return Error{ErrorCode::Usage,
                 concat(missing.size() == 1 ? "missing argument " : "missing arguments ",
                        join(missing, ", ")),
                 describeParameters(kernel)};
  return values;
}

} // namespace dcc::launch
