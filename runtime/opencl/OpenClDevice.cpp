#include "runtime/opencl/OpenClDevice.h"

#include "runtime/ThreadStream.h"
#include "runtime/abi/opencl_abi.h"
#include "runtime/opencl/Buffers.h"
#include "runtime/opencl/OpenClLaunch.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>

namespace dcc::runtime::opencl {
namespace {

/// PoCL's usual way to run a work-group can lose a loop's variables across a barrier. Its other way
/// does not, but mixes up the threads' arrays. Only this variable selects one, and PoCL reads it
/// both when it builds a program and when it launches.
void choosePoclMethod(const DeviceInfo &device, const Entry &entry) {
  static constexpr char kVariable[] = "POCL_WORK_GROUP_METHOD";
  static const bool isUsers = std::getenv(kVariable) != nullptr;
  static std::atomic<bool> isOther = false;
  bool hasArrays = entry[abi::kOpenClPrivateBytes] != 0;
  if (isUsers || !device.takesSpirv || device.version.find("PoCL") == std::string::npos ||
      (!hasArrays && entry[abi::kOpenClLoopsBetweenBarriers] == 0))
    return;
  if (isOther.exchange(!hasArrays) == hasArrays)
    setenv(kVariable, hasArrays ? "loopvec" : "cbs", /*replace=*/1);
}

class OpenClProgram final : public Program {
public:
  OpenClProgram(const Queue &queue, Owned<cl_program> program, const Image &image)
      : queue(queue), program(std::move(program)), entries(image.entries) {}

private:
  Result<std::unique_ptr<Launch>> createLaunch(const Kernel &kernel, const Geometry &geometry,
                                               std::span<const Argument> arguments) override {
    auto entry = entries.find(kernel.name);
    if (entry == entries.end())
      return missingKernel("OpenCL", kernel);
    choosePoclMethod(queue.device, entry->second);
    return opencl::createLaunch(queue, program.get(), kernel, entry->second, geometry, arguments);
  }

  const Queue &queue;
  Owned<cl_program> program;
  decltype(Image::entries) entries;
};

bool canRead(const DeviceInfo &device, const Image &image) {
  return image.target == abi::kOpenClSourceTarget ||
         (image.target == abi::kOpenClSpirvTarget && device.takesSpirv);
}

Status checkRequirements(const DeviceInfo &device, const Image &image) {
  if (!canRead(device, image))
    return Error{ErrorCode::Unsupported,
                 concat(device.name, " takes no '", image.target, "' code")};
  for (const auto &[kernel, entry] : image.entries) {
    for (const std::string &extension : image.features)
      if (!device.has(extension))
        return Error{ErrorCode::Unsupported, concat("kernel '", kernel, "' needs ", extension,
                                                    ", which ", device.name, " lacks")};
    if (int64_t bytes = entry[abi::kOpenClConstantBytes]; bytes > device.maxConstantBytes)
      return Error{ErrorCode::LimitExceeded,
                   concat("kernel '", kernel, "' has ", bytes,
                          " bytes of constants, but the limit on ", device.name, " is ",
                          device.maxConstantBytes),
                   "pass the large ones in spans"};
  }
  return {};
}

std::string chooseBuildOptions(const DeviceInfo &device, bool isSource) {
  std::string options = device.canRoundDivision ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
  if (!isSource)
    return options;
  // From 2.0 on, the language has a fence for the whole device. PoCL prints a count of warnings.
  if (device.version >= "OpenCL 3.0")
    return options + " -w -cl-std=CL3.0";
  return options + (device.languageVersion >= "OpenCL C 2.0" ? " -w -cl-std=CL2.0" : " -w");
}

class OpenClDevice final : public Device {
public:
  explicit OpenClDevice(Queue queue) : queue(std::move(queue)) {}

  std::string describe() const override {
    const DeviceInfo &device = queue.device;
    std::string version = device.version.substr(0, device.version.find(' ', sizeof "OpenCL"));
    return concat(device.name, " (", version, ", driver ", device.driver, ", takes ",
                  device.takesSpirv ? "SPIR-V" : "OpenCL C", ")");
  }

  /// A module has the SPIR-V first.
  const Image &choose(std::span<const Image *const> candidates) const override {
    auto found = std::ranges::find_if(
        candidates, [&](const Image *image) { return canRead(queue.device, *image); });
    return found == candidates.end() ? *candidates.front() : **found;
  }

  Result<std::unique_ptr<Program>> load(const Image &image) override {
    DCC_TRY(checkRequirements(queue.device, image));
    for (const auto &[kernel, entry] : image.entries)
      choosePoclMethod(queue.device, entry);
    return std::make_unique<OpenClProgram>(queue, DCC_TRY(build(image)), image);
  }

  bool isGpu() const override { return !queue.device.isCpu; }

  Result<std::unique_ptr<Buffer>> allocate(size_t bytes) override {
    return allocateBuffer(queue, bytes);
  }

  Result<std::unique_ptr<Stream>> createStream() override {
    return createThreadStream(std::bind_front(copyBytes, std::cref(queue)));
  }

private:
  Result<Owned<cl_program>> build(const Image &image) const {
    const char *bytes = image.bytes.c_str();
    size_t size = image.bytes.size();
    bool isSource = image.target == abi::kOpenClSourceTarget;
    cl_context context = queue.context.get();
    Owned<cl_program> program =
        DCC_TRY(isSource ? DCC_CL_CREATE(clCreateProgramWithSource, context, 1, &bytes, &size)
                         : DCC_CL_CREATE(clCreateProgramWithIL, context, bytes, size));
    Status built = DCC_CL(clBuildProgram, program.get(), 1, &queue.device.id,
                          chooseBuildOptions(queue.device, isSource).c_str(), nullptr, nullptr);
    if (built.ok())
      return program;
    std::string log = DCC_TRY(
        DCC_CL_TEXT(clGetProgramBuildInfo, program.get(), queue.device.id, CL_PROGRAM_BUILD_LOG));
    log.erase(log.find_last_not_of(" \n") + 1);
    return Error{ErrorCode::Unsupported,
                 concat(queue.device.name, " cannot build kernel '", join(image.kernels, "', '"),
                        "': ", built.error().cause, log.empty() ? "" : "\n", log)};
  }

  Queue queue;
};

Result<std::unique_ptr<Device>> open(cl_device_id id) {
  Queue queue{DCC_TRY(DeviceInfo::of(id)), nullptr, nullptr};
  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(queue.device.platform), 0};
  queue.context = DCC_TRY(DCC_CL_CREATE(clCreateContext, properties, 1, &id, nullptr, nullptr));
  queue.commands = DCC_TRY(DCC_CL_CREATE(clCreateCommandQueue, queue.context.get(), id, 0));
  return std::make_unique<OpenClDevice>(std::move(queue));
}

} // namespace
} // namespace dcc::runtime::opencl

namespace dcc::runtime {

Result<int> countOpenClDevices() { return static_cast<int>(DCC_TRY(opencl::listDevices()).size()); }

Result<std::unique_ptr<Device>> openOpenClDevice(const DeviceOptions &options) {
  return opencl::open(DCC_TRY(opencl::listDevices())[options.index]);
}

} // namespace dcc::runtime
