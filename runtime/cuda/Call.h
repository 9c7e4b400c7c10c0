// What one launch passes to the driver.
#pragma once

#include "runtime/abi/cuda_abi.h"
#include "runtime/cuda/Grid.h"
#include "runtime/cuda/Versions.h"

namespace dcc::runtime::cuda {

/// The code's context must be current for `create` and `enqueue`.
class Call {
public:
  /// `overlaps` is as for `planLaunch`.
  static Result<Call> create(Code &code, const Kernel &kernel, const Geometry &geometry,
                             bool overlaps);

  bool takesAddress(const Parameter &parameter) const {
    return parameter.isSpan || (plan.passesAggregatesByAddress && !parameter.type.isScalar());
  }

  /// `addressOf(index)` is asked of each parameter that `takesAddress`. The other values stay where
  /// they are, and the call may not move from here on.
  void bind(const Kernel &kernel, std::span<const Argument> arguments, const auto &addressOf) {
    places.resize(arguments.size());
    parameters.clear();
    CUdeviceptr addressBits = 0;
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!takesAddress(kernel.parameters[i])) {
        parameters.push_back(arguments[i].data);
        continue;
      }
      places[i] = {addressOf(i), static_cast<int32_t>(arguments[i].count)};
      parameters.push_back(&places[i].address);
      if (!kernel.parameters[i].isSpan)
        continue;
      parameters.push_back(&places[i].length);
      addressBits |= places[i].address;
    }
    parameters.push_back(&description);
    choose(arguments, addressBits % abi::kCudaVersionAlignment == 0);
  }

  /// The driver copies the parameters.
  Status enqueue(CUstream stream);

  /// For the entry that serves every launch.
  Plan plan = {};
  /// A cooperative launch has yet to be given its barriers.
  abi::CudaLaunch description = {};

private:
  struct Place {
    CUdeviceptr address;
    int32_t length;
  };

  void choose(std::span<const Argument> arguments, bool isAligned);

  /// Best first, and the general entry last.
  std::vector<std::pair<Version, std::vector<Slice>>> choices;
  size_t chosen = 0;
  /// For each parameter of the kernel.
  std::vector<Place> places;
  /// For each parameter of the entry, where its value is.
  std::vector<void *> parameters;
};

} // namespace dcc::runtime::cuda
