// Runs Clang on a file, and hands the AST to the emitter.
#include "frontend/cpp/Frontend.h"
#include "frontend/common/CodeBuilder.h"
#include "frontend/cpp/Attributes.h"
#include "frontend/cpp/Importer.h"
#include "frontend/cpp/Languages.h"
#include "frontend/cpp/Log.h"
#include "frontend/cpp/Preamble.h"
#include "frontend/cpp/cuda/Tokens.h"
#include "frontend/cpp/cuda/Toolkit.h"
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

/// Parsing stops at this depth. Near 8 MiB, Clang would move to a new, small stack.
constexpr ptrdiff_t kParserStackBytes = 7 << 20;

// clang-format off
constexpr char kKernelHeader[] = {
#embed <frontend/include/dotcompute/kernel.h> suffix(, 0)
};
constexpr char kMathHeader[] = {
#embed <frontend/include/dotcompute/math.h> suffix(, 0)
};
constexpr char kScalarHeader[] = {
#embed <frontend/include/dotcompute/scalar.h> suffix(, 0)
};
constexpr char kQueueHeader[] = {
#embed <frontend/include/dotcompute/queue.h> suffix(, 0)
};
constexpr char kSpanHeader[] = {
#embed <frontend/include/dotcompute/span.h> suffix(, 0)
};
constexpr char kVecHeader[] = {
#embed <frontend/include/dotcompute/vec.h> suffix(, 0)
};
// clang-format on

IntrusiveRefCntPtr<llvm::vfs::FileSystem> createFileSystem(const FrontendOptions &options) {
  static constexpr std::pair<const char *, const char *> kHeaders[] = {
      {"kernel.h", kKernelHeader}, {"math.h", kMathHeader}, {"scalar.h", kScalarHeader},
      {"queue.h", kQueueHeader},   {"span.h", kSpanHeader}, {"vec.h", kVecHeader}};
  auto builtIn = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      options.language == ClangLanguage::Cuda ? hideToolkit(options.files) : options.files);
  files->pushOverlay(builtIn);
  for (auto [name, text] : kHeaders)
    builtIn->addFile(kIncludeDirectory + "/dotcompute/" + name, 0,
                     llvm::MemoryBuffer::getMemBuffer(text));
  addLanguageHeaders(*builtIn);
  return files;
}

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

/// Checks two things that Clang has no hook for, as each token goes to the parser.
class TokenChecker {
public:
  explicit TokenChecker(DiagnosticsEngine &engine) : engine(engine), stackTop(stackPosition()) {}

  void operator()(const Token &token) {
    checkAttribute(token);
    if (!isTooDeep && stackTop - stackPosition() > kParserStackBytes) {
      isTooDeep = true;
      engine.Report(token.getLocation(),
                    engine.getCustomDiagID(DiagnosticsEngine::Fatal,
                                           "the code is nested too deeply to parse"));
    }
    // This is how the parser itself gives up.
    if (isTooDeep)
      const_cast<Token &>(token).setKind(tok::eof);
  }

private:
  static intptr_t stackPosition() { return reinterpret_cast<intptr_t>(__builtin_frame_address(0)); }

  /// Clang only warns of an unknown attribute, and -w silences that.
  void checkAttribute(const Token &token) {
    const IdentifierInfo *word =
        token.isAnnotation() || token.is(tok::kw_using) ? nullptr : token.getIdentifierInfo();
    StringRef name = word ? word->getName() : "";
    if (brackets == 0) {
      brackets = token.is(tok::l_square) && previous == tok::l_square ? 2 : 0;
      usesDc = false;
    } else if (token.isOneOf(tok::l_square, tok::l_paren)) {
      ++brackets;
    } else if (token.isOneOf(tok::r_square, tok::r_paren)) {
      --brackets;
    } else if (brackets == 2 && !name.empty()) {
      if (previous == tok::kw_using)
        usesDc = name == "dc";
      else if ((previous == tok::coloncolon ? previousName == "dc" : usesDc) &&
               !isKnownAttribute(name))
        engine.Report(token.getLocation(), engine.getCustomDiagID(DiagnosticsEngine::Error,
                                                                  "there is no attribute 'dc::%0'"))
            << name;
      previousName = name;
    }
    previous = token.getKind();
  }

  DiagnosticsEngine &engine;
  intptr_t stackTop;
  bool isTooDeep = false;
  /// Open brackets, counted from the two that start an attribute list.
  int brackets = 0;
  bool usesDc = false;
  tok::TokenKind previous = tok::unknown;
  StringRef previousName;
};

void checkTokens(CompilerInstance &compiler) {
  compiler.getPreprocessor().setTokenWatcher(TokenChecker(compiler.getDiagnostics()));
}

struct ImportAction final : ASTFrontendAction {
  ImportAction(mlir::MLIRContext &context, const FrontendOptions &options)
      : context(context), log(options.log), language(options.language) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    checkTokens(compiler);
    if (language == ClangLanguage::OpenCl)
      allowNestedLocals(compiler, TokenChecker(compiler.getDiagnostics()));
    if (language == ClangLanguage::Cuda)
      tokens.emplace(compiler.getPreprocessor(), TokenChecker(compiler.getDiagnostics()));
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
