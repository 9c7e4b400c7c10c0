#include "runtime/api/Choice.h"

#include "runtime/Drivers.h"

#include <atomic>

namespace dcc::api {

using runtime::Device;
using runtime::Driver;

/// A bit for each of `allDrivers`, which lists the GPU backends from the best on.
static constinit std::atomic<unsigned> announced = 0;

static unsigned bitOf(const Driver &driver) {
  return 1U << (&driver - runtime::allDrivers().data());
}

void announceBackend(std::string_view backend) {
  for (const Driver &driver : runtime::allDrivers())
    if (driver.backend == backend)
      announced |= bitOf(driver);
}

static bool hasCodeFor(const Driver &driver) {
  return announced == 0 || (announced & bitOf(driver)) != 0;
}

/// `needsGpu` passes over a driver's imitation of one, which is slower than the CPU backend.
static Result<std::unique_ptr<Device>> openFirst(const Driver &driver, bool needsGpu) {
  if (!hasCodeFor(driver))
    return Error{ErrorCode::Unsupported, "the program has no kernels compiled for it"};
  Error why = {ErrorCode::Unsupported, "it has no GPU"};
  for (int index = 0, count = DCC_TRY(runtime::countDevices(driver)); index < count; ++index) {
    Result<std::unique_ptr<Device>> device = driver.open({.index = index});
    if (!device.ok())
      why = device.error();
    else if (!needsGpu || (*device)->isGpu())
      return device;
  }
  return why;
}

Result<Choice> openBestDevice(int workers) {
  const Driver &cpu = *DCC_TRY(runtime::findDriver("cpu"));
  std::vector<std::string> reasons;
  for (const Driver &driver : runtime::allDrivers()) {
    if (&driver == &cpu)
      continue;
    Result<std::unique_ptr<Device>> device = openFirst(driver, hasCodeFor(cpu));
    reasons.push_back(
        concat(driver.backend, ": ", device.ok() ? "the best present" : device.error().cause));
    if (device.ok())
      return Choice{device.take(), std::string(driver.backend), join(reasons, "\n")};
  }
  reasons.emplace_back("cpu: the fallback");
  return Choice{DCC_TRY(cpu.open({.workers = workers})), "cpu", join(reasons, "\n")};
}

Result<Choice> openNamedDevice(std::string_view backend, const runtime::DeviceOptions &options) {
  const Driver &driver = *DCC_TRY(runtime::findDriver(backend));
  return Choice{DCC_TRY(runtime::openDevice(driver, options)), std::string(backend),
                concat(backend, ": asked for")};
}

} // namespace dcc::api
