// What this machine's CPU is, and what it can run.
#pragma once

#include "runtime/module/Module.h"
#include "runtime/support/Status.h"

#include <span>

namespace dcc::runtime {

std::string hostCpuName();

/// As a target triple starts.
std::string_view hostArchitecture();

/// The CPUs that this process may run on.
int hostCpuCount();

int64_t hostMemoryBytes();

/// Those of the features that an image may require which this CPU and its OS support.
std::vector<std::string> hostFeatures();
bool isKnownFeature(std::string_view name);

/// Refuses an image for another platform, or one that needs a feature outside `available`.
Status checkRequirements(const Image &image, std::span<const std::string> available);

} // namespace dcc::runtime
