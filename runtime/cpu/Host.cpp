#include "runtime/cpu/Host.h"

#include <algorithm>
#include <sched.h>
#include <thread>
#include <unistd.h>

namespace dcc::runtime {

int hostCpuCount() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
    return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

int64_t hostMemoryBytes() { return int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE); }

Status checkRequirements(const Image &image, std::span<const std::string> available) {
  if (!image.target.starts_with(concat(hostArchitecture(), "-")) ||
      image.target.find("-linux") == std::string::npos)
    return Error{ErrorCode::Unsupported,
                 concat("the module is for '", image.target, "', but this is ",
                        hostArchitecture() == "x86_64" ? "x86-64" : "AArch64", " Linux"),
                 "compile it again on this machine"};
  std::vector<std::string> missing;
  for (const std::string &name : image.features) {
    if (!isKnownFeature(name))
      return Error{
          ErrorCode::Unsupported,
          concat("the module needs the CPU feature '", name, "', which this runtime does not know"),
          "use a newer dcc, or compile the source again with this one"};
    if (std::ranges::count(available, name) == 0)
      missing.push_back(name);
  }
  if (!missing.empty())
    return Error{ErrorCode::Unsupported,
                 "the module needs instructions that this CPU lacks: " + join(missing, ", "),
                 "compile it again on this machine, or for an older CPU, as with --cpu=x86-64-v2"};
  return {};
}

} // namespace dcc::runtime
