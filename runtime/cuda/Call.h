// What one launch passes to the driver.
#pragma once

#include "runtime/abi/cuda_abi.h"
#include "runtime/cuda/Grid.h"
#include "runtime/cuda/Plan.h"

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
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!takesAddress(kernel.parameters[i])) {
        parameters.push_back(arguments[i].data);
        continue;
      }
      places[i] = {addressOf(i), static_cast<int32_t>(arguments[i].count)};
      parameters.push_back(&places[i].address);
      if (kernel.parameters[i].isSpan)
        parameters.push_back(&places[i].length);
    }
    parameters.push_back(&description);
  }

  /// The driver copies the parameters.
  Status enqueue(CUstream stream);

  Plan plan = {};
  /// A cooperative launch has yet to be given its barriers.
  abi::CudaLaunch description = {};

private:
  struct Place {
    CUdeviceptr address;
    int32_t length;
  };

  std::vector<Slice> slices;
  /// For each parameter of the kernel.
  std::vector<Place> places;
  /// For each parameter of the entry, where its value is.
  std::vector<void *> parameters;
};

} // namespace dcc::runtime::cuda
