#include "runtime/cuda/Nccl.h"

#include "runtime/cuda/CudaDevice.h"
#include "runtime/support/Symbols.h"

#include <dlfcn.h>

namespace dcc::runtime::cuda {
namespace {

struct Library {
#define DCC_DECLARE(name, ...) int (*name)(__VA_ARGS__) = nullptr;
  DCC_NCCL_ENTRY_POINTS(DCC_DECLARE)
#undef DCC_DECLARE
  const char *(*ncclGetErrorString)(int) = nullptr;

  [[nodiscard]] Status check(int result, std::string_view call) const {
    if (result == 0)
      return {};
    return Error{ErrorCode::System, concat(call, " failed: ", ncclGetErrorString(result)),
                 "NCCL says more with NCCL_DEBUG=WARN"};
  }
};

Result<Library> openLibrary() {
  // It is never closed: NCCL keeps threads of its own.
  void *handle = dlopen("libnccl.so.2", RTLD_NOW | RTLD_LOCAL);
  Library library;

#define DCC_RESOLVE(name, ...) &&findSymbol(handle, #name, library.name)
  if (handle DCC_NCCL_ENTRY_POINTS(DCC_RESOLVE) DCC_RESOLVE(ncclGetErrorString))
    return library;
#undef DCC_RESOLVE
  return Error{ErrorCode::Unsupported, concat("the nccl strategy cannot load NCCL: ", dlerror()),
               "install NCCL 2.7 or later, or use dc::strategy::p2p or shared_memory"};
}

class Pipe final : public NcclPipe {
public:
  explicit Pipe(const Library &nccl) : nccl(nccl) {}

  ~Pipe() override {
    for (ncclComm_t rank : ranks)
      if (rank)
        nccl.ncclCommAbort(rank);
  }

  Status join(std::array<Device *, 2> devices) {
    std::array<int, 2> ordinals = {};
    for (size_t rank = 0; rank < devices.size(); ++rank) {
      contexts[rank] = DCC_TRY(contextOf(*devices[rank]));
      ordinals[rank] = gpuOf(*devices[rank]).index;
      Context::Scope scope = DCC_TRY(contexts[rank]->enter());
      streams.push_back(DCC_TRY(createStream(contexts[rank])));
    }
    // NCCL changes the current context, which the scope then restores.
    Context::Scope scope = DCC_TRY(contexts[0]->enter());
    return nccl.check(nccl.ncclCommInitAll(ranks.data(), ranks.size(), ordinals.data()),
                      "ncclCommInitAll");
  }

  Status move(const void *source, void *destination, size_t bytes) override {
    DCC_TRY(enqueue(source, destination, bytes));
    for (size_t rank = 0; rank < ranks.size(); ++rank) {
      Context::Scope scope = DCC_TRY(contexts[rank]->enter());
      DCC_TRY(api().cuStreamSynchronize(streams[rank].get()));
    }
    return {};
  }

private:
  /// One thread may drive two ranks only inside a group.
  Status enqueue(const void *source, void *destination, size_t bytes) const {
    Context::Scope scope = DCC_TRY(contexts[0]->enter());
    DCC_TRY(nccl.check(nccl.ncclGroupStart(), "ncclGroupStart"));
    int sent = nccl.ncclSend(source, bytes, kNcclUint8, 1, ranks[0], streams[0].get());
    int received = nccl.ncclRecv(destination, bytes, kNcclUint8, 0, ranks[1], streams[1].get());
    int ended = nccl.ncclGroupEnd();
    DCC_TRY(nccl.check(sent, "ncclSend"));
    DCC_TRY(nccl.check(received, "ncclRecv"));
    return nccl.check(ended, "ncclGroupEnd");
  }

  const Library &nccl;
  std::array<SharedContext, 2> contexts;
  std::vector<Owned<CUstream>> streams;
  std::array<ncclComm_t, 2> ranks = {};
};

} // namespace

Result<std::unique_ptr<NcclPipe>> NcclPipe::open(Device &from, Device &to) {
  static Result<Library> library = openLibrary();
  if (!library.ok())
    return library.error();
  auto pipe = std::make_unique<Pipe>(*library);
  DCC_TRY(pipe->join({&from, &to}));
  return pipe;
}

} // namespace dcc::runtime::cuda
