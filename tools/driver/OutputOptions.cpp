#include "tools/driver/OutputOptions.h"

#include "tools/cli/OutputFiles.h"
#include "tools/driver/Backends.h"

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
  auto setDependencyMode = [this](const char *mode) {
    return [this, mode](const std::string &) -> Status {
      dependencyMode = mode;
      return {};
    };
  };
  auto refuseHeader = [](const std::string &) -> Status {
    return Error{ErrorCode::Usage, "this dcc cannot write headers", "write a module: -o FILE.dcm"};
  };
  return {
      {Value, "-o", "FILE", "the output (with --emit, default: standard output)",
       cli::assignTo(path)},
      {Value, "--emit", "KIND", kinds, setEmit},
      {Value, "--reflect", "FILE", "with spirv, msl or hlsl: how to launch the code, as JSON",
       cli::assignTo(reflectionPath)},
      {Value, "--backends", "LIST", "the backends in a module (default: cpu)", setBackends},
      {Value, "--header", "FILE", "", refuseHeader},
      {Flag, "-MD", "", "write a dependency file for Make or Ninja", setDependencyMode("-MD")},
      {Flag, "-MMD", "", "the same, without system headers", setDependencyMode("-MMD")},
      {Value, "-MF", "FILE", "its name (default: the output's, with .d)",
       cli::assignTo(dependencyPath)},
      {Value, "-MT", "TARGET", "its target (default: the output)",
       cli::appendTo(dependencyTargets)},
      {Flag, "-MP", "", "add an empty rule for each header", cli::setTrue(phonyDependencies)},
  };
}

Status OutputOptions::resolve(CompileOptions &compile) {
  if (emit.empty() && path.empty())
    return Error{ErrorCode::Usage, "no output was asked for",
                 "give -o FILE.dcm or --emit=KIND, or launch a kernel with dcc run"};
  if (path.empty())
    path = "-";
  DCC_TRY(cli::checkOutputPath(path, {&compile.input, 1}));
  if (emit.empty() && !path.ends_with(".dcm") && path != "-" && !path.starts_with("/dev/"))
    return Error{ErrorCode::Usage,
                 path.ends_with(".o") || path.ends_with(".so")
                     ? "this dcc cannot write object files or libraries"
                     : concat("cannot tell what to write to '", path, "'"),
                 "a module's name ends in .dcm; for text, give --emit=KIND"};
  if (!reflectionPath.empty())
    DCC_TRY(checkReflectionPath(compile));
  return dependencyMode.empty() ? Status() : requestDependencies(compile);
}

Status OutputOptions::checkReflectionPath(const CompileOptions &compile) const {
  if (emit.empty())
    return Error{ErrorCode::Usage, "--reflect needs --emit", "a module describes itself"};
  auto locate = [](const std::string &file) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(file, ignored), ignored);
  };
  if (locate(reflectionPath) == locate(path) && path != "/dev/null")
    return Error{ErrorCode::Usage, concat("the code and --reflect would both go to '", path, "'")};
  return cli::checkOutputPath(reflectionPath, {&compile.input, 1});
}

Status OutputOptions::requestDependencies(CompileOptions &compile) {
  if (compile.language == Language::Mlir)
    return Error{ErrorCode::Usage, dependencyMode + " needs a C++ source"};
  std::string target =
      path != "-" ? path : fs::path(compile.input).filename().replace_extension(".dcm").string();
  if (dependencyPath.empty())
    dependencyPath = fs::path(target).replace_extension(".d");
  DCC_TRY(cli::checkOutputPath(dependencyPath, {&compile.input, 1}));

  std::vector<std::string> &clang = compile.clangArguments;
  clang.insert(clang.end(), {dependencyMode, "-MF", dependencyPath});
  for (const std::string &name : dependencyTargets)
    clang.insert(clang.end(), {"-MT", name});
  if (dependencyTargets.empty())
    clang.insert(clang.end(), {"-MQ", target});
  if (phonyDependencies)
    clang.emplace_back("-MP");
  return {};
}

} // namespace dcc::driver
