#include "runtime/cuda/CudaDevice.h"

#include "runtime/cuda/CudaLaunch.h"
#include "runtime/cuda/CudaStream.h"
#include "runtime/cuda/ImageChoice.h"

#include <bit>

namespace dcc::runtime {
namespace {

using namespace cuda;

class CudaProgram final : public Program {
public:
  explicit CudaProgram(std::unique_ptr<Code> code) : code(std::move(code)) {}

  Result<std::unique_ptr<Routine>> open(const Kernel &kernel) override {
    return createCudaRoutine(*this, *code, kernel);
  }

private:
  bool joinsGroups() const override { return true; }

  Result<std::unique_ptr<Launch>> createLaunch(const Kernel &kernel, const Geometry &geometry,
                                               std::span<const Argument> arguments) override {
    return createCudaLaunch(*code, kernel, geometry, arguments);
  }

  std::unique_ptr<Code> code;
};

class CudaBuffer final : public Buffer {
public:
  explicit CudaBuffer(Owned<CUdeviceptr> memory) : memory(std::move(memory)) {}
  char *address() const override { return std::bit_cast<char *>(memory.get()); }

private:
  Owned<CUdeviceptr> memory;
};

class CudaDevice final : public Device {
public:
  explicit CudaDevice(Gpu gpu) : gpu(std::move(gpu)) {}

  std::string describe() const override { return gpu.describe(); }

  const Image &choose(std::span<const Image *const> candidates) const override {
    return chooseImage(candidates, gpu);
  }

  Result<std::unique_ptr<Program>> load(const Image &image) override {
    DCC_TRY(checkImage(image, gpu));
    return std::make_unique<CudaProgram>(DCC_TRY(Code::load(DCC_TRY(retainContext()), image)));
  }

  bool isGpu() const override { return true; }

  Result<std::unique_ptr<Buffer>> allocate(size_t bytes) override {
    SharedContext owner = DCC_TRY(retainContext());
    Context::Scope scope = DCC_TRY(owner->enter());
    return std::make_unique<CudaBuffer>(DCC_TRY(cuda::allocate(owner, bytes)));
  }

  Result<std::unique_ptr<Stream>> createStream() override {
    return createCudaStream(DCC_TRY(retainContext()), std::nullopt);
  }

  /// A context costs time and memory, so listing a device makes none.
  Result<SharedContext> retainContext() {
    std::lock_guard lock(mutex);
    if (!context)
      context = DCC_TRY(Context::retain(gpu));
    return context;
  }

  const Gpu gpu;

private:
  std::mutex mutex;
  SharedContext context;
};

} // namespace

const Gpu &gpuOf(const Device &device) { return static_cast<const CudaDevice &>(device).gpu; }

Result<SharedContext> contextOf(Device &device) {
  return static_cast<CudaDevice &>(device).retainContext();
}

Result<int> countCudaDevices() {
  DCC_TRY(loadApi());
  int count = 0;
  DCC_TRY(api().cuDeviceGetCount(&count));
  if (count == 0)
    return Error{ErrorCode::Unsupported, "the NVIDIA driver finds no GPU"};
  return count;
}

Result<std::unique_ptr<Device>> openCudaDevice(const DeviceOptions &options) {
  DCC_TRY(loadApi());
  Gpu gpu = DCC_TRY(Gpu::query(options.index));
  if (gpu.architecture < kOldestArchitecture)
    return Error{ErrorCode::Unsupported,
                 concat(gpu.name, " is too old: it is sm_", gpu.architecture, ", and dcc needs sm_",
                        kOldestArchitecture, " or later")};
  return std::make_unique<CudaDevice>(std::move(gpu));
}

} // namespace dcc::runtime
