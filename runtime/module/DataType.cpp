#include "runtime/module/DataType.h"

#include "runtime/support/Concat.h"

#include <algorithm>
#include <utility>

namespace dcc::runtime {

DataType DataType::scalar(Kind kind, int64_t size) { return {kind, size, size, "", {}}; }

DataType DataType::sequence(Kind kind, DataType element, int64_t count) {
  DataType type{kind, element.size * count, element.alignment, "", {}};
  type.fields.push_back({"", std::move(element), 0});
  return type;
}

DataType DataType::structure(std::string name, int64_t size, int64_t alignment,
                             std::vector<Field> fields) {
  return {Kind::Struct, size, alignment, std::move(name), std::move(fields)};
}

const DataType &DataType::element() const { return fields.front().type; }

bool DataType::operator==(const DataType &other) const = default;

std::string DataType::str() const {
  auto describeField = [](const Field &field) { return field.name + ": " + field.type.str(); };
  switch (kind) {
  case Kind::Bool:
    return "bool";
  case Kind::Signed:
    return concat("int", size * 8);
  case Kind::Unsigned:
    return concat("uint", size * 8);
  case Kind::Float:
    return concat("float", size * 8);
  case Kind::Vector:
    return concat("vec<", element().str(), ", ", count(), ">");
  case Kind::Array:
    return concat(element().str(), "[", count(), "]");
  case Kind::Struct:
    break;
  }
  return concat(name, " {", join(fields, ", ", describeField), "}");
}

bool hasSameLayout(const DataType &lhs, const DataType &rhs) {
  return lhs.kind == rhs.kind && lhs.size == rhs.size &&
         std::ranges::equal(lhs.fields, rhs.fields, [](const Field &a, const Field &b) {
           return a.offset == b.offset && hasSameLayout(a.type, b.type);
         });
}

} // namespace dcc::runtime
