#include "tools/check/Session.h"

#include "mlir/Parser/Parser.h"
#include "tools/check/CSharpProject.h"
#include "tools/opt/Registration.h"

using namespace mlir;

namespace dcc::check {

static DialectRegistry makeRegistry() {
  DialectRegistry registry;
  registerDialects(registry);
  return registry;
}

Session::Session() : context(makeRegistry(), MLIRContext::Threading::DISABLED) {
  context.printOpOnDiagnostic(false);
}

Status Session::read(const SourceOptions &options, SourceFiles &files, FrontendLog *log,
                     std::shared_ptr<Preamble> *preamble) {
  if (options.language == Language::CSharp) {
    std::vector<CSharpSource> sources = DCC_TRY(readCSharpSources(options, files));
    if (log)
      for (const std::string &path : options.moreInputs)
        log->headers.push_back({path, 0});
    module = importCSharp(context, sources, {options.clangArguments, options.isThreadIdLocal});
    return {};
  }
  std::string name = options.inputName();
  if (options.language == Language::Hlsl)
    return Error{ErrorCode::Unsupported,
                 concat("'", name, "' is HLSL, which dcc's rules and passes cannot read"),
                 "it compiles only for the vulkan backend, or with --emit=spirv"};
  const SourceFile *file = DCC_TRY(files.readInput(options.input, name));
  if (options.language != Language::Mlir) {
    ClangLanguage language = options.language == Language::OpenCl ? ClangLanguage::OpenCl
                             : options.language == Language::Cuda ? ClangLanguage::Cuda
                                                                  : ClangLanguage::Cpp;
    module = importCpp(context, name, {options.clangArguments, &files, log, preamble, language});
    return {};
  }
  // Spaces in place of a byte order mark keep the columns true.
  std::string text = file->text.bytes();
  std::fill_n(text.begin(), file->text.byteOrderMarkSize(), ' ');
  mlirSources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text, name), SMLoc());
  module = parseSourceFile<ModuleOp>(mlirSources, &context);
  return {};
}

} // namespace dcc::check
