// What a driver implements. A device outlives its programs, and a program its launches.
#pragma once

#include "runtime/Geometry.h"

#include <chrono>
#include <memory>
#include <span>

namespace dcc::runtime {

inline constexpr int64_t kMaxSpanLength = INT32_MAX;

/// How a CUDA kernel reaches a span. To other drivers, every address is the host's.
enum class Placement : uint8_t { Copied, Mapped, OnDevice };

/// Memory that stays on a device between launches.
class Buffer {
public:
  virtual ~Buffer() = default;

  /// Null on a device whose memory has no addresses.
  virtual char *address() const { return nullptr; }
};

/// Memory that holds `count` elements of a parameter's type: one, for a by-value parameter.
struct Argument {
  void *data;
  int64_t count;
  Placement placement = Placement::Copied;
  /// If set, a buffer with no address, which holds the span from `offset` on. `data` is then null.
  const Buffer *buffer = nullptr;
  size_t offset = 0;
};

/// A kernel with its arguments in place on the device. It can run any number of times.
class Launch {
public:
  virtual ~Launch() = default;

  /// Returns when every thread has finished.
  virtual Status run() = 0;
  /// Runs, and returns the milliseconds that it took, by the device's clock.
  virtual Result<double> time() = 0;
  /// Brings the host memory of the writable spans up to date.
  virtual Status copyBack() = 0;

  enum class Toward : bool { Device, Host };
  /// Brings one side's copy of `bytes`, a part of a span, up to date. By default there is only one.
  virtual Status copy(std::span<char> /*bytes*/, Toward /*side*/) { return {}; }
};

/// The milliseconds that `work`, which returns a `Status`, takes by the host's clock.
Result<double> timeOnHost(const auto &work) {
  auto start = std::chrono::steady_clock::now();
  DCC_TRY(work());
  auto elapsed = std::chrono::steady_clock::now() - start;
  return std::chrono::duration<double, std::milli>(elapsed).count();
}

// What every driver says in these cases.
Error kernelFault(std::string_view kernel, std::string_view cause, std::string remedy = {});
Error missingKernel(std::string_view imageKind, const Kernel &kernel);

class Program;

/// A kernel of a program, for launches that each run once. Any number of threads may use it.
class Routine {
public:
  Routine(Program &program, const Kernel &kernel) : kernel(kernel), program(program) {}
  virtual ~Routine() = default;

  /// Returns when the host's memory holds the results. `geometry` is from `checkLaunch`.
  virtual Status run(const Geometry &geometry, std::span<const Argument> arguments);

  /// As `Program::prepare`.
  Result<std::unique_ptr<Launch>> prepare(const LaunchRequest &request,
                                          std::span<const Argument> arguments);

  const Kernel &kernel;

private:
  Program &program;
};

/// Applies the rules that all backends share.
Result<Geometry> checkLaunch(const Kernel &kernel, const LaunchRequest &request,
                             std::span<const Argument> arguments);

/// An image that a device has loaded.
class Program {
public:
  virtual ~Program() = default;

  /// There is one argument for each parameter, and its memory outlives the launch.
  Result<std::unique_ptr<Launch>> prepare(const Kernel &kernel, const LaunchRequest &request,
                                          std::span<const Argument> arguments);

  /// `kernel` outlives the result.
  virtual Result<std::unique_ptr<Routine>> open(const Kernel &kernel) {
    return std::make_unique<Routine>(*this, kernel);
  }

private:
  friend Routine;

  /// Whether its launches can be members of a launch group, and so work on the host's memory
  /// itself.
  virtual bool joinsGroups() const { return false; }

  /// The rules that all backends share have been checked.
  virtual Result<std::unique_ptr<Launch>> createLaunch(const Kernel &kernel,
                                                       const Geometry &geometry,
                                                       std::span<const Argument> arguments) = 0;
};

class Stream;

class Device {
public:
  virtual ~Device() = default;

  /// One line, for a person.
  virtual std::string describe() const = 0;
  /// The best of a module's images for this backend and one kernel. There is at least one. If none
  /// suits the device, loading the result says why.
  virtual const Image &choose(std::span<const Image *const> candidates) const {
    return *candidates.front();
  }
  virtual Result<std::unique_ptr<Program>> load(const Image &image) = 0;

  /// False too for a driver that runs on the host's own processors.
  virtual bool isGpu() const = 0;
  /// `bytes` is not 0. The content is unspecified.
  virtual Result<std::unique_ptr<Buffer>> allocate(size_t bytes) = 0;
  virtual Result<std::unique_ptr<Stream>> createStream() = 0;
};

struct DeviceOptions {
  /// Host threads that run kernels, the caller included. If 0: `DCC_NUM_THREADS`, or else one for
  /// each CPU that the process may use.
  int workers = 0;
  /// If set, the first thing that each thread of the device's own calls.
  void (*onThreadStart)() = nullptr;
  /// Which of the driver's devices, from 0.
  int index = 0;
};

} // namespace dcc::runtime
