// Runs Clang on a file, and hands the AST to the emitter.
#include "frontend/cpp/Frontend.h"
#include "frontend/common/CodeBuilder.h"
#include "frontend/cpp/Attributes.h"
#include "frontend/cpp/Headers.h"
#include "frontend/cpp/Importer.h"
#include "frontend/cpp/Languages.h"
#include "frontend/cpp/Log.h"
#include "frontend/cpp/Preamble.h"
#include "frontend/cpp/TokenChecker.h"
#include "frontend/cpp/cuda/Tokens.h"
#include "frontend/cpp/facts/Pragmas.h"
#include "mlir/IR/Verifier.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace dcc {
namespace {

/// Writes a depfile without the built-in headers, which no build system could find.
struct DepfileWriter final : DependencyFileGenerator {
  using DependencyFileGenerator::DependencyFileGenerator;

  void maybeAddDependency(StringRef file, bool fromModule, bool isSystem, bool isModuleFile,
                          bool isMissing) override {
    if (!file.starts_with(kIncludeDirectory))
      DependencyFileGenerator::maybeAddDependency(file, fromModule, isSystem, isModuleFile,
                                                  isMissing);
  }
};

void checkTokens(CompilerInstance &compiler) {
  compiler.getPreprocessor().setTokenWatcher(createTokenChecker(compiler.getDiagnostics()));
}

struct ImportAction final : ASTFrontendAction {
  ImportAction(mlir::MLIRContext &context, const FrontendOptions &options)
      : context(context), log(options.log), language(options.language) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    checkTokens(compiler);
    if (language == ClangLanguage::OpenCl)
      allowNestedLocals(compiler, createTokenChecker(compiler.getDiagnostics()));
    if (language == ClangLanguage::Cuda)
      tokens.emplace(compiler.getPreprocessor(), createTokenChecker(compiler.getDiagnostics()));
    if (log)
      compiler.getPreprocessor().addPPCallbacks(
          createHeaderLogger(log->headers, compiler.getSourceManager()));
    return createImporter(context, module, tokens ? &*tokens : nullptr);
  }

  /// Clang reports a main file that it cannot decode, such as UTF-16, and then crashes on it.
  void ExecuteAction() override {
    SourceManager &sources = getCompilerInstance().getSourceManager();
    if (sources.getBufferOrNone(sources.getMainFileID()))
      ASTFrontendAction::ExecuteAction();
  }

  mlir::MLIRContext &context;
  FrontendLog *log;
  ClangLanguage language;
  std::optional<CudaTokens> tokens;
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

/// Asks Clang's driver what it would run, so that headers are found as it finds them.
std::shared_ptr<CompilerInvocation>
runDriver(mlir::MLIRContext &context, const std::string &path, const FrontendOptions &options,
          const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &files) {
  std::vector<std::string> words = getDriverArguments(options, path);
  std::vector<const char *> arguments{DCC_CLANG_PATH};
  for (const std::string &word : words)
    arguments.push_back(word.c_str());

  DiagnosticOptions diagnosticOptions;
  TextDiagnosticPrinter printer(llvm::errs(), diagnosticOptions);
  printer.setPrefix("dcc");
  std::unique_ptr<DiagnosticConsumer> logger =
      options.log ? createMessageLogger(*options.log, context, diagnosticOptions, "dcc") : nullptr;
  CreateInvocationOptions driverOptions;
  driverOptions.Diags = CompilerInstance::createDiagnostics(
      *files, diagnosticOptions, logger ? logger.get() : &printer, false);
  driverOptions.VFS = files;
  std::shared_ptr<CompilerInvocation> invocation = createInvocation(arguments, driverOptions);
  return driverOptions.Diags->hasErrorOccurred() ? nullptr : invocation;
}

mlir::OwningOpRef<mlir::ModuleOp> compile(mlir::MLIRContext &context, const std::string &path,
                                          const FrontendOptions &options) {
  IntrusiveRefCntPtr<llvm::vfs::FileSystem> files = createFileSystem(options);
  std::shared_ptr<CompilerInvocation> invocation = runDriver(context, path, options, files);
  if (!invocation)
    return {};
  invocation->getFrontendOpts().DisableFree = false;
  if (options.preamble && options.language == ClangLanguage::Cpp) {
    std::vector<FrontendLog::Header> held =
        Preamble::use(*options.preamble, *invocation, files, checkTokens);
    if (options.log)
      options.log->headers = std::move(held);
  }
  CompilerInstance compiler(invocation);
  compiler.setVirtualFileSystem(files);
  if (options.log) {
    compiler.setVerboseOutputStream(llvm::nulls());
    compiler.createDiagnostics(
        createMessageLogger(*options.log, context, compiler.getDiagnosticOpts()).release());
  } else {
    compiler.createDiagnostics();
  }
  if (DependencyOutputOptions &depfile = compiler.getDependencyOutputOpts();
      !depfile.OutputFile.empty()) {
    compiler.addDependencyCollector(std::make_shared<DepfileWriter>(depfile));
    depfile.OutputFile.clear();
  }
  ImportAction action(context, options);
  if (!compiler.ExecuteAction(action) || !action.module ||
      mlir::failed(mlir::verify(*action.module)))
    return {};
  return std::move(action.module);
}

} // namespace

mlir::OwningOpRef<mlir::ModuleOp> importCpp(mlir::MLIRContext &context, StringRef path,
                                            const FrontendOptions &options) {
  registerAttributes();
  registerPragmas();
  CodeBuilder::loadDialects(context);
  return compile(context, path.str(), options);
}

} // namespace dcc
