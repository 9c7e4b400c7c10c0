#include "tools/check/Session.h"

#include "mlir/Parser/Parser.h"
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
  std::string name = options.inputName();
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
