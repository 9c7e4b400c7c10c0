#include "tools/driver/OutputOptions.h"

#include "tools/cli/OutputFiles.h"
#include "tools/driver/Backends.h"

#include <array>
#include <set>

namespace fs = std::filesystem;

namespace dcc::driver {

cli::OptionTable OutputOptions::table() {
  using enum cli::Option::Form;
  auto setEmit = [this](const std::string &kind) -> Status {
    emit = kind;
    return checkChoice("--emit=", kind, listEmitKinds());
  };
  auto setBackends = [this](const std::string &list) -> Status {
    backends = splitList(list);
    for (const std::string &name : backends)
      DCC_TRY(checkChoice("--backends=", name, listBackends()));
    return {};
  };
  static const std::string kinds = join(listEmitKinds(), ", ");
  return {
      {Value, "-o", "FILE", "FILE.o, FILE.so or FILE.dcm; with --emit, any file",
       cli::assignTo(path)},
      {Value, "--emit", "KIND", kinds, setEmit},
      {Value, "--reflect", "FILE", "with spirv, msl or hlsl: how to launch the code, as JSON",
       cli::assignTo(reflectionPath)},
      {Value, "--backends", "LIST", "those to compile for (default: cpu)", setBackends},
      {Value, "--header", "FILE", "write the object's launchers, for C and C++",
       cli::assignTo(headerPath)},
      {Value, "--csharp", "FILE", "write the library's launchers, for C#",
       cli::assignTo(csharpPath)},
      {Value, "--namespace", "NAME", "put the launchers in dc::launch::NAME",
       cli::assignTo(nameSpace)},
      {Flag, "-shared", "", "write a shared library", cli::setTrue(isShared)},
      {Flag, "-MD", "", "write a dependency file for Make or Ninja",
       cli::setTo(dependencyMode, "-MD")},
      {Flag, "-MMD", "", "the same, without system headers", cli::setTo(dependencyMode, "-MMD")},
      {Value, "-MF", "FILE", "its name (default: the output's, with .d)",
       cli::assignTo(dependencyPath)},
      {Value, "-MT", "TARGET", "its target (default: the output)",
       cli::appendTo(dependencyTargets)},
      {Flag, "-MP", "", "add an empty rule for each header", cli::setTrue(phonyDependencies)},
  };
}

Status OutputOptions::chooseKind() {
  if (emit.empty() && path.empty())
    return Error{ErrorCode::Usage, "no output was asked for",
                 "give -o FILE.o, -o FILE.dcm or --emit=KIND, or launch a kernel with dcc run"};
  if (!emit.empty() && isShared)
    return Error{ErrorCode::Usage, "-shared and --emit ask for different outputs"};
  bool isStream = path == "-" || path.starts_with("/dev/");
  if (!emit.empty())
    kind = OutputKind::Text;
  else if (isShared || path.ends_with(".so"))
    kind = OutputKind::Library;
  else if (path.ends_with(".o") || (isStream && !headerPath.empty()))
    kind = OutputKind::Object;
  else if (!path.ends_with(".dcm") && !isStream)
    return Error{ErrorCode::Usage, concat("cannot tell what to write to '", path, "'"),
                 "its name ends in .o, .so or .dcm; for text, give --emit=KIND"};
  return {};
}

Status OutputOptions::resolve(CompileOptions &compile) {
  if (!emit.empty() && path.empty())
    path = "-";
  if (!path.empty())
    DCC_TRY(cli::checkOutputPath(path, {&compile.input, 1}));
  DCC_TRY(chooseKind());
  bool isLinked = kind == OutputKind::Object || kind == OutputKind::Library;
  if (!isLinked && !(headerPath.empty() && nameSpace.empty()))
    return Error{ErrorCode::Usage, "--header and --namespace are for an object or a library",
                 "give -o FILE.o, or -shared"};
  if (!csharpPath.empty() && kind != OutputKind::Library)
    return Error{ErrorCode::Usage, "--csharp is for a shared library", "give -shared"};
  if (!reflectionPath.empty() && emit.empty())
    return Error{ErrorCode::Usage, "--reflect needs --emit", "a module describes itself"};
  // A program goes to other machines.
  if (isLinked && compile.cpus.empty() && !compile.isForArm())
    compile.cpus = {"x86-64-v2", "x86-64-v3", "x86-64-v4"};
  if (dependencyMode.empty())
    dependencyPath.clear();
  else if (dependencyPath.empty())
    dependencyPath = fs::path(nameTarget(compile)).replace_extension(".d");
  return checkPaths(compile);
}

std::vector<std::string> OutputOptions::listPaths() const {
  std::vector<std::string> paths = {path, headerPath, csharpPath, reflectionPath, dependencyPath};
  std::erase(paths, "");
  return paths;
}

Status OutputOptions::checkPaths(const CompileOptions &compile) const {
  std::set<fs::path> places;
  for (const std::string &file : listPaths()) {
    DCC_TRY(cli::checkOutputPath(file, std::array{compile.input, compile.projectFile}));
    DCC_TRY(cli::checkOutputPath(file, compile.moreInputs));
    DCC_TRY(cli::checkOutputPath(file, compile.alternatives));
    std::error_code ignored;
    if (!places.insert(fs::weakly_canonical(fs::absolute(file, ignored), ignored)).second &&
        file != "/dev/null")
      return Error{ErrorCode::Usage, concat("two outputs would both go to '", file, "'")};
  }
  return {};
}

std::string OutputOptions::nameTarget(const CompileOptions &compile) const {
  return path != "-" ? path : fs::path(compile.input).filename().replace_extension(".dcm").string();
}

} // namespace dcc::driver
