// The parameters' types, as a header declares them.
#pragma once

#include "tools/embed/Names.h"

namespace dcc::embed {

class TypeWriter {
public:
  /// The name of `type` in C and C++. A struct that has none of its own is named after `use`.
  std::string nameOf(const runtime::DataType &type, const std::string &use);

  /// Of every type that has been named, each after those that it holds.
  const std::string &definitions() const { return text; }

private:
  std::string defineArray(const runtime::DataType &type, const std::string &use);
  std::string defineStruct(const runtime::DataType &type, const std::string &use);
  /// As `float weights[3][3]`.
  std::string declareField(const runtime::DataType &type, const std::string &name,
                           const std::string &use);

  std::string text;
  std::vector<std::pair<runtime::DataType, std::string>> defined;
  std::set<std::string> taken;
};

} // namespace dcc::embed
