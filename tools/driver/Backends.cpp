#include "tools/driver/Backends.h"

#include "tools/driver/Backend.h"

namespace dcc::driver {

// Defined in `backends/`.
extern const Backend kCpuBackend, kCudaBackend, kOpenClBackend, kVulkanBackend;
extern const EmitKind kMlirText, kLlvmText, kAssemblyText, kPtxText, kCubin, kSpirvBinary,
    kOpenClSpirv, kMslText, kHlslText, kOpenClText, kCudaText;

static constexpr const Backend *kBackends[] = {
    &kCpuBackend,
    &kCudaBackend,
    &kOpenClBackend,
    &kVulkanBackend,
};

static constexpr const EmitKind *kEmitKinds[] = {
    &kMlirText,    &kLlvmText, &kAssemblyText, &kPtxText,    &kCubin,    &kSpirvBinary,
    &kOpenClSpirv, &kMslText,  &kHlslText,     &kOpenClText, &kCudaText,
};

static std::vector<std::string> listNames(const auto &rows) {
  std::vector<std::string> names;
  for (const auto *row : rows)
    names.emplace_back(row->name);
  return names;
}

static const auto &findRow(const auto &rows, std::string_view name) {
  return **llvm::find_if(rows, [&](const auto *row) { return row->name == name; });
}

std::vector<std::string> listBackends() { return listNames(kBackends); }
std::vector<std::string> listEmitKinds() { return listNames(kEmitKinds); }

const Backend &getBackend(std::string_view name) { return findRow(kBackends, name); }
const EmitKind &getEmitKind(std::string_view name) { return findRow(kEmitKinds, name); }

} // namespace dcc::driver
