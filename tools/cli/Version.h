#pragma once

namespace dcc::cli {

inline constexpr char kVersion[] = "0.1.0";

} // namespace dcc::cli
