#include "runtime/cuda/CudaLaunch.h"

#include "runtime/cuda/Call.h"
#include "runtime/cuda/Memory.h"
#include "runtime/cuda/Seat.h"

#include <bit>
#include <cstdio>

namespace dcc::runtime::cuda {
namespace {

/// Launches in a row hide the delay before the first, which matters unless each takes long.
constexpr int kTimedLaunches = 10;
constexpr double kLongMilliseconds = 100;

class CudaLaunch final : public Launch {
public:
  CudaLaunch(const SharedContext &context, const Kernel &kernel, Call call, Owned<CUstream> own)
      : context(context), kernelName(kernel.name), prints(kernel.prints), call(std::move(call)),
        stream(std::move(own)), memory(context, stream.get()) {}

  Status bind(const Kernel &kernel, const Geometry &geometry, std::span<const Argument> arguments) {
    if (geometry.member)
      seat = DCC_TRY(takeSeat(context->gpu, *geometry.member));
    if (geometry.isResident)
      ended.emplace(DCC_TRY(createEvent(context, CU_EVENT_BLOCKING_SYNC)));
    std::vector<CUdeviceptr> addresses =
        DCC_TRY(geometry.member ? memory.mapSpans(kernel, arguments)
                                : memory.uploadSpans(kernel, arguments));
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Parameter &parameter = kernel.parameters[i];
      if (call.takesAddress(parameter) && !parameter.isSpan)
        addresses[i] =
            DCC_TRY(memory.upload(bytesOf(parameter, arguments[i]), parameter.type.alignment));
    }
    call.bind(kernel, arguments, [&](size_t index) { return addresses[index]; });
    return call.plan.isCooperative ? bindBarriers(geometry) : Status();
  }

  Status run() override {
    Context::Scope scope = DCC_TRY(context->enter());
    return finish(ended ? enqueueAndSleep(ended->get()) : enqueue());
  }

  Result<double> time() override {
    Context::Scope scope = DCC_TRY(context->enter());
    Owned<CUevent> start = DCC_TRY(createEvent(context, CU_EVENT_DEFAULT));
    Owned<CUevent> stop = DCC_TRY(createEvent(context, CU_EVENT_DEFAULT));
    DCC_TRY(finish(enqueueBetween(start.get(), stop.get())));
    float milliseconds = 0;
    DCC_TRY(api().cuEventElapsedTime(&milliseconds, start.get(), stop.get()));
    double each = static_cast<double>(milliseconds) / timedLaunches;
    timedLaunches = each < kLongMilliseconds ? kTimedLaunches : 1;
    return each;
  }

  Status copyBack() override {
    Context::Scope scope = DCC_TRY(context->enter());
    return finish(memory.download());
  }

  Status copy(std::span<char> bytes, Toward side) override {
    Context::Scope scope = DCC_TRY(context->enter());
    return finish(memory.copy(bytes, side));
  }

  /// Waits for the stream, even if queueing failed part of the way.
  Status finish(const Status &queued) {
    Status waited = api().cuStreamSynchronize(stream.get());
    // The driver has now passed what the kernel printed to the C library.
    if (prints)
      std::fflush(stdout);
    const Status &status = waited.ok() ? queued : waited;
    if (status.ok() || status.error().code != ErrorCode::KernelFault)
      return status;
    return kernelFault(kernelName, status.error().cause, status.error().remedy);
  }

private:
  Status bindBarriers(const Geometry &geometry) {
    abi::CudaLaunch &description = call.description;
    static constexpr char kZeroWord[sizeof(uint64_t)] = {};
    description.gridBarrier =
        std::bit_cast<uint64_t *>(DCC_TRY(memory.upload(kZeroWord, alignof(uint64_t))));
    if (!geometry.member)
      return {};
    description.system = geometry.member->barrier();
    std::span words(reinterpret_cast<char *>(description.system.words),
                    description.system.members * sizeof(uint64_t));
    description.system.words = std::bit_cast<uint64_t *>(DCC_TRY(memory.map(words)));
    return {};
  }

  Status enqueue() { return call.enqueue(stream.get()); }

  /// Waiting for a stream would keep a CPU busy.
  Status enqueueAndSleep(CUevent event) {
    DCC_TRY(enqueue());
    DCC_TRY(api().cuEventRecord(event, stream.get()));
    return api().cuEventSynchronize(event);
  }

  Status enqueueBetween(CUevent start, CUevent stop) {
    DCC_TRY(api().cuEventRecord(start, stream.get()));
    for (int i = 0; i < timedLaunches; ++i)
      DCC_TRY(enqueue());
    return api().cuEventRecord(stop, stream.get());
  }

  SharedContext context;
  std::string kernelName;
  bool prints;
  Call call;
  Seat seat;
  Owned<CUstream> stream;
  Memory memory;
  /// For a resident kernel.
  std::optional<Owned<CUevent>> ended;
  int timedLaunches = 1;
};

} // namespace

Result<std::unique_ptr<Launch>> createCudaLaunch(Code &code, const Kernel &kernel,
                                                 const Geometry &geometry,
                                                 std::span<const Argument> arguments) {
  Context::Scope scope = DCC_TRY(code.context->enter());
  Call call =
      DCC_TRY(Call::create(code, kernel, geometry, overlapsWritableSpan(kernel, arguments)));
  auto launch = std::make_unique<CudaLaunch>(code.context, kernel, std::move(call),
                                             DCC_TRY(createStream(code.context)));
  DCC_TRY(launch->finish(launch->bind(kernel, geometry, arguments)));
  return launch;
}

} // namespace dcc::runtime::cuda
