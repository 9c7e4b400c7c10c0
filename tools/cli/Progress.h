#pragma once

#include <string>

namespace dcc::cli {

/// A bar on standard error: redrawn in place on a terminal, and otherwise a line for each tenth.
class Progress {
public:
  explicit Progress(size_t steps) : steps(steps) {}
  Progress(const Progress &) = delete;
  ~Progress();

  void advance(std::string_view note);

private:
  size_t steps;
  size_t done = 0;
};

} // namespace dcc::cli
