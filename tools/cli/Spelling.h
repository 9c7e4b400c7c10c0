#pragma once

#include <span>
#include <string>
#include <string_view>

namespace dcc::cli {

/// "did you mean 'x'?", if one of `known` is a likely spelling of `typed`; else `otherwise`.
std::string suggest(std::string_view typed, std::span<const std::string> known,
                    std::string otherwise);

} // namespace dcc::cli
