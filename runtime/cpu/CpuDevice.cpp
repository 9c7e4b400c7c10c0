#include "runtime/cpu/CpuDevice.h"

#include "runtime/ThreadStream.h"
#include "runtime/cpu/CpuLaunch.h"
#include "runtime/cpu/Host.h"
#include "runtime/cpu/SharedObject.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>

namespace dcc::runtime {
namespace {

class CpuProgram final : public Program {
public:
  CpuProgram(CpuWorkers &workers, SharedObject object, const CpuLaunchWrapper &wrap)
      : workers(workers), object(std::move(object)), wrap(wrap) {}

  Result<std::unique_ptr<Routine>> open(const Kernel &kernel) override {
    const abi::CpuKernel &code = *DCC_TRY(findCode(kernel));
    if (wrap || code.item == abi::CpuItem::Round)
      return Program::open(kernel);
    return createChunkRoutine(*this, workers, code, kernel);
  }

private:
  bool joinsGroups() const override { return true; }

  Result<const abi::CpuKernel *> findCode(const Kernel &kernel) const {
    const auto *code =
        static_cast<const abi::CpuKernel *>(object.find(abi::kCpuKernelPrefix + kernel.name));
    if (!code)
      return missingKernel("CPU", kernel);
    if (code->version < abi::kOldestCpuVersion || code->version > abi::kCpuVersion)
      return Error{ErrorCode::Unsupported,
                   concat("kernel '", kernel.name, "' has CPU ABI version ", code->version,
                          ", but this runtime has version ", abi::kCpuVersion),
                   "use a newer dcc, or compile the source again with this one"};
    return code;
  }

  Result<std::unique_ptr<Launch>> createLaunch(const Kernel &kernel, const Geometry &geometry,
                                               std::span<const Argument> arguments) override {
    const abi::CpuKernel *code = DCC_TRY(findCode(kernel));
    DCC_TRY(checkSharedMemory(kernel, geometry));
    auto create = code->item == abi::CpuItem::Round ? createRoundLaunch : createChunkLaunch;
    std::unique_ptr<Launch> launch = DCC_TRY(create(workers, *code, kernel, geometry, arguments));
    if (wrap)
      return wrap(std::move(launch), object, kernel, geometry, arguments);
    return launch;
  }

  CpuWorkers &workers;
  SharedObject object;
  const CpuLaunchWrapper &wrap;
};

class HostBuffer final : public Buffer {
public:
  explicit HostBuffer(GuardedMemory memory) : memory(std::move(memory)) {}
  char *address() const override { return memory.usable().data(); }

private:
  GuardedMemory memory;
};

class CpuDevice final : public Device {
public:
  CpuDevice(int count, void (*onThreadStart)(), CpuLaunchWrapper wrap)
      : workers(count, onThreadStart), wrap(std::move(wrap)) {}

  std::string describe() const override {
    int count = workers.pool.size();
    return concat(hostCpuName(), ", ", count, count == 1 ? " worker" : " workers", " (",
                  join(features, " "), ")");
  }

  /// The one that uses the most of this CPU. Of those that it cannot run, the least demanding.
  const Image &choose(std::span<const Image *const> candidates) const override {
    return *std::ranges::max(candidates, {}, [&](const Image *image) {
      int64_t demands = std::ssize(image->features) + 1;
      return checkRequirements(*image, features).ok() ? demands : -demands;
    });
  }

  Result<std::unique_ptr<Program>> load(const Image &image) override {
    DCC_TRY(checkRequirements(image, features));
    SharedObject object = DCC_TRY(SharedObject::load(image.bytes));
    return std::make_unique<CpuProgram>(workers, std::move(object), wrap);
  }

  bool isGpu() const override { return false; }

  Result<std::unique_ptr<Buffer>> allocate(size_t bytes) override {
    constexpr size_t kLargeBytes = size_t{4} << 20;
    using enum GuardedMemory::Pages;
    return std::make_unique<HostBuffer>(
        DCC_TRY(GuardedMemory::allocate(bytes, kPageBytes, bytes < kLargeBytes ? Small : Huge)));
  }

  Result<std::unique_ptr<Stream>> createStream() override {
    return createThreadStream([](const Argument &to, const Argument &from) -> Status {
      std::memmove(to.data, from.data, to.count);
      return {};
    });
  }

private:
  CpuWorkers workers;
  CpuLaunchWrapper wrap;
  std::vector<std::string> features = hostFeatures();
};

Result<int> chooseWorkerCount(int requested) {
  if (requested > 0)
    return std::min(requested, kMaxCpuWorkers);
  const char *variable = std::getenv("DCC_NUM_THREADS");
  std::string_view text = variable ? variable : "";
  if (text.empty())
    return std::min(hostCpuCount(), kMaxCpuWorkers);
  int count = 0;
  if (std::from_chars(text.begin(), text.end(), count).ptr != text.end() || count < 1 ||
      count > kMaxCpuWorkers)
    return Error{ErrorCode::Usage,
                 concat("DCC_NUM_THREADS is '", text, "', but must be a whole number from 1 to ",
                        kMaxCpuWorkers)};
  return count;
}

} // namespace

Result<std::unique_ptr<Device>> openCpuDevice(const DeviceOptions &options) {
  return openWrappedCpuDevice(options, nullptr);
}

Result<std::unique_ptr<Device>> openWrappedCpuDevice(const DeviceOptions &options,
                                                     CpuLaunchWrapper wrap) {
  int count = DCC_TRY(chooseWorkerCount(options.workers));
  return std::make_unique<CpuDevice>(count, options.onThreadStart, std::move(wrap));
}

} // namespace dcc::runtime
