#include "tools/lsp/Document.h"

#include "tools/check/Fixer.h"
#include "tools/project/ProjectFile.h"
#include "llvm/Support/CrashRecoveryContext.h"

namespace dcc::lsp {

Document::Document(const llvm::lsp::TextDocumentItem &item, check::SourceOptions options)
    : uri(item.uri), version(item.version), text(item.text), options(std::move(options)) {
  this->options.input = uri.file();
  this->options.language =
      check::findLanguageOf(this->options.input).value_or(check::Language::Cpp);
}

/// LLVM's own `applyTo` counts bytes, where the protocol counts UTF-16 code units.
void Document::change(const llvm::lsp::DidChangeTextDocumentParams &params) {
  version = params.textDocument.version;
  for (const llvm::lsp::TextDocumentContentChangeEvent &event : params.contentChanges) {
    if (!event.range) {
      text = event.text;
      continue;
    }
    check::SourceText source(text);
    auto offsetOf = [&](llvm::lsp::Position position) {
      return source.fromUtf16({static_cast<unsigned>(std::max(position.line, 0)),
                               static_cast<unsigned>(std::max(position.character, 0))});
    };
    size_t begin = offsetOf(event.range->start);
    text.replace(begin, std::max(begin, offsetOf(event.range->end)) - begin, event.text);
  }
}

static llvm::IntrusiveRefCntPtr<check::SourceFiles> overlay(const Documents &open) {
  llvm::IntrusiveRefCntPtr<check::SourceFiles> files = check::SourceFiles::create();
  for (const auto &[uri, document] : open)
    files->replace(uri.file().str(), document.text);
  return files;
}

static Result<check::SourceOptions> withProject(check::SourceOptions options) {
  if (std::string path = DCC_TRY(project::findFile(options.input)); !path.empty())
    DCC_TRY(project::apply(path, DCC_TRY(project::readFile(path)), options.table()));
  return options;
}

check::Outcome Document::checkSafely(check::SourceFiles &sources) {
  Result<check::SourceOptions> all = withProject(options);
  if (!all.ok())
    return {{{.message = all.error().cause}}, {}, check::Outcome::kUnreadable};
  check::Outcome result;
  if (llvm::CrashRecoveryContext().RunSafely(
          [&] { result = check::checkSource(*all, sources, &memo); }))
    return result;
  memo = {};
  return {{{.message = "internal compiler error: dcc crashed while checking this file"}},
          {},
          check::Outcome::kUnreadable};
}

void Document::check(const Documents &open) {
  files = overlay(open);
  // Another document may be this file under another name.
  files->replace(options.input, text);
  outcome = checkSafely(*files);
  isStale = false;
}

std::string Document::fixAll(const Documents &open) {
  llvm::IntrusiveRefCntPtr<check::SourceFiles> scratch = overlay(open);
  const check::SourceFile &file = scratch->replace(options.input, text);
  check::Outcome start = outcome;
  start.filesRead = {{&file, 0}};
  check::Fixer fixer(*scratch, {start}, [&](size_t) { return checkSafely(*scratch); });
  return fixer.run(&file).ok() ? file.text.bytes() : text;
}

bool Document::dependsOn(const std::string &path) const {
  // What the frontend missed may be that file.
  if (outcome.damage == check::Outcome::kUnreadable)
    return true;
  std::string identity = files->identify(path);
  return llvm::any_of(outcome.filesRead, [&](const auto &read) {
    return read.first && files->identify(read.first->path) == identity;
  });
}

} // namespace dcc::lsp
