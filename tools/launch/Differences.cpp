#include "tools/launch/Differences.h"

#include "tools/launch/Values.h"

#include <cmath>
#include <cstring>

namespace dcc::launch {
namespace {

using runtime::DataType;

constexpr size_t kMostExamples = 3;

/// Room for fused multiply-adds, for math functions, and for short sums in another order.
double defaultBound(const DataType &scalar) {
  return scalar.size == 2 ? 1e-2 : scalar.size == 4 ? 1e-5 : 1e-12;
}

/// A scalar that does not match.
struct Mismatch {
  const DataType *scalar;
  int64_t offset;
};

class Comparison {
public:
  Comparison(const char *result, const char *reference, const Tolerance &tolerance)
      : result(result), reference(reference), tolerance(tolerance) {}

  /// The first in the value at `offset`. It looks at the rest too, for `largest`.
  std::optional<Mismatch> findMismatch(const DataType &type, int64_t offset) {
    if (std::memcmp(result + offset, reference + offset, type.size) == 0)
      return std::nullopt;
    if (type.isScalar())
      return type.kind == DataType::Kind::Float && isClose(type, offset)
                 ? std::nullopt
                 : std::optional(Mismatch{&type, offset});
    std::optional<Mismatch> first;
    auto visit = [&](const DataType &part, int64_t distance) {
      std::optional<Mismatch> found = findMismatch(part, offset + distance);
      first = first ? first : found;
    };
    if (type.isSequence())
      for (int64_t i = 0; i < type.count(); ++i)
        visit(type.element(), i * type.element().size);
    else
      for (const runtime::Field &field : type.fields)
        visit(field.type, field.offset);
    return first;
  }

  double largest = 0;

private:
  bool isClose(const DataType &scalar, int64_t offset) {
    double got = readFloat(scalar, result + offset);
    double want = readFloat(scalar, reference + offset);
    if (!std::isfinite(got) || !std::isfinite(want))
      return got == want || (std::isnan(got) && std::isnan(want));
    double distance = std::abs(got - want);
    largest = std::max(largest, distance);
    return distance <= tolerance.absolute.value_or(defaultBound(scalar)) +
                           tolerance.relative.value_or(defaultBound(scalar)) * std::abs(want);
  }

  const char *result;
  const char *reference;
  const Tolerance &tolerance;
};

/// As `.position[2]`: the way into a value of `type`, to the scalar at `offset`.
std::string pathTo(const DataType &type, int64_t offset) {
  if (type.isSequence())
    return concat("[", offset / type.element().size, "]",
                  pathTo(type.element(), offset % type.element().size));
  for (const runtime::Field &field : type.fields)
    if (offset >= field.offset && offset < field.offset + field.type.size)
      return concat(".", field.name, pathTo(field.type, offset - field.offset));
  return "";
}

} // namespace

static cli::Option boundOption(std::string_view name, std::string_view help,
                               std::optional<double> &bound) {
  return {cli::Option::Form::Value, name, "X", help,
          [name, &bound](const std::string &text) -> Status {
            double value = 0;
            auto type = DataType::scalar(DataType::Kind::Float, sizeof(value));
            if (!parseValue(text, type, reinterpret_cast<char *>(&value)).ok() ||
                !std::isfinite(value) || value < 0)
              return Error{ErrorCode::Usage,
                           concat(name, " ", text, ": it takes a number of 0 or more")};
            bound = value;
            return {};
          }};
}

cli::OptionTable Tolerance::table() {
  return {
      boundOption("--rtol", "the relative tolerance for floats", relative),
      boundOption("--atol", "the absolute tolerance for floats", absolute),
  };
}

Differences findDifferences(const runtime::Parameter &span, std::span<const char> result,
                            std::span<const char> reference, const Tolerance &tolerance) {
  Differences differences;
  Comparison comparison(result.data(), reference.data(), tolerance);
  for (int64_t start = 0; start < std::ssize(result); start += span.type.size) {
    std::optional<Mismatch> mismatch = comparison.findMismatch(span.type, start);
    if (!mismatch)
      continue;
    ++differences.count;
    auto [scalar, offset] = *mismatch;
    if (differences.examples.size() < kMostExamples)
      differences.examples.push_back(
          concat(span.name, "[", start / span.type.size, "]", pathTo(span.type, offset - start),
                 " is ", formatScalar(*scalar, &result[offset]), ", but ",
                 formatScalar(*scalar, &reference[offset]), " in the reference"));
  }
  differences.largest = comparison.largest;
  return differences;
}

} // namespace dcc::launch
