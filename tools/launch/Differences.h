// Where two results for one span differ.
#pragma once

#include "runtime/module/Module.h"
#include "tools/cli/Options.h"

#include <span>

namespace dcc::launch {

/// A float matches its reference if they are within `absolute + relative * |reference|`. A bound
/// that is not given depends on the width of the float.
struct Tolerance {
  std::optional<double> relative;
  std::optional<double> absolute;

  /// `--rtol` and `--atol`, which write to this object.
  cli::OptionTable table();
};

struct Differences {
  /// The elements that do not match.
  int64_t count = 0;
  /// For the first few, a line with the place and both values.
  std::vector<std::string> examples;
  /// Between finite floats, whether they match or not.
  double largest = 0;
};

/// Integers must be equal. A NaN matches any NaN. Bytes that are in no field are ignored.
Differences findDifferences(const runtime::Parameter &span, std::span<const char> result,
                            std::span<const char> reference, const Tolerance &tolerance);

} // namespace dcc::launch
