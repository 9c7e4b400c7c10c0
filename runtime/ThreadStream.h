#pragma once

#include "runtime/Stream.h"

#include <functional>

namespace dcc::runtime {

/// Copies as `Stream::copy` does, and returns when done.
using CopyFunction = std::function<Status(const Argument &to, const Argument &from)>;

/// A stream for a driver whose calls block. A host thread makes them; it starts with the first.
std::unique_ptr<Stream> createThreadStream(CopyFunction copyNow);

} // namespace dcc::runtime
