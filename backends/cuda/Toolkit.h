// The two parts of NVIDIA's toolkit that dcc uses: libdevice, and ptxas.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace dcc {

/// What ptxas says of one entry.
struct KernelUsage {
  std::string symbol;
  int64_t registers = 0;
  int64_t staticSharedBytes = 0;
  int64_t stackBytes = 0;
  int64_t spillStoreBytes = 0;
  int64_t spillLoadBytes = 0;
};

struct Cubin {
  std::string bytes;
  std::vector<KernelUsage> usage;
};

/// A toolkit is only looked for when one of its parts is needed.
class CudaToolkit {
public:
  /// If `root` is empty: `CUDA_HOME`, else `CUDA_PATH`, else the toolkit of the ptxas on `PATH`,
  /// else /usr/local/cuda.
  explicit CudaToolkit(std::string root) : root(std::move(root)) {}

  [[nodiscard]] llvm::Expected<std::string> findLibdevice() const;

  /// Each place where a part may be, whether or not it is there.
  [[nodiscard]] std::vector<std::string> listCandidates() const;

  /// `architecture` is as `sm_90`.
  [[nodiscard]] llvm::Expected<Cubin> assemble(llvm::StringRef ptx, llvm::StringRef architecture,
                                               unsigned optLevel, bool lineInfo,
                                               bool isRelocatable) const;

private:
  [[nodiscard]] llvm::Expected<std::string> find(llvm::StringRef part) const;

  std::string root;
};

} // namespace dcc
