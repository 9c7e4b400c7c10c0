#include "runtime/cuda/CudaStream.h"

#include "runtime/cuda/Call.h"

#include <bit>

namespace dcc::runtime::cuda {
namespace {

/// Keeps the call of its last launch, which the next is likely to repeat.
class CudaRoutine final : public Routine {
public:
  CudaRoutine(Program &program, Code &code, const Kernel &kernel)
      : Routine(program, kernel), code(code) {}

  /// Returns false, and does nothing, for a kernel whose values need memory on the device.
  Result<bool> enqueue(CUstream stream, CUdeviceptr gridBarrier, const Geometry &geometry,
                       std::span<const Argument> arguments) {
    Key wanted = {geometry, overlapsWritableSpan(kernel, arguments)};
    std::lock_guard lock(mutex);
    if (key != wanted) {
      call = DCC_TRY(Call::create(code, kernel, geometry, wanted.second));
      key = wanted;
    }
    if (call.plan.passesAggregatesByAddress)
      return false;
    call.bind(kernel, arguments,
              [&](size_t index) { return std::bit_cast<CUdeviceptr>(arguments[index].data); });
    call.description.gridBarrier = std::bit_cast<uint64_t *>(gridBarrier);
    DCC_TRY(call.enqueue(stream));
    return true;
  }

private:
  /// With whether spans overlap.
  using Key = std::pair<Geometry, bool>;

  Code &code;
  std::mutex mutex;
  std::optional<Key> key;
  Call call;
};

class CudaEvent final : public Event {
public:
  CudaEvent(SharedContext context, Owned<CUevent> event)
      : context(std::move(context)), event(std::move(event)) {}

  CUevent handle() const { return event.get(); }

  Status wait() const override {
    Context::Scope scope = DCC_TRY(context->enter());
    return api().cuEventSynchronize(handle());
  }

  Result<bool> isReached() const override {
    Context::Scope scope = DCC_TRY(context->enter());
    CUresult result = api().cuEventQuery.unchecked(handle());
    if (result != CUDA_ERROR_NOT_READY)
      DCC_TRY(check(result, api().cuEventQuery.name));
    return result == CUDA_SUCCESS;
  }

  Result<double> millisecondsSince(const Event &start) const override {
    Context::Scope scope = DCC_TRY(context->enter());
    float milliseconds = 0;
    DCC_TRY(api().cuEventElapsedTime(&milliseconds, static_cast<const CudaEvent &>(start).handle(),
                                     handle()));
    return milliseconds;
  }

private:
  SharedContext context;
  Owned<CUevent> event;
};

class CudaStream final : public Stream {
public:
  CudaStream(SharedContext context, CUstream stream, std::optional<Owned<CUstream>> owner)
      : context(std::move(context)), owner(std::move(owner)), stream(stream) {}

  ~CudaStream() override { drain(); }

  Status launch(const std::shared_ptr<Routine> &routine, const Geometry &geometry,
                std::span<const Argument> arguments) override {
    Context::Scope scope = DCC_TRY(context->enter());
    CUdeviceptr word = routine->kernel.widestBarrier >= Scope::Grid ? DCC_TRY(getGridBarrier()) : 0;
    if (DCC_TRY(static_cast<CudaRoutine &>(*routine).enqueue(stream, word, geometry, arguments)))
      return {};
    DCC_TRY(synchronize());
    return routine->run(geometry, arguments);
  }

  Status copy(const Argument &to, const Argument &from) override {
    Context::Scope scope = DCC_TRY(context->enter());
    auto target = std::bit_cast<CUdeviceptr>(to.data);
    auto source = std::bit_cast<CUdeviceptr>(from.data);
    if (to.placement == from.placement)
      return api().cuMemcpyDtoDAsync(target, source, to.count, stream);
    DCC_TRY(to.placement == Placement::OnDevice
                ? api().cuMemcpyHtoDAsync(target, from.data, to.count, stream)
                : api().cuMemcpyDtoHAsync(to.data, source, to.count, stream));
    return api().cuStreamSynchronize(stream);
  }

  Result<std::shared_ptr<const Event>> record() override {
    Context::Scope scope = DCC_TRY(context->enter());
    auto event =
        std::make_shared<CudaEvent>(context, DCC_TRY(createEvent(context, CU_EVENT_DEFAULT)));
    DCC_TRY(api().cuEventRecord(event->handle(), stream));
    return event;
  }

  /// A GPU cannot wait for another backend, so the caller does.
  Status waitFor(const std::shared_ptr<const Event> &event) override {
    const auto *native = dynamic_cast<const CudaEvent *>(event.get());
    if (!native)
      return event->wait();
    Context::Scope scope = DCC_TRY(context->enter());
    return api().cuStreamWaitEvent(stream, native->handle(), 0);
  }

  Status synchronize() override {
    Context::Scope scope = DCC_TRY(context->enter());
    return api().cuStreamSynchronize(stream);
  }

  /// The driver repeats a fault at every later call.
  void drain() final { std::ignore = CudaStream::synchronize(); }

private:
  /// One word serves all of a stream's launches: they run in turn, and each leaves it zero.
  Result<CUdeviceptr> getGridBarrier() {
    static constexpr uint64_t kZero = 0;
    std::lock_guard lock(mutex);
    if (!gridBarrier) {
      Owned<CUdeviceptr> word = DCC_TRY(allocate(context, sizeof kZero));
      DCC_TRY(api().cuMemcpyHtoDAsync(word.get(), &kZero, sizeof kZero, stream));
      gridBarrier.emplace(std::move(word));
    }
    return gridBarrier->get();
  }

  SharedContext context;
  std::optional<Owned<CUstream>> owner;
  CUstream stream;
  std::mutex mutex;
  std::optional<Owned<CUdeviceptr>> gridBarrier;
};

} // namespace

Result<std::unique_ptr<Stream>> createCudaStream(const SharedContext &context,
                                                 std::optional<CUstream> borrowed) {
  if (borrowed)
    return std::make_unique<CudaStream>(context, *borrowed, std::nullopt);
  Context::Scope scope = DCC_TRY(context->enter());
  Owned<CUstream> own = DCC_TRY(createStream(context));
  CUstream handle = own.get();
  return std::make_unique<CudaStream>(context, handle, std::move(own));
}

std::unique_ptr<Routine> createCudaRoutine(Program &program, Code &code, const Kernel &kernel) {
  return std::make_unique<CudaRoutine>(program, code, kernel);
}

} // namespace dcc::runtime::cuda
