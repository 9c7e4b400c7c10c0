// The state of the stand-in libcuda, and what all its entry points share. docs/testing.md lists the
// variables that set it up.
#pragma once

#include "runtime/cuda/Declarations.h"
#include "runtime/support/Concat.h"
#include "test/cuda/interpreter/Interpreter.h"

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <thread>

namespace dcc::runtime::cuda {

#define DCC_EXPORT(name, suffix, ...)                                                              \
  extern "C" __attribute__((visibility("default"))) CUresult name##suffix(__VA_ARGS__);
DCC_CUDA_ENTRY_POINTS(DCC_EXPORT)
#undef DCC_EXPORT

inline constexpr int kMaxBlockThreads = 1024;
inline constexpr int kRegistersPerBlock = 65536;
inline constexpr int kSharedBytesWithoutOptIn = 48 << 10;
inline constexpr size_t kMemoryBytes = size_t{1} << 30;
inline constexpr ptx::Dim3 kMaxBlock = {1024, 1024, 64};
inline constexpr ptx::Dim3 kMaxGrid = {INT32_MAX, 65535, 65535};

/// A GPU and its primary context.
struct ContextState {
  int sharedBytesPerBlock() const;

  int architecture = 0;
  int retains = 0;
  /// After a kernel's fault, nearly every call returns it.
  CUresult fault = CUDA_SUCCESS;
  size_t printBufferBytes = size_t{1} << 20;
  bool hasLaunched = false;
  /// By address.
  std::map<CUdeviceptr, size_t> allocations = {};
  std::set<CUcontext> peers = {};
  /// Made when first used.
  std::shared_ptr<StreamState> defaultStream = {};
};

struct FunctionState {
  const ptx::Module *code;
  const ptx::Entry *entry;
  int registers;
  int maxBlockThreads;
  int maxDynamicSharedBytes;
};

struct ModuleState {
  CUcontext context;
  /// Null for a cubin.
  std::unique_ptr<ptx::Module> code;
  int registers;
  std::map<std::string, FunctionState> functions = {};
};

struct StreamState {
  void add(std::function<CUresult()> work) {
    pending.push_back(std::move(work));
    owner = std::this_thread::get_id();
  }

  CUcontext context;
  /// Nothing runs until the stream is synchronised, so a caller that forgets to gets no result.
  std::vector<std::function<CUresult()>> pending = {};
  /// The last thread to queue any.
  std::thread::id owner = {};
};

struct EventState {
  using Time = std::optional<std::chrono::steady_clock::time_point>;

  CUcontext context;
  /// Of the latest record, which may outlive the event.
  std::shared_ptr<Time> time = {};
  CUstream stream = nullptr;
};

struct Registration {
  bool isMappedIn(const ContextState &other) const {
    return (flags & CU_MEMHOSTREGISTER_DEVICEMAP) != 0 &&
           (context == &other || (flags & CU_MEMHOSTREGISTER_PORTABLE) != 0);
  }

  CUcontext context;
  size_t bytes;
  unsigned flags;
};

struct Machine {
  Machine();
  /// Ends the process with a failure, if the API was misused or anything is still held.
  ~Machine();

  std::mutex mutex;
  bool isInitialised = false;
  bool wasMisused = false;
  std::vector<ContextState> gpus;
  std::list<ModuleState> modules;
  std::list<StreamState> streams;
  std::list<EventState> events;
  /// By address.
  std::map<char *, Registration> registrations;
  /// A number for each stream's work that is running, in the order that they began.
  std::set<uint64_t> running;
  uint64_t tickets = 0;
  std::condition_variable workEnded;
};

Machine &machine();

/// The variable DCC_STAND_IN_`name`.
int setting(const std::string &name, int otherwise);
inline int driverVersion() { return setting("DRIVER", 13000); }
inline int multiprocessors() { return setting("MULTIPROCESSORS", 132); }
inline bool launchesCooperatively() { return setting("COOPERATIVE", 1) != 0; }

/// Of the calling thread.
std::vector<CUcontext> &contextStack();
inline ContextState &current() { return *contextStack().back(); }

/// Thrown to end a call with an error.
struct Refusal {
  CUresult result;
  /// Empty unless the caller broke a rule of the API.
  std::string misuse = {};
};

inline void require(bool holds, const char *rule, CUresult result = CUDA_ERROR_INVALID_VALUE) {
  if (!holds)
    throw Refusal{result, rule};
}

/// What must hold before a call.
enum class Needs {
  Nothing,
  Initialisation,
  /// One that is current, and has had no fault.
  Context,
  /// The call does its work after a fault too, so that a leak still shows.
  ContextToRelease,
};

/// Logs a call, injects any error, checks what it needs, and runs `body` under the machine's mutex.
CUresult call(std::string_view name, Needs needs, const std::string &details,
              const std::function<void()> &body);

/// The position of a handle that is live, and of the current context.
template <typename State>
auto locate(std::list<State> &live, const State *handle) {
  auto found = live.begin();
  while (found != live.end() && &*found != handle)
    ++found;
  require(found != live.end(), "the handle must be live", CUDA_ERROR_INVALID_HANDLE);
  require(found->context == &current(), "the handle must be of the current context",
          CUDA_ERROR_INVALID_HANDLE);
  return found;
}

FunctionState &locate(CUfunction function);
/// Null, `CU_STREAM_LEGACY` and `CU_STREAM_PER_THREAD` are all the context's default stream.
StreamState &locate(CUstream stream);

int residentBlocksPerMultiprocessor(const FunctionState &function, int threads,
                                    size_t dynamicSharedBytes);

/// Marks the GPUs as running a stream's work while it lives.
class Busy {
public:
  Busy();
  ~Busy();

private:
  uint64_t ticket;
};

/// Waits for the work that is running now, as the driver may when it frees memory or loads code.
void awaitRunningWork();

/// Checks that this thread has queued no work that could use what is being released.
void requireIdleStreams();

} // namespace dcc::runtime::cuda
