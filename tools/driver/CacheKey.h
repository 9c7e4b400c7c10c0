// How a compilation uses the cache.
#pragma once

#include "tools/cache/Cache.h"
#include "tools/driver/CompileOptions.h"

namespace dcc::driver {

/// `extra` is whatever else the caller does to the compilation.
cache::Slot findSlot(const CompileOptions &options, const std::vector<std::string> &extra = {});

/// Says again what the compiler said when it made the entry.
void replayMessages(const CompileOptions &options, const cache::Slot &slot,
                    const cache::Entry &entry);

} // namespace dcc::driver
