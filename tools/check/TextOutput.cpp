#include "tools/check/TextOutput.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"

#include <algorithm>

using namespace llvm;

namespace dcc::check {
namespace {

constexpr size_t kTabStop = 8;
constexpr size_t kLongestShownLine = 4096;
constexpr size_t kLineNumberWidth = 5;

/// Text as a terminal shows it.
struct Display {
  std::string text;
  size_t width = 0;

  explicit Display(StringRef bytes) {
    for (StringRef character; !bytes.empty(); bytes = bytes.drop_front(character.size())) {
      character = firstCharacter(bytes);
      int columns = sys::unicode::columnWidthUTF8(character);
      if (character == "\t") {
        columns = kTabStop - width % kTabStop;
        text.append(columns, ' ');
      } else {
        text += columns < 0 ? "?" : character;
      }
      width += columns < 0 ? 1 : columns;
    }
  }
};

void printSourceLine(const Place &place, SourceFiles &files) {
  const SourceFile *file = files.find(place.file);
  std::optional<StringRef> line = file ? file->text.line(place.line) : std::nullopt;
  if (!line || place.column == 0 || line->size() > kLongestShownLine)
    return;
  size_t start = place.line == 1 ? file->text.byteOrderMarkSize() : 0;
  std::string number = std::to_string(place.line);
  size_t margin = std::max(kLineNumberWidth, number.size());
  errs() << right_justify(number, margin) << " | " << Display(line->substr(start)).text << "\n";
  errs().indent(margin) << " | ";
  errs().indent(Display(line->slice(start, place.column - 1)).width);
  WithColor(errs(), raw_ostream::GREEN, /*Bold=*/true) << "^";
  errs() << "\n";
}

void printMessage(const Place &place, HighlightColor color, StringRef label,
                  const std::string &message) {
  WithColor(errs(), raw_ostream::SAVEDCOLOR, /*Bold=*/true) << describePlace(place) << ": ";
  WithColor(errs(), color) << label << ": ";
  errs() << message << "\n";
}

void print(const Finding &finding, SourceFiles &files) {
  std::string message = finding.message + (finding.rule ? " [" + finding.code() + "]" : "");
  if (finding.level == Level::Error)
    printMessage(finding.place, HighlightColor::Error, "error", message);
  else if (finding.level == Level::Warning)
    printMessage(finding.place, HighlightColor::Warning, "warning", message);
  else
    printMessage(finding.place, HighlightColor::Remark, "remark", message);
  const Place *shown = &finding.place;
  printSourceLine(*shown, files);
  for (const Finding::Note &note : finding.notes) {
    printMessage(note.place, HighlightColor::Note, "note", note.message);
    if (note.place != *std::exchange(shown, &note.place))
      printSourceLine(note.place, files);
  }
}

} // namespace

std::string describePlace(const Place &place) {
  if (place.file.empty())
    return "dcc";
  if (place.line == 0)
    return place.file;
  return concat(place.file, ":", place.line, place.column == 0 ? "" : concat(":", place.column));
}

void printFixed(ArrayRef<Finding> findings) {
  for (const Finding &finding : findings)
    printMessage(finding.place, HighlightColor::Note, "note",
                 "fixed " + finding.code() + ": " + finding.fix->title);
}

void printFindings(ArrayRef<Finding> findings, SourceFiles &files) {
  for (const Finding &finding : findings)
    if (!finding.clangText.empty())
      errs() << finding.clangText;
    else if (finding.isShown())
      print(finding, files);
}

} // namespace dcc::check
