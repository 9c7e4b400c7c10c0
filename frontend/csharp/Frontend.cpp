#include "frontend/csharp/Frontend.h"
#include "dialects/source/Ops.h"
#include "frontend/csharp/emit/Facts.h"
#include "frontend/csharp/emit/ModuleEmitter.h"
#include "frontend/csharp/syntax/Parser.h"
#include "frontend/csharp/syntax/Preprocessor.h"
#include "mlir/IR/Diagnostics.h"

namespace dcc {
namespace csharp {
namespace {

// clang-format off
constexpr char kDotComputeLibrary[] = {
#embed <dotnet/DotCompute.cs> suffix(, 0)
};
constexpr char kSystemLibrary[] = {
#embed <frontend/csharp/library/System.cs> suffix(, 0)
};
// clang-format on

class Compilation {
public:
  Compilation(mlir::MLIRContext &context, const CSharpOptions &options)
      : context(context), options(options) {}

  mlir::OwningOpRef<mlir::ModuleOp> run(llvm::ArrayRef<CSharpSource> sources) {
    if (messages.hasErrors)
      return nullptr;
    addFile("DotCompute.cs", kDotComputeLibrary, true);
    addFile("System.cs", kSystemLibrary, true);
    for (StringRef argument : options.arguments)
      define(argument);
    std::vector<ProjectFile> userFiles;
    for (const CSharpSource &source : sources)
      userFiles.push_back({addFile(source.path, source.text, false), source.noWarn});
    if (messages.hasErrors)
      return nullptr;
    std::vector<Kernel> kernels = bindKernels(program);
    if (messages.hasErrors)
      return nullptr;
    context.loadDialect<source::SourceDialect>();
    ModuleEmitter emitter(context, messages, options.isThreadIdLocal);
    for (const Kernel &kernel : kernels)
      if (!kernel.isRefused)
        emitter.emitKernel(kernel);
    recordFacts(*emitter.module, program, kernels, userFiles, options.isThreadIdLocal);
    return messages.hasErrors ? nullptr : std::move(emitter.module);
  }

  /// Each once, since the instances of a generic method share their text.
  void report() {
    std::set<std::tuple<const File *, unsigned, StringRef>> seen;
    for (const Message &message : messages.all) {
      if (!seen.emplace(message.position.file, message.position.offset, message.text).second)
        continue;
      mlir::Diagnostic diagnostic(locate(context, message.position),
                                  message.isError ? mlir::DiagnosticSeverity::Error
                                                  : mlir::DiagnosticSeverity::Warning);
      diagnostic << Twine(message.text);
      for (const auto &[position, text] : message.notes)
        diagnostic.attachNote(locate(context, position)) << Twine(text);
      context.getDiagEngine().emit(std::move(diagnostic));
    }
  }

private:
  const File *addFile(const std::string &path, const std::string &text, bool isLibrary) {
    File &file = files.emplace_back(path, text, isLibrary);
    preprocess(file, symbols, messages);
    program.addFile(parser.parseFile(file));
    return &file;
  }

  void define(StringRef argument) {
    bool defines = argument.consume_front("-D");
    if (!defines && !argument.consume_front("-U"))
      return;
    auto [name, value] = argument.split('=');
    symbols.erase(name.str());
    program.defines.erase(name);
    if (!defines)
      return;
    symbols.insert(name.str());
    // A value is wrong only if a kernel uses it.
    Messages ignored;
    File &file = files.emplace_back("<command line>", value.empty() ? "true" : value.str(), false);
    preprocess(file, {}, ignored);
    program.defines[name] = parser.parseExpression(file);
  }

  mlir::MLIRContext &context;
  const CSharpOptions &options;
  Messages messages;
  std::deque<File> files;
  std::set<std::string> symbols{"__DCC__"};
  Parser parser{messages};
  Program program{messages};
};

} // namespace
} // namespace csharp

mlir::OwningOpRef<mlir::ModuleOp> importCSharp(mlir::MLIRContext &context,
                                               llvm::ArrayRef<CSharpSource> sources,
                                               const CSharpOptions &options) {
  csharp::Compilation compilation(context, options);
  mlir::OwningOpRef<mlir::ModuleOp> module = compilation.run(sources);
  compilation.report();
  return module;
}

} // namespace dcc
