#include "runtime/api/Calls.h"
#include "runtime/api/Memory.h"
#include "runtime/api/Modules.h"
#include "runtime/ring/Ring.h"

#include <dotcompute/ring.h>

using namespace dcc;
using namespace dcc::api;
using namespace dcc::runtime;

namespace {

Ring &unwrap(dc_ring *ring) { return *reinterpret_cast<Ring *>(ring); }

/// `body` takes the ring, and returns a `Result<dc_status>`.
dc_status callOn(const dc_ring *ring, const auto &body) {
  return call([&]() -> Result<dc_status> {
    if (!ring)
      return refuseNull("ring");
    return body(unwrap(const_cast<dc_ring *>(ring)));
  });
}

Result<dc_status> toOutcome(const Status &status) {
  return status.ok() ? Result<dc_status>(DC_OK) : status.error();
}

Result<const Kernel *> findRingKernel(const Module &module, std::string_view name) {
  std::vector<const Kernel *> all, matches;
  for (const Kernel &kernel : module.kernels) {
    if (kernel.name == name)
      return &kernel;
    if (kernel.ring)
      (kernel.ring->id == name ? matches : all).push_back(&kernel);
  }
  if (matches.size() == 1)
    return matches.front();
  if (!matches.empty())
    return Error{ErrorCode::Usage, concat("several ring kernels have the id '", name, "'"),
                 "name one: " + join(matches, ", ", [](const Kernel *k) { return k->name; })};
  return Error{ErrorCode::Usage, concat("the module has no ring kernel '", name, "'"),
               all.empty() ? ""
                           : "it has: " + join(all, ", ", [](auto *k) { return k->ring->id; })};
}

Result<std::vector<Argument>> matchArguments(const Kernel &kernel,
                                             std::span<const dc_argument> given) {
  if (!kernel.ring)
    return Error{ErrorCode::Usage, concat("'", kernel.name, "' is not a ring kernel")};
  std::vector<Argument> arguments(kernel.parameters.size() - abi::kRingStepParameters);
  size_t needed = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (kernel.ring->isQueue(i))
      continue;
    const Parameter &parameter = kernel.parameters[i];
    auto found = std::ranges::find_if(
        given, [&](const dc_argument &each) { return each.name && each.name == parameter.name; });
    if (found == given.end())
      return Error{ErrorCode::Usage, concat("missing argument '", parameter.name, "'")};
    arguments[i] = DCC_TRY(toArgument(parameter, dc_in_host(found->data, found->bytes), nullptr));
    ++needed;
  }
  if (given.size() != needed)
    return Error{ErrorCode::Usage, concat("ring kernel '", kernel.ring->id, "' takes ", needed,
                                          " arguments beside its queues, not ", given.size())};
  return arguments;
}

Error refuseMessages(const ring::Queue &queue, const void *messages, size_t size) {
  if (size != static_cast<size_t>(queue.type.size))
    return {ErrorCode::BadInput, concat("the messages are ", queue.type.str(), ", of ",
                                        queue.type.size, " bytes, not ", size)};
  return messages ? Error{ErrorCode::Usage, "the batch is too large"} : refuseNull("messages");
}

bool suits(const ring::Queue &queue, const void *messages, size_t size, size_t count) {
  int64_t bytes = 0;
  return size == static_cast<size_t>(queue.type.size) && (messages || count == 0) &&
         !__builtin_mul_overflow(size, count, &bytes);
}

} // namespace

dc_status dc_ring_launch(const dc_module *module, const char *name, const dc_ring_options *options,
                         const dc_argument *arguments, size_t argument_count, dc_ring **ring) {
  return call([&]() -> Result<dc_status> {
    if (!module || !name || !ring || (!arguments && argument_count > 0))
      return refuseNull(!module ? "module" : !name ? "name" : !ring ? "ring" : "arguments");
    const Kernel &kernel = *DCC_TRY(findRingKernel(module->code->module, name));
    dc_ring_options given = options ? *options : dc_ring_options{};
    std::unique_ptr<Ring> launched =
        DCC_TRY(Ring::launch(module->code->module, kernel,
                             {given.backend ? given.backend : "cpu",
                              {.index = given.device},
                              given.capacity,
                              given.threads},
                             DCC_TRY(matchArguments(kernel, {arguments, argument_count}))));
    *ring = reinterpret_cast<dc_ring *>(launched.release());
    return DC_OK;
  });
}

dc_status dc_ring_connect(dc_ring *source, dc_ring *sink) {
  return callOn(source, [&](Ring &from) {
    return toOutcome(sink ? Ring::connect(from, unwrap(sink)) : refuseNull("sink"));
  });
}

dc_status dc_ring_activate(dc_ring *ring) {
  return callOn(ring, [](Ring &self) { return toOutcome(self.activate()); });
}

dc_status dc_ring_deactivate(dc_ring *ring, int64_t timeout) {
  return callOn(ring,
                [&](Ring &self) { return toOutcome(self.deactivate(Ring::Duration(timeout))); });
}

dc_status dc_ring_send_batch(dc_ring *ring, const void *messages, size_t size, size_t count,
                             int64_t timeout, size_t *sent) {
  size_t done = 0;
  dc_status status = callOn(ring, [&](Ring &self) -> Result<dc_status> {
    if (const ring::Queue &queue = *self.getStation().incoming;
        !suits(queue, messages, size, count))
      return refuseMessages(queue, messages, size);
    done = DCC_TRY(self.send(messages, static_cast<int64_t>(count), Ring::Duration(timeout)));
    // Sending nothing tells a ring that has ended from one that is full.
    if (done < count)
      DCC_TRY(self.send(messages, 0, Ring::Duration::zero()));
    return done == count ? DC_OK : DC_TIMEOUT;
  });
  if (sent)
    *sent = done;
  return status;
}

dc_status dc_ring_receive_batch(dc_ring *ring, void *messages, size_t size, size_t count,
                                int64_t timeout, size_t *received) {
  if (!received)
    return report(DC_ERROR_USAGE, "'received' is null");
  *received = 0;
  return callOn(ring, [&](Ring &self) -> Result<dc_status> {
    if (const ring::Queue *queue = self.getStation().outgoing.get();
        queue && !suits(*queue, messages, size, count))
      return refuseMessages(*queue, messages, size);
    *received =
        DCC_TRY(self.receive(messages, static_cast<int64_t>(count), Ring::Duration(timeout)));
    return *received > 0 || count == 0 ? DC_OK : DC_TIMEOUT;
  });
}

dc_status dc_ring_send(dc_ring *ring, const void *message, size_t size, int64_t timeout) {
  return dc_ring_send_batch(ring, message, size, 1, timeout, nullptr);
}

dc_status dc_ring_receive(dc_ring *ring, void *message, size_t size, int64_t timeout) {
  size_t received = 0;
  return dc_ring_receive_batch(ring, message, size, 1, timeout, &received);
}

dc_status dc_ring_wait_idle(dc_ring *ring, int64_t timeout) {
  return callOn(ring, [&](Ring &self) -> Result<dc_status> {
    return DCC_TRY(self.waitUntilIdle(Ring::Duration(timeout))) ? DC_OK : DC_TIMEOUT;
  });
}

dc_status dc_ring_get_metrics(const dc_ring *ring, dc_ring_metrics *metrics) {
  return callOn(ring, [&](const Ring &self) -> Result<dc_status> {
    if (!metrics)
      return refuseNull("metrics");
    RingMetrics now = self.metrics();
    const ring::Station &station = self.getStation();
    // The two enums have the same values.
    *metrics = {static_cast<dc_ring_state>(now.state),
                now.accepted,
                now.taken,
                now.produced,
                now.delivered,
                now.launches,
                static_cast<uint64_t>(station.incoming->type.size),
                static_cast<uint64_t>(station.outgoing ? station.outgoing->type.size : 0)};
    return DC_OK;
  });
}

dc_status dc_ring_terminate(dc_ring *ring, int64_t timeout, dc_ring_leftovers *leftovers) {
  return callOn(ring, [&](Ring &self) -> Result<dc_status> {
    auto [unhandled, unreceived, interrupted, waiting] =
        DCC_TRY(self.terminate(Ring::Duration(timeout)));
    if (leftovers)
      *leftovers = {static_cast<uint64_t>(unhandled), static_cast<uint64_t>(unreceived),
                    static_cast<uint64_t>(interrupted), static_cast<uint64_t>(waiting)};
    return DC_OK;
  });
}

void dc_ring_destroy(dc_ring *ring) { delete reinterpret_cast<Ring *>(ring); }
