#include "frontend/cpp/Languages.h"
#include "frontend/cpp/Headers.h"

namespace dcc {
namespace {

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
