#include "tools/driver/CompileCommand.h"

#include "runtime/module/ModuleFile.h"
#include "tools/cli/HeldMessages.h"
#include "tools/cli/OutputFiles.h"
#include "tools/driver/CacheKey.h"
#include "tools/driver/DependencyFile.h"
#include "tools/driver/Sources.h"
#include "tools/embed/CSharp.h"
#include "tools/embed/Header.h"
#include "tools/embed/Object.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <filesystem>

namespace dcc::driver {
namespace {

/// A path and its content.
using Outputs = std::vector<std::pair<std::string, std::string>>;

void requestDependencies(CompileOptions &options, const std::vector<std::string> &flags,
                         const cli::MemoryFile &file) {
  if (flags.empty())
    return;
  options.clangArguments.insert(options.clangArguments.end(), flags.begin(), flags.end());
  options.clangArguments.insert(options.clangArguments.end(), {"-MF", file.path()});
}

Result<Outputs> makeText(CompileOptions options, const OutputOptions &output) {
  cli::MemoryFile dependencies;
  std::vector<std::string> flags = getDependencyFlags(options, output);
  requestDependencies(options, flags, dependencies);
  std::string reflection;
  // Listing the inputs hashes every header.
  bool listsInputs = flags.empty() && !output.dependencyPath.empty();
  cache::Inputs inputs;
  std::string text = DCC_TRY(emitFromSources(options, output.emit,
                                             output.reflectionPath.empty() ? nullptr : &reflection,
                                             listsInputs ? &inputs : nullptr));
  return Outputs{{output.path, text},
                 {output.reflectionPath, reflection},
                 {output.dependencyPath,
                  listsInputs ? writeDependencies(options, output, inputs) : dependencies.read()}};
}

Result<Outputs> makeModule(const CompileOptions &options, const OutputOptions &output) {
  std::vector<std::string> flags = getDependencyFlags(options, output);
  cache::Entry entry = DCC_TRY(compileCached(options, flags));
  if (flags.empty() && !output.dependencyPath.empty())
    entry.dependencyFile = writeDependencies(options, output, entry.inputs);
  std::vector<std::string> sources;
  for (const cache::Input &input : entry.inputs.files)
    if (input.kind == cache::Input::Content)
      sources.push_back(input.path);
  for (const std::string &path : output.listPaths())
    DCC_TRY(cli::checkOutputPath(path, sources));

  Outputs outputs = {{output.path, entry.module}, {output.dependencyPath, entry.dependencyFile}};
  if (output.kind == OutputKind::Module)
    return outputs;
  runtime::Module module = DCC_TRY(runtime::decodeModule(entry.module, options.input));
  std::vector<embed::Export> exports = DCC_TRY(embed::listExports(module, output.nameSpace));
  auto write = output.kind == OutputKind::Object ? embed::writeObject : embed::writeLibrary;
  outputs.front().second = DCC_TRY(write({module, entry.module, exports, options.isForArm()}));
  if (!output.headerPath.empty())
    outputs.emplace_back(output.headerPath, embed::writeHeader(exports));
  if (!output.csharpPath.empty())
    outputs.emplace_back(output.csharpPath,
                         embed::writeCSharp(exports,
                                            std::filesystem::path(output.path).filename().string(),
                                            options.language == Language::CSharp));
  return outputs;
}

} // namespace

Result<cache::Entry> compileCached(CompileOptions options,
                                   const std::vector<std::string> &dependencyFlags) {
  cache::Slot slot = findSlot(options, dependencyFlags);
  if (std::optional<cache::Entry> found = slot.read()) {
    replayMessages(options, slot, *found);
    return std::move(*found);
  }
  cli::MemoryFile dependencies;
  requestDependencies(options, dependencyFlags, dependencies);
  // The stream remembers this answer, and so keeps its colours while it is held.
  if (llvm::errs().has_colors())
    options.clangArguments.insert(options.clangArguments.begin(), "-fcolor-diagnostics");
  std::optional<cli::HeldMessages> held;
  if (!slot.path().empty())
    held.emplace();

  cache::Entry entry;
  entry.module = runtime::encodeModule(DCC_TRY(compileSources(options, &entry.inputs)));
  entry.dependencyFile = dependencies.read();
  if (std::optional<std::string> messages = held ? held->read() : std::nullopt) {
    entry.messages = std::move(*messages);
    slot.write(entry);
  }
  return entry;
}

Status writeOutputs(const CompileOptions &options, const OutputOptions &output) {
  Outputs outputs = DCC_TRY(output.kind == OutputKind::Text ? makeText(options, output)
                                                            : makeModule(options, output));
  // Standard output cannot be taken back, so it goes last.
  std::ranges::partition(outputs, [](const auto &file) { return file.first != "-"; });
  cli::OutputFiles files;
  for (const auto &[path, content] : outputs)
    if (!path.empty())
      DCC_TRY(files.add(path, {content}));
  return files.commit();
}

} // namespace dcc::driver
