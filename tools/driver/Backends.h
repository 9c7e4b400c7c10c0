// The backends and the kinds of output that this dcc has.
#pragma once

#include <string>
#include <vector>

namespace dcc::driver {

struct Backend;
struct EmitKind;

std::vector<std::string> listBackends();
std::vector<std::string> listEmitKinds();

/// `name` is one of those listed.
const Backend &getBackend(std::string_view name);
const EmitKind &getEmitKind(std::string_view name);

} // namespace dcc::driver
