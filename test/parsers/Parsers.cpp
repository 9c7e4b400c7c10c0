// A libFuzzer target for each parser of dcc's own. DCC_PARSER names the one to feed.
#include "runtime/Geometry.h"
#include "runtime/module/Description.h"
#include "runtime/module/ModuleFile.h"
#include "tools/cli/HeldMessages.h"
#include "tools/launch/Arguments.h"
#include "tools/launch/LaunchOptions.h"
#include "tools/launch/Values.h"
#include "tools/project/ProjectFile.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>

namespace dcc {
namespace {

using runtime::DataType;
using Kind = DataType::Kind;

void require(bool holds) {
  if (!holds)
    std::abort();
}

/// Has a parameter of each sort.
runtime::Kernel makeKernel() {
  DataType real = DataType::scalar(Kind::Float, 4), small = DataType::scalar(Kind::Signed, 2);
  DataType vector = DataType::sequence(Kind::Vector, real, 3);
  DataType record = DataType::structure(
      "Body", 20, 4,
      {{"id", small, 0}, {"on", DataType::scalar(Kind::Bool, 1), 2}, {"place", vector, 4}});
  return {.name = "k",
          .parameters = {{"x", real, true, false},
                         {"bodies", record, true, false},
                         {"v", vector},
                         {"n", small},
                         {"big", DataType::scalar(Kind::Unsigned, 8)},
                         {"h", DataType::scalar(Kind::Float, 2)},
                         {"on", DataType::scalar(Kind::Bool, 1)},
                         {"room", DataType::scalar(Kind::Signed, 4), false, true, 4}},
          .declaredBlock = {}};
}

void load(const runtime::Kernel &kernel, std::span<const std::string> assignments) {
  constexpr int64_t kShown = 8;
  if (auto arguments = launch::loadArguments(kernel, assignments); arguments.ok())
    for (const launch::Argument &argument : *arguments)
      launch::formatValues(argument.parameter->type, argument.bytes().data(),
                           std::min(kShown, argument.count()));
}

/// No mutation gets past the checksum, so the parts behind it are also given on their own.
void feedModule(std::string_view bytes) {
  require(!runtime::decodeModule(bytes, "input").ok() || bytes.starts_with(runtime::kModuleMagic));
  Result<runtime::Module> module = runtime::readDescription(bytes, std::string(256, 'x'));
  if (!module.ok())
    return;
  Result<runtime::Module> again = runtime::decodeModule(runtime::encodeModule(*module), "again");
  require(again.ok() && *again == *module);
  for (const runtime::Kernel &kernel : module->kernels) {
    std::ignore = runtime::resolveGeometry(kernel, {.threads = {1000, 3}});
    for (const runtime::Parameter &parameter : kernel.parameters)
      std::ignore = npy::Header::forElements(parameter.type, {2});
  }
}

void feedArray(std::string_view bytes) {
  cli::MemoryFile file;
  writeAll(file.descriptor(), bytes);
  for (const runtime::Parameter &parameter : makeKernel().parameters)
    load({.name = "k", .parameters = {parameter}, .declaredBlock = {}},
         std::vector{concat(parameter.name, "=", file.path())});
}

void feedProject(std::string_view bytes) {
  cli::MemoryFile file;
  writeAll(file.descriptor(), bytes);
  if (auto settings = project::readFile(file.path()); settings.ok())
    require(std::ranges::all_of(*settings, [](auto &each) { return each.name.starts_with('-'); }));
}

/// A word on each line.
void feedLaunch(std::string_view bytes) {
  // A value can name a file, and `-` is standard input.
  if (bytes.find('/') != std::string_view::npos)
    return;
  std::vector<std::string> words;
  std::istringstream lines{std::string(bytes)};
  for (std::string word; std::getline(lines, word);)
    words.push_back(word);
  launch::LaunchOptions options;
  Result<std::vector<std::string>> rest = cli::parseOptions(options.table(), words);
  if (!rest.ok() || !options.setOperands(*rest).ok())
    return;
  runtime::Kernel kernel = makeKernel();
  if (!options.request.threads.empty())
    std::ignore = runtime::resolveGeometry(kernel, options.request);
  load(kernel, options.assignments);
}

} // namespace
} // namespace dcc

extern "C" int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  static const auto feed = std::map<std::string, void (*)(std::string_view)>{
      {"dcm", dcc::feedModule},
      {"npy", dcc::feedArray},
      {"json", dcc::feedProject},
      {"launch",
       dcc::feedLaunch}}.at(std::getenv("DCC_PARSER"));
  feed({bytes, size});
  return 0;
}
