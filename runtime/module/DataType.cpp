#include "runtime/module/DataType.h"

#include "runtime/support/Concat.h"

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

} // namespace dcc::runtime
