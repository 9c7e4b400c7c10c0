// A GPU's primary context, which dcc shares with any other user of CUDA in the process.
#pragma once

#include "runtime/cuda/Gpu.h"

#include <memory>

namespace dcc::runtime::cuda {

class Context {
public:
  /// Makes a context current on this thread while it lives, and then restores the one before.
  class Scope {
  public:
    Scope(Scope &&other) noexcept : isPushed(std::exchange(other.isPushed, false)) {}
    ~Scope();

  private:
    friend Context;
    Scope() = default;
    bool isPushed = true;
  };

  static Result<std::shared_ptr<const Context>> retain(const Gpu &gpu);
  Context(Gpu gpu, CUcontext handle) : gpu(std::move(gpu)), handle(handle) {}
  Context(const Context &) = delete;
  ~Context();

  Result<Scope> enter() const;

  const Gpu gpu;
  ContextState *const handle;
};

using SharedContext = std::shared_ptr<const Context>;

/// Owns a module, allocation, stream or the like, and keeps its context alive.
template <typename Handle>
class Owned {
public:
  Owned(SharedContext context, Handle handle, EntryPoint<Handle> release)
      : context(std::move(context)), handle(handle), release(release) {}
  Owned(Owned &&) noexcept = default;

  /// Releasing fails only after a fault, which has been reported, and which ends the context and
  /// all that it holds.
  ~Owned() {
    if (!context)
      return;
    if (Result<Context::Scope> scope = context->enter(); scope.ok())
      release.unchecked(handle);
  }

  Handle get() const { return handle; }

private:
  SharedContext context;
  Handle handle;
  EntryPoint<Handle> release;
};

/// One that does not wait for the default stream. `context` must be current.
Result<Owned<CUstream>> createStream(const SharedContext &context);

/// `context` must be current for these too.
Result<Owned<CUevent>> createEvent(const SharedContext &context, unsigned flags);
Result<Owned<CUdeviceptr>> allocate(const SharedContext &context, size_t bytes);

} // namespace dcc::runtime::cuda
