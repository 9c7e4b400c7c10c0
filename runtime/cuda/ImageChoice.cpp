#include "runtime/cuda/ImageChoice.h"

#include "runtime/abi/cuda_abi.h"

#include <algorithm>
#include <charconv>

namespace dcc::runtime::cuda {

static constexpr std::string_view kArchitecturePrefix = "sm_";

bool isPtx(const Image &image) {
  return std::ranges::count(image.features, abi::kCudaPtxFeature) > 0;
}

/// 90, if `feature` is sm_90 or a variant of it, and a GPU of architecture `gpu` runs that code.
static std::optional<int> fittingArchitecture(std::string_view feature, bool isText, int gpu) {
  if (!feature.starts_with(kArchitecturePrefix))
    return std::nullopt;
  int number = 0;
  auto [end, failure] =
      std::from_chars(feature.begin() + kArchitecturePrefix.size(), feature.end(), number);
  if (failure != std::errc() || number > gpu)
    return std::nullopt;
  // Machine code runs within its major version, and so does the PTX of a family, such as sm_100f.
  // The code of sm_90a and its like runs on that one architecture.
  std::string_view variant(end, feature.end());
  bool sameMajor = number / 10 == gpu / 10;
  bool fits = variant.empty() ? isText || sameMajor
                              : (variant == "f" && sameMajor) || (variant == "a" && number == gpu);
  return fits ? std::optional(number) : std::nullopt;
}

/// Greater for a better image, and nothing for one that does not run.
static std::optional<std::pair<bool, int>> rank(const Image &image, const Gpu &gpu) {
  if (image.target != abi::kCudaTarget)
    return std::nullopt;
  std::optional<int> architecture;
  for (const std::string &feature : image.features) {
    if (feature == abi::kCudaPtxFeature)
      continue;
    architecture = fittingArchitecture(feature, isPtx(image), gpu.architecture);
    if (!architecture)
      break;
  }
  return architecture ? std::optional(std::pair(!isPtx(image), *architecture)) : std::nullopt;
}

const Image &chooseImage(std::span<const Image *const> candidates, const Gpu &gpu) {
  return *std::ranges::max(candidates, {}, [&](const Image *image) { return rank(*image, gpu); });
}

Status checkImage(const Image &image, const Gpu &gpu) {
  if (rank(image, gpu))
    return {};
  return Error{ErrorCode::Unsupported,
               concat(gpu.name, " is sm_", gpu.architecture,
                      ", and cannot run the module's code, which is for ", image.target, " (",
                      join(image.features, " "), ")"),
               concat("compile it with no --arch, or with --arch=sm_", gpu.architecture)};
}

} // namespace dcc::runtime::cuda
