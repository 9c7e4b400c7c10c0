#include "frontend/cpp/cuda/Toolkit.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace dcc {

bool isToolkitHeader(StringRef name) {
  constexpr StringLiteral kPrefixes =
      "builtin_types channel_descriptor common_functions cooperative_groups crt/ cub/ cuComplex "
      "cublas cuda cudnn cufft cupti curand cusolver cusparse device_ driver_ host_config "
      "host_defines library_types math_constants math_functions mma.h nccl npp nv sm_ surface_ "
      "texture_ thrust/ vector_functions vector_types";
  return any_of(split(kPrefixes, ' '), [&](StringRef prefix) { return name.starts_with(prefix); });
}

namespace {

class Filter final : public vfs::ProxyFileSystem {
public:
  using ProxyFileSystem::ProxyFileSystem;

  ErrorOr<vfs::Status> status(const Twine &path) override {
    if (isHidden(path.str()))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override {
    if (isHidden(path.str()))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(path);
  }

private:
  /// The toolkit may share its folder with other headers, as in /usr/include.
  bool isHidden(StringRef path) {
    for (size_t slash = path.find('/'); slash != StringRef::npos; slash = path.find('/', slash + 1))
      if (StringRef name = path.substr(slash + 1);
          isToolkitHeader(name) && !name.ends_with(".cu") &&
          getUnderlyingFS().exists(path.take_front(slash) + "/cuda_runtime_api.h"))
        return true;
    return false;
  }
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> hideToolkit(IntrusiveRefCntPtr<vfs::FileSystem> files) {
  return makeIntrusiveRefCnt<Filter>(std::move(files));
}

} // namespace dcc
