#include "tools/npy/Conversion.h"

#include <algorithm>
#include <cstring>

namespace dcc::npy {

using runtime::DataType;
using Step = Conversion::Step;
using Steps = std::vector<Step>;

static Error mismatch(const auto &...why) { return {ErrorCode::BadInput, concat(why...)}; }

/// The part of `type` that one item of `file` stands for. Vectors and arrays are taken flat, and
/// so is a struct that only wraps one, as `std::array` does.
static const DataType &itemOf(const DataType &type, const Dtype &file) {
  const DataType &item = type.innermost();
  if (item.fields.size() != 1 || item.fields[0].type.size != item.size)
    return item;
  bool fileHasWrapper =
      file.kind == Dtype::kRawBytes
          ? file.size == item.size
          : std::ranges::count(file.fields, item.fields[0].name, &Dtype::name) > 0;
  bool isPlain = file.kind != Dtype::kStructured;
  return !fileHasWrapper && (isPlain || item.fields[0].type.isSequence())
             ? itemOf(item.fields[0].type, file)
             : item;
}

static Result<Steps> planItem(const Dtype &file, const DataType &item);

static Status planField(const Dtype &file, const runtime::Field &field, Steps &steps) {
  const DataType &item = itemOf(field.type, file);
  Result<Steps> inner = planItem(file, item);
  if (!inner.ok() && !inner.error().cause.empty())
    return mismatch("in field '", field.name, "', ", inner.error().cause);
  if (!inner.ok() || file.count != field.type.size / item.size)
    return mismatch("field '", field.name, "' is ", file.str(), " in the file, but must be ",
                    field.type.str());
  if (item.isScalar())
    inner->front().count = file.count;
  for (int64_t i = 0; i < (item.isScalar() ? 1 : file.count); ++i) {
    for (Step step : *inner) {
      step.fileOffset += file.offset + i * file.size;
      step.memoryOffset += field.offset + i * item.size;
      steps.push_back(step);
    }
  }
  return {};
}

static Result<Steps> planStruct(const Dtype &file, const DataType &type) {
  Steps steps;
  for (const runtime::Field &field : type.fields) {
    auto found = std::ranges::find(file.fields, field.name, &Dtype::name);
    if (found == file.fields.end())
      return mismatch("the file has no field '", field.name, "'");
    DCC_TRY(planField(*found, field, steps));
  }
  for (const Dtype &field : file.fields)
    if (std::ranges::count(type.fields, field.name, &runtime::Field::name) != 1)
      return mismatch("the file's field '", field.name, "' matches no one field of ", type.name);
  return steps;
}

static Result<Steps> planItem(const Dtype &file, const DataType &item) {
  if (!item.isScalar() && file.kind == Dtype::kStructured)
    return planStruct(file, item);
  char kind = item.isScalar() ? kindLetter(item) : Dtype::kRawBytes;
  if (file.kind != kind || file.size != item.size)
    return mismatch();
  Step::Action action = kind == 'b'                         ? Step::Action::NormalizeBool
                        : file.bigEndian && item.isScalar() ? Step::Action::SwapBytes
                                                            : Step::Action::Copy;
  return Steps{{0, 0, item.size, 1, action}};
}

Result<Conversion> Conversion::between(const Dtype &file, const DataType &element) {
  if (file.count != 1)
    return mismatch();
  const DataType &item = itemOf(element, file);
  Conversion conversion;
  conversion.steps = DCC_TRY(planItem(file, item));
  conversion.fileItemBytes = file.size;
  conversion.memoryItemBytes = item.size;
  return conversion;
}

bool Conversion::isCopy() const {
  return fileItemBytes == memoryItemBytes && std::ranges::all_of(steps, [](const Step &step) {
           return step.action == Step::Action::Copy && step.fileOffset == step.memoryOffset;
         });
}

static void apply(const Step &step, const char *from, char *to) {
  for (int64_t i = 0; i < step.count; ++i, from += step.scalarBytes, to += step.scalarBytes) {
    if (step.action == Step::Action::NormalizeBool)
      *to = static_cast<char>(*from != 0);
    else if (step.action == Step::Action::SwapBytes)
      std::reverse_copy(from, from + step.scalarBytes, to);
    else
      std::memcpy(to, from, step.scalarBytes);
  }
}

void Conversion::toMemory(const char *fileItem, char *memoryItem) const {
  for (const Step &step : steps)
    apply(step, fileItem + step.fileOffset, memoryItem + step.memoryOffset);
}

void Conversion::toFile(const char *memoryItem, char *fileItem) const {
  for (const Step &step : steps)
    apply(step, memoryItem + step.memoryOffset, fileItem + step.fileOffset);
}

} // namespace dcc::npy
