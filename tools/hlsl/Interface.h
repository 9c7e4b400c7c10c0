// Makes a shader's resources the parameters of a kernel, as `runtime/abi/vulkan_abi.h` has them.
#pragma once

#include "runtime/abi/vulkan_abi.h"
#include "runtime/module/Module.h"
#include "tools/hlsl/Glslang.h"

namespace dcc::hlsl {

struct Interface {
  runtime::Kernel kernel;
  abi::VulkanLayout layout;
  std::vector<std::string> features;
};

/// Rewrites the bindings and the layouts in `words` to match. With `onlyUsed`, a resource that the
/// entry never names is no parameter.
Result<Interface> adaptInterface(const Source &source, const std::string &entry, bool onlyUsed,
                                 Words &words);

/// `words` are legalised: until then, a buffer that a function takes seems to use its counter.
Status refuseCounters(const Source &source, const Words &words);

/// Of its `groupshared` variables, without padding. `words` are valid.
int64_t countSharedBytes(const Words &words);

} // namespace dcc::hlsl
