#include "tools/hlsl/Glslang.h"

#include "tools/check/TextOutput.h"
#include "tools/cli/Console.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <filesystem>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

using llvm::StringRef;

namespace dcc::hlsl {

static StringRef textOf(const check::SourceFile &file) {
  return StringRef(file.text.bytes()).drop_front(file.text.byteOrderMarkSize());
}

/// One use of glslang, with the source and its macros in place.
class Source::Run final : public glslang::TShader::Includer {
public:
  static constexpr int kVersion = 100;
  static constexpr auto kRules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules |
                                                          EShMsgReadHlsl | EShMsgHlslLegalization);

  explicit Run(const Source &source) : source(source), name(source.options.inputName()) {
    [[maybe_unused]] static const bool isStarted = glslang::InitializeProcess();
    for (StringRef flag : source.options.clangArguments) {
      auto [macro, value] = flag.drop_front(2).split('=');
      if (flag.starts_with("-D"))
        macros += concat("#undef ", macro.split('(').first.str(), "\n#define ", macro.str(), " ",
                         flag.contains('=') ? value.split('\n').first.str() : "1", "\n");
      else if (flag.starts_with("-U"))
        macros += concat("#undef ", macro.str(), "\n");
      else if (flag.consume_front("-I") || flag.consume_front("-isystem"))
        folders.emplace_back(flag.str());
    }
    text = textOf(*source.main).data();
    length = static_cast<int>(textOf(*source.main).size());
    path = name.c_str();
    shader.setStringsWithLengthsAndNames(&text, &length, &path, 1);
    shader.setPreamble(macros.c_str());
    shader.setEnvInput(glslang::EShSourceHlsl, EShLangCompute, glslang::EShClientVulkan, kVersion);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    shader.setAutoMapBindings(true);
  }

  IncludeResult *includeLocal(const char *header, const char *includer, size_t depth) override {
    return open(std::filesystem::path(includer).parent_path() / header, depth);
  }

  IncludeResult *includeSystem(const char *header, const char *, size_t depth) override {
    for (const std::filesystem::path &folder : folders)
      if (IncludeResult *found = open(folder / header, depth))
        return found;
    return nullptr;
  }

  void releaseInclude(IncludeResult *result) override { delete result; }

  glslang::TShader shader{EShLangCompute};

private:
  IncludeResult *open(const std::string &header, size_t depth) const {
    constexpr size_t kMaxDepth = 200;
    const check::SourceFile *file = depth <= kMaxDepth ? source.files.find(header) : nullptr;
    return file ? new IncludeResult(header, textOf(*file).data(), textOf(*file).size(), nullptr)
                : nullptr;
  }

  const Source &source;
  std::string name, macros = "#define __DCC__ 1\n";
  std::vector<std::filesystem::path> folders;
  /// glslang keeps pointers to these.
  const char *text = nullptr, *path = nullptr;
  int length = 0;
};

Status Source::report(StringRef log, bool succeeded) {
  static const llvm::Regex kMessage("^(ERROR|WARNING): (.+):([0-9]+): ('' *: *)?(.*)$");
  std::vector<check::Finding> findings;
  bool hasError = false;
  for (StringRef line : llvm::split(log, '\n')) {
    llvm::SmallVector<StringRef> parts;
    if (!kMessage.match(line, &parts) || parts[5].starts_with("compilation terminated"))
      continue;
    bool isWarning = parts[1] == "WARNING";
    if (isWarning && options.warnings.ignoreAll)
      continue;
    check::Finding finding = {.level = isWarning && !options.warnings.areErrors
                                           ? check::Level::Warning
                                           : check::Level::Error,
                              .place = {parts[2].str()},
                              .message = parts[5].trim().str()};
    llvm::to_integer(parts[3], finding.place.line);
    hasError |= finding.level == check::Level::Error;
    if (reported.insert(line.str()).second)
      findings.push_back(std::move(finding));
  }
  check::printFindings(findings, files);
  if (hasError)
    return cli::alreadyReported();
  if (!succeeded)
    return Error{ErrorCode::BadInput,
                 concat("glslang cannot compile '", options.inputName(), "': ", log.trim().str())};
  return {};
}

Status Source::preprocess() {
  main = DCC_TRY(files.readInput(options.input, options.inputName()));
  if (textOf(*main).contains('\0'))
    return Error{ErrorCode::BadInput, concat("'", options.inputName(), "' is not UTF-8 text")};
  Run run(*this);
  bool succeeded = run.shader.preprocess(GetDefaultResources(), Run::kVersion, ENoProfile, false,
                                         false, Run::kRules, &preprocessed, run);
  return report(run.shader.getInfoLog(), succeeded);
}

std::vector<std::string> Source::listEntries() const {
  static const llvm::Regex kEntry("\\[[[:space:]]*numthreads[[:space:]]*\\([^;{]*\\][[:space:]]*"
                                  "(#[^\n]*[[:space:]]*)*void[[:space:]]+([[:alnum:]_]+)",
                                  llvm::Regex::IgnoreCase);
  std::vector<std::string> names;
  llvm::SmallVector<StringRef> parts;
  for (StringRef rest = preprocessed; kEntry.match(rest, &parts);
       rest = rest.drop_front(parts[0].end() - rest.begin()))
    if (!llvm::is_contained(names, parts[2]))
      names.push_back(parts[2].str());
  return names;
}

static size_t findWord(StringRef text, StringRef word) {
  auto isLetter = [&](size_t at) {
    return at < text.size() && (llvm::isAlnum(text[at]) || text[at] == '_');
  };
  size_t at = text.find(word);
  while (at != StringRef::npos && (isLetter(at - 1) || isLetter(at + word.size())))
    at = text.find(word, at + 1);
  return at;
}

size_t Source::positionOf(StringRef name) const { return findWord(preprocessed, name); }

Result<Words> Source::translate(const std::string &entry) {
  Run run(*this);
  run.shader.setEntryPoint(entry.c_str());
  bool succeeded = run.shader.parse(GetDefaultResources(), Run::kVersion, false, Run::kRules, run);
  DCC_TRY(report(run.shader.getInfoLog(), succeeded));
  glslang::TProgram program;
  program.addShader(&run.shader);
  succeeded = program.link(Run::kRules) && program.mapIO();
  DCC_TRY(report(program.getInfoLog(), succeeded));

  Words words;
  spv::SpvBuildLogger logger;
  glslang::SpvOptions plain;
  plain.disableOptimizer = true;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), words, &logger, &plain);
  if (std::string missing = logger.getAllMessages(); !missing.empty())
    return refuse(entry, "glslang cannot translate this: " + StringRef(missing).trim().str());
  return words;
}

Error Source::refuse(StringRef name, const std::string &why) const {
  StringRef text = main->text.bytes();
  check::Finding finding = {.place = {options.inputName()}, .message = why};
  if (size_t at = name.empty() ? StringRef::npos : findWord(text, name); at != StringRef::npos) {
    StringRef before = text.take_front(at);
    finding.place.line = finding.place.endLine = before.count('\n') + 1;
    finding.place.column = finding.place.endColumn = at - (before.rfind('\n') + 1) + 1;
  }
  check::printFindings(finding, files);
  return cli::alreadyReported();
}

} // namespace dcc::hlsl
