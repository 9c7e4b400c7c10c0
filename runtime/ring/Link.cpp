#include "runtime/ring/Link.h"

#include "runtime/cuda/Nccl.h"
#include "runtime/cuda/Peers.h"

namespace dcc::runtime::ring {
namespace {

/// Moves messages from a queue on one GPU to a queue on another. The host sees only the counters.
class NcclLink final : public Link {
public:
  NcclLink(std::unique_ptr<cuda::NcclPipe> pipe, std::shared_ptr<Queue> from,
           std::shared_ptr<Queue> to, FaultHandler onFault)
      : pipe(std::move(pipe)), from(std::move(from)), to(std::move(to)) {
    room.expectSilentWriter();
    thread = std::thread([this, onFault = std::move(onFault)] {
      if (Status status = pump(); !status.ok())
        onFault(status.error());
    });
  }

  ~NcclLink() override {
    stops = true;
    room.wakeAll();
    thread.join();
  }

private:
  static char *onDevice(const Queue &queue, uint64_t position) {
    return queue.deviceSlots.get() + (queue.slotAt(position) - queue.slots.data());
  }

  Status pump() {
    while (true) {
      int64_t count = 0;
      room.waitUntil(getSpinTime(), [&] {
        count = std::min(from->size(), to->capacity - to->size());
        return count > 0 || stops;
      });
      if (stops)
        return {};
      uint64_t head = from->head(), tail = to->tail();
      size_t bytes =
          std::min(from->runsAt(head, count)[0].size(), to->runsAt(tail, count)[0].size());
      DCC_TRY(pipe->move(onDevice(*from, head), onDevice(*to, tail), bytes));
      to->tail() = tail + bytes / to->type.size;
      from->head() = head + bytes / to->type.size;
    }
  }

  std::unique_ptr<cuda::NcclPipe> pipe;
  std::shared_ptr<Queue> from, to;
  WaitingRoom room;
  std::atomic<bool> stops = false;
  std::thread thread;
};

bool isOnSameGpu(const Station &source, const Station &sink) {
  return source.isResident() && sink.isResident() && cuda::isSameGpu(*source.device, *sink.device);
}

Status requireTwoGpus(const Station &source, const Station &sink, std::string_view strategy) {
  if (source.isResident() && sink.isResident() && !isOnSameGpu(source, sink))
    return {};
  return Error{ErrorCode::Unsupported,
               concat("the ", strategy, " strategy of '", sink.traits.id,
                      "' joins two CUDA GPUs, but its source is on ",
                      isOnSameGpu(source, sink) ? "the same one" : source.backend,
                      isOnSameGpu(source, sink) ? "" : concat(" and it is on ", sink.backend)),
               "use dc::strategy::shared_memory or atomic_queue"};
}

Result<std::unique_ptr<Link>> linkByNccl(Station &source, Station &sink, FaultHandler onFault) {
  DCC_TRY(requireTwoGpus(source, sink, "nccl"));
  std::unique_ptr<cuda::NcclPipe> pipe =
      DCC_TRY(cuda::NcclPipe::open(*source.device, *sink.device));
  std::shared_ptr<char> sent = DCC_TRY(cuda::placeOnGpu(*source.device, source.outgoing->slots));
  sink.incoming->deviceSlots = DCC_TRY(cuda::placeOnGpu(*sink.device, sink.incoming->slots));
  source.outgoing->deviceSlots = std::move(sent);
  sink.incoming->producers.close();
  source.outgoing->consumers.close();
  return std::make_unique<NcclLink>(std::move(pipe), source.outgoing, sink.incoming,
                                    std::move(onFault));
}

} // namespace

Result<std::unique_ptr<Link>> linkStations(Station &source, Station &sink, FaultHandler onFault) {
  Queue &queue = *sink.incoming;
  if (!hasSameLayout(source.outgoing->type, queue.type))
    return Error{ErrorCode::BadInput,
                 concat("'", source.traits.id, "' sends ", source.outgoing->type.str(), ", but '",
                        sink.traits.id, "' takes ", queue.type.str())};
  RingStrategy strategy = sink.traits.strategy;
  if (strategy == RingStrategy::Nccl)
    return linkByNccl(source, sink, std::move(onFault));
  if (strategy == RingStrategy::PeerToPeer) {
    DCC_TRY(requireTwoGpus(source, sink, "p2p"));
    DCC_TRY(cuda::enablePeerAccess(*source.device, *sink.device));
  }
  if (strategy == RingStrategy::PeerToPeer ||
      (strategy == RingStrategy::AtomicQueue && isOnSameGpu(source, sink))) {
    queue.deviceSlots = DCC_TRY(cuda::placeOnGpu(*sink.device, queue.slots));
    queue.producers.close();
  }
  queue.producerRoom = source.kernelRoom;
  source.outgoing = sink.incoming;
  if (source.isResident() || sink.isResident())
    for (Station *station : {&source, &sink}) {
      station->kernelRoom->expectSilentWriter();
      station->hostRoom.expectSilentWriter();
    }
  return std::unique_ptr<Link>();
}

} // namespace dcc::runtime::ring
