// Streams and events.

#include "test/cuda/driver/Machine.h"

namespace dcc::runtime::cuda {

StreamState &locate(CUstream stream) {
  constexpr uintptr_t kPerThread = 2;
  if (reinterpret_cast<uintptr_t>(stream) > kPerThread)
    return *locate(machine().streams, stream);
  if (!current().defaultStream)
    current().defaultStream = std::make_shared<StreamState>(StreamState{&current()});
  return *current().defaultStream;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  return call(__func__, Needs::Context, "", [&] {
    require(flags <= CU_STREAM_NON_BLOCKING, "the flags must be known");
    *stream = &machine().streams.emplace_back(&current());
  });
}

CUresult cuStreamDestroy_v2(CUstream stream) {
  return call(__func__, Needs::ContextToRelease, "",
              [&] { machine().streams.erase(locate(machine().streams, stream)); });
}

static CUresult drain(const char *name, CUstream stream) {
  std::vector<std::function<CUresult()>> work;
  CUresult result = call(name, Needs::Context, "", [&] { work.swap(locate(stream).pending); });
  if (result != CUDA_SUCCESS) {
    // An error here, even an injected one, means that the work was abandoned.
    std::lock_guard lock(machine().mutex);
    for (StreamState &state : machine().streams)
      if (&state == stream)
        state.pending.clear();
  }
  // A kernel may wait for one on another GPU, so none runs under the mutex.
  Busy busy;
  for (const auto &step : work) {
    result = step();
    if (result != CUDA_SUCCESS) {
      std::lock_guard lock(machine().mutex);
      return current().fault = result;
    }
  }
  return result;
}

CUresult cuStreamSynchronize(CUstream stream) { return drain(__func__, stream); }

CUresult cuEventSynchronize(CUevent event) {
  bool isReached = event->time && *event->time;
  return isReached ? call(__func__, Needs::Context, "", [] {}) : drain(__func__, event->stream);
}

CUresult cuEventQuery(CUevent event) {
  return call(__func__, Needs::Context, "", [&] {
    if (locate(machine().events, event)->time && !*event->time)
      throw Refusal{CUDA_ERROR_NOT_READY};
  });
}

/// Runs the work of `stream` up to a record of an event, and no further.
static CUresult advance(CUstream stream, const EventState::Time &time) {
  while (true) {
    std::unique_lock lock(machine().mutex);
    if (time || locate(stream).pending.empty())
      return CUDA_SUCCESS;
    std::vector<std::function<CUresult()>> &pending = locate(stream).pending;
    std::function<CUresult()> step = std::move(pending.front());
    pending.erase(pending.begin());
    lock.unlock();
    if (CUresult result = step(); result != CUDA_SUCCESS)
      return result;
  }
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return call(__func__, Needs::Context, "", [&] {
    require(flags == 0, "the flags must be 0");
    if (auto time = locate(machine().events, event)->time)
      locate(stream).add([time, other = event->stream] { return advance(other, *time); });
  });
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
  return call(__func__, Needs::Context, "", [&] {
    require(flags <= CU_EVENT_BLOCKING_SYNC, "the flags must be known");
    *event = &machine().events.emplace_back(&current());
  });
}

CUresult cuEventDestroy_v2(CUevent event) {
  return call(__func__, Needs::ContextToRelease, "",
              [&] { machine().events.erase(locate(machine().events, event)); });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return call(__func__, Needs::Context, "", [&] {
    locate(machine().events, event)->time = std::make_shared<EventState::Time>();
    event->stream = stream;
    locate(stream).add([time = event->time] {
      *time = std::chrono::steady_clock::now();
      return CUDA_SUCCESS;
    });
  });
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop) {
  return call(__func__, Needs::Context, "", [&] {
    for (CUevent event : {start, stop})
      require(locate(machine().events, event)->time && *event->time,
              "both events must have been recorded and reached", CUDA_ERROR_NOT_READY);
    *milliseconds = std::chrono::duration<float, std::milli>(**stop->time - **start->time).count();
  });
}

} // namespace dcc::runtime::cuda
