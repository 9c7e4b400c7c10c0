#include "frontend/cpp/Headers.h"
#include "frontend/cpp/cuda/Toolkit.h"

namespace dcc {
namespace {

// clang-format off
constexpr char kKernelHeader[] = {
#embed <frontend/include/dotcompute/kernel.h> suffix(, 0)
};
constexpr char kMathHeader[] = {
#embed <frontend/include/dotcompute/math.h> suffix(, 0)
};
constexpr char kScalarHeader[] = {
#embed <frontend/include/dotcompute/scalar.h> suffix(, 0)
};
constexpr char kQueueHeader[] = {
#embed <frontend/include/dotcompute/queue.h> suffix(, 0)
};
constexpr char kSpanHeader[] = {
#embed <frontend/include/dotcompute/span.h> suffix(, 0)
};
constexpr char kVecHeader[] = {
#embed <frontend/include/dotcompute/vec.h> suffix(, 0)
};
constexpr char kCuda[] = {
#embed <frontend/include/languages/cuda.h> suffix(, 0)
};
constexpr char kCudaDevice[] = {
#embed <frontend/include/languages/cuda_device.h> suffix(, 0)
};
constexpr char kCudaHost[] = {
#embed <frontend/include/languages/cuda_host.h> suffix(, 0)
};
constexpr char kCudaMath[] = {
#embed <frontend/include/languages/cuda_math.h> suffix(, 0)
};
constexpr char kCudaFp16[] = {
#embed <frontend/include/languages/cuda_fp16.h> suffix(, 0)
};
constexpr char kCooperativeGroups[] = {
#embed <frontend/include/languages/cooperative_groups.h> suffix(, 0)
};
constexpr char kMathConstants[] = {
#embed <frontend/include/languages/math_constants.h> suffix(, 0)
};
constexpr char kLibrary[] = {
#embed <frontend/include/languages/library.h> suffix(, 0)
};
constexpr char kOpencl[] = {
#embed <frontend/include/languages/opencl.h> suffix(, 0)
};
// clang-format on

constexpr std::pair<const char *, const char *> kHeaders[] = {
    {"dotcompute/kernel.h", kKernelHeader},
    {"dotcompute/math.h", kMathHeader},
    {"dotcompute/queue.h", kQueueHeader},
    {"dotcompute/scalar.h", kScalarHeader},
    {"dotcompute/span.h", kSpanHeader},
    {"dotcompute/vec.h", kVecHeader},
    {"languages/cuda.h", kCuda},
    {"languages/cuda_device.h", kCudaDevice},
    {"languages/cuda_host.h", kCudaHost},
    {"languages/cuda_math.h", kCudaMath},
    {"languages/library.h", kLibrary},
    {"languages/opencl.h", kOpencl},
    {"toolkit/cooperative_groups.h", kCooperativeGroups},
    {"toolkit/cooperative_groups/reduce.h", "#include <cooperative_groups.h>\n"},
    {"toolkit/cooperative_groups/scan.h", "#include <cooperative_groups.h>\n"},
    {"toolkit/cuda_fp16.h", kCudaFp16},
    {"toolkit/math_constants.h", kMathConstants},
};

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> createFileSystem(const FrontendOptions &options) {
  auto builtIn = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      options.language == ClangLanguage::Cuda ? hideToolkit(options.files) : options.files);
  files->pushOverlay(builtIn);
  for (auto [name, text] : kHeaders)
    builtIn->addFile(kIncludeDirectory + "/" + name, 0, llvm::MemoryBuffer::getMemBuffer(text));
  return files;
}

} // namespace dcc
