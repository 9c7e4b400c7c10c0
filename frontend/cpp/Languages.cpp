#include "frontend/cpp/Languages.h"

namespace dcc {
namespace {

// clang-format off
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

std::string builtIn(llvm::StringRef name) { return (kIncludeDirectory + "/" + name).str(); }

std::vector<std::string> getOpenClFlags() {
  return {"--target=spir64", "-std=cl1.2", "-Xclang",
          "-cl-ext=-all,+cl_khr_fp64,+cl_khr_fp16,+cl_khr_byte_addressable_store,"
          "+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,"
          "+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics,"
          "+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,"
          "+cl_clang_storage_class_specifiers,+__cl_clang_variadic_functions,"
          "+__cl_clang_bitfields",
          "-nostdlibinc", "-D__OPENCL_VERSION__=120", "-U__IMAGE_SUPPORT__",
          // The compilers of OpenCL's vendors only warn of these.
          "-Wno-error=incompatible-pointer-types", "-Wno-error=implicit-int", "-include",
          builtIn("languages/opencl.h")};
}

std::vector<std::string> getCudaFlags() {
  return {"-std=c++20", "-isystem", builtIn("toolkit"),
          // Most CUDA C is older than C++20, and nvcc lets these pass.
          "-Wno-register", "-Wno-c++11-narrowing", "-Wno-deprecated", "-Wno-deprecated-volatile",
          "-Wno-reserved-user-defined-literal", "-Wno-writable-strings", "-include",
          builtIn("languages/cuda.h")};
}

} // namespace

void addLanguageHeaders(llvm::vfs::InMemoryFileSystem &files) {
  for (auto [name, text] : kHeaders)
    files.addFile(builtIn(name), 0, llvm::MemoryBuffer::getMemBuffer(text));
}

std::vector<std::string> getDriverArguments(const FrontendOptions &options,
                                            const std::string &path) {
  bool isOpenCl = options.language == ClangLanguage::OpenCl;
  bool isCuda = options.language == ClangLanguage::Cuda;
  std::vector<std::string> arguments = isOpenCl ? getOpenClFlags()
                                       : isCuda ? getCudaFlags()
                                                : std::vector<std::string>{"-std=c++20"};
  arguments.insert(arguments.end(), {"-fno-math-errno", "-D__DCC__=1", "-ferror-limit=50",
                                     "-isystem", kIncludeDirectory.str()});
  llvm::append_range(arguments, options.clangArguments);
  bool isHeader = path.ends_with(".h") || path.ends_with(".hpp") || path.ends_with(".cuh");
  arguments.insert(arguments.end(), {"-x",
                                     isOpenCl   ? "cl"
                                     : isHeader ? "c++-header"
                                                : "c++",
                                     "--", path});
  return arguments;
}

} // namespace dcc
