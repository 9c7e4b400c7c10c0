#include "runtime/cpu/ThreadPool.h"

#include "runtime/cpu/Host.h"

namespace dcc::runtime {

static constexpr uint32_t kOpen = 1U << 31;
static constexpr size_t kStackBytes = size_t{16} << 20;
/// Covers the gap between back-to-back launches.
static constexpr std::chrono::microseconds kSpin{200};

/// How many `fork`s have led to this process. Each leaves the helpers behind.
static int countForks() {
  static int forks = 0;
  [[maybe_unused]] static int registered = pthread_atfork(nullptr, nullptr, [] { ++forks; });
  return forks;
}

// With more workers than CPUs, a spinning thread would keep a working one off its CPU.
ThreadPool::ThreadPool(int workers, void (*onThreadStart)())
    : workers(workers), spin(workers <= hostCpuCount() ? kSpin : std::chrono::microseconds(0)),
      onThreadStart(onThreadStart) {}

ThreadPool::~ThreadPool() {
  stopping = true;
  ++generation;
  idleHelpers.wakeAll();
  for (Helper &helper : helpers)
    pthread_join(helper.thread, nullptr);
}

Status ThreadPool::start() {
  if (helpers.empty())
    startedAfterForks = countForks();
  auto threadMain = [](void *argument) -> void * {
    auto *helper = static_cast<Helper *>(argument);
    helper->pool->serve(helper->worker);
    return nullptr;
  };
  for (int worker = static_cast<int>(helpers.size()) + 1; worker < workers; ++worker) {
    Helper &helper = helpers.emplace_back(Helper{this, worker, {}});
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStackBytes);
    int failure = pthread_create(&helper.thread, &attributes, threadMain, &helper);
    pthread_attr_destroy(&attributes);
    if (failure != 0) {
      helpers.pop_back();
      Error error = systemError(concat("cannot start worker ", worker, " of ", workers), failure);
      error.remedy = "set DCC_NUM_THREADS lower";
      return error;
    }
  }
  return {};
}

void ThreadPool::run(Job &job) {
  if (startedAfterForks != countForks())
    return job.work(0);
  currentJob = &job;
  attendance = kOpen;
  ++generation;
  idleHelpers.wakeAll();
  job.work(0);
  // Closing the job spares the caller from waiting for a helper that is still waking up.
  attendance -= kOpen;
  waitingCaller.waitUntil(spin, [&] { return attendance == 0; });
}

bool ThreadPool::tryToJoin() {
  uint32_t seen = attendance;
  while ((seen & kOpen) != 0)
    if (attendance.compare_exchange_weak(seen, seen + 1))
      return true;
  return false;
}

void ThreadPool::serve(int worker) {
  if (onThreadStart)
    onThreadStart();
  uint64_t served = 0;
  while (true) {
    idleHelpers.waitUntil(spin, [&] { return generation != served; });
    served = generation;
    if (stopping)
      return;
    if (!tryToJoin())
      continue;
    currentJob->work(worker);
    if (--attendance == 0)
      waitingCaller.wakeAll();
  }
}

} // namespace dcc::runtime
