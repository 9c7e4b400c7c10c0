#include "tools/launch/Outputs.h"

#include "tools/launch/Values.h"

namespace fs = std::filesystem;

namespace dcc::launch {

static std::string outputPath(const std::string &directory, const Argument &argument) {
  return fs::path(directory) / (argument.parameter->name + ".npy");
}

Status checkOutputs(const LaunchOptions &options, std::span<const Argument> arguments) {
  const std::string &directory = options.outputDirectory;
  std::error_code absent;
  if (fs::exists(directory, absent) && !fs::is_directory(directory, absent))
    return systemError(concat("cannot write into '", directory, "'"), ENOTDIR);
  std::vector<std::string> inputs = {options.input};
  for (const Argument &argument : arguments)
    inputs.push_back(argument.array->path);
  for (const Argument &argument : arguments) {
    if (!argument.isOutput())
      continue;
    const std::string &name = argument.parameter->name;
    if (name.find_first_of(std::string_view("/\0", 2)) != std::string::npos)
      return Error{ErrorCode::BadInput, concat("the parameter '", name, "' cannot name a file")};
    // A path such as `new/..` leads somewhere only once `new` has been created.
    DCC_TRY(cli::checkOutputPath(fs::weakly_canonical(outputPath(directory, argument), absent),
                                 inputs));
  }
  return {};
}

Status writeOutputs(const std::string &directory, std::span<const Argument> arguments) {
  std::error_code failure;
  fs::create_directories(directory, failure);
  if (failure)
    return systemError(concat("cannot create '", directory, "'"), failure.value());
  cli::OutputFiles files;
  for (const Argument &argument : arguments)
    if (argument.isOutput())
      DCC_TRY(npy::writeArray(files, outputPath(directory, argument), argument.array->header,
                              argument.array->conversion, argument.bytes()));
  return files.commit();
}

std::string previewOutputs(std::span<const Argument> arguments) {
  std::string text;
  for (const Argument &argument : arguments) {
    const runtime::DataType &type = argument.parameter->type;
    if (argument.isOutput())
      text += concat(argument.parameter->name, ": ", type.name.empty() ? type.str() : type.name,
                     "[", argument.count(),
                     "] = ", formatValues(type, argument.bytes().data(), argument.count()), "\n");
  }
  return text;
}

} // namespace dcc::launch
