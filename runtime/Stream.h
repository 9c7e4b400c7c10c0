// Work that a device does in order, while the caller goes on.
#pragma once

#include "runtime/Device.h"

namespace dcc::runtime {

/// A point in a stream's work.
class Event {
public:
  virtual ~Event() = default;

  /// Both fail if the work before it has.
  virtual Status wait() const = 0;
  virtual Result<bool> isReached() const = 0;
  /// Both events are of one device, and have been reached.
  virtual Result<double> millisecondsSince(const Event &start) const = 0;
};

/// Any number of threads may use a stream. Destroying it waits for its work.
class Stream {
public:
  virtual ~Stream() = default;

  /// Every span is in the device's memory. Values are copied.
  virtual Status launch(const std::shared_ptr<Routine> &routine, const Geometry &geometry,
                        std::span<const Argument> arguments) = 0;
  /// Each counts bytes, and they do not overlap. At least one is in the device's memory; if the
  /// other is the host's, this returns when the copy is done.
  virtual Status copy(const Argument &to, const Argument &from) = 0;

  virtual Result<std::shared_ptr<const Event>> record() = 0;
  /// Holds later work back until `event`, which may be of any device.
  virtual Status waitFor(const std::shared_ptr<const Event> &event) = 0;

  /// Waits for the work so far, and gives its first failure.
  virtual Status synchronize() = 0;
  /// Waits, and leaves any failure for `synchronize`.
  virtual void drain() = 0;
};

} // namespace dcc::runtime
