#pragma once

#include "runtime/support/Status.h"
#include "runtime/support/WaitingRoom.h"

#include <atomic>
#include <chrono>
#include <deque>
#include <pthread.h>

namespace dcc::runtime {

/// Work that any number of workers can share.
class Job {
public:
  /// Takes work until none is left. A worker may call this more than once.
  virtual void work(int worker) = 0;

protected:
  ~Job() = default;
};

/// Threads that help one caller at a time with its job. The caller is worker 0.
class ThreadPool {
public:
  /// `workers` counts the caller. `onThreadStart` may be null.
  ThreadPool(int workers, void (*onThreadStart)());
  ~ThreadPool();

  int size() const { return workers; }

  /// Starts the threads that are not yet running.
  Status start();

  /// Works on `job`, with whichever threads arrive in time, and returns when all have left it.
  void run(Job &job);

private:
  struct Helper {
    ThreadPool *pool;
    int worker;
    pthread_t thread;
  };

  void serve(int worker);
  bool tryToJoin();

  const int workers;
  const std::chrono::microseconds spin;
  void (*const onThreadStart)();
  std::deque<Helper> helpers;
  /// The `fork`s that had led to the process which started the helpers.
  int startedAfterForks = 0;

  /// Counts the jobs posted.
  alignas(kCacheLineBytes) std::atomic<uint64_t> generation = 0;
  /// The number of helpers inside the job, plus `kOpen` while more may join.
  std::atomic<uint32_t> attendance = 0;
  std::atomic<bool> stopping = false;
  Job *currentJob = nullptr;

  WaitingRoom idleHelpers;
  WaitingRoom waitingCaller;
};

} // namespace dcc::runtime
