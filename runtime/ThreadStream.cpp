#include "runtime/ThreadStream.h"

#include "runtime/Regions.h"

#include <condition_variable>
#include <cstring>
#include <deque>
#include <future>
#include <thread>

namespace dcc::runtime {
namespace {

using Clock = std::chrono::steady_clock;

class ThreadEvent final : public Event {
public:
  void reach(const Status &status) {
    time = Clock::now();
    promise.set_value(status);
  }

  Status wait() const override { return outcome.get(); }

  Result<bool> isReached() const override {
    if (outcome.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      return false;
    DCC_TRY(wait());
    return true;
  }

  Result<double> millisecondsSince(const Event &start) const override {
    return std::chrono::duration<double, std::milli>(time -
                                                     static_cast<const ThreadEvent &>(start).time)
        .count();
  }

private:
  std::promise<Status> promise;
  std::shared_future<Status> outcome = promise.get_future();
  Clock::time_point time;
};

/// A launch that owns the bytes of its values.
struct QueuedLaunch {
  Status operator()() {
    for (size_t i = 0; i < arguments.size(); ++i)
      if (!routine->kernel.parameters[i].isSpan)
        arguments[i].data = values[i].data();
    return routine->run(geometry, arguments);
  }

  /// As aligned as any parameter that fits the widest vector register.
  struct alignas(64) Line {
    char bytes[64];
  };

  std::shared_ptr<Routine> routine;
  Geometry geometry;
  std::vector<Argument> arguments;
  std::vector<std::vector<Line>> values;
};

class ThreadStream final : public Stream {
public:
  explicit ThreadStream(CopyFunction copyNow) : copyNow(std::move(copyNow)) {}

  ~ThreadStream() override {
    if (!thread.joinable())
      return;
    {
      std::lock_guard lock(mutex);
      isClosing = true;
    }
    posted.notify_one();
    thread.join();
  }

  Status launch(const std::shared_ptr<Routine> &routine, const Geometry &geometry,
                std::span<const Argument> arguments) override {
    QueuedLaunch queued{routine, geometry, {arguments.begin(), arguments.end()}, {}};
    queued.values.resize(arguments.size());
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (routine->kernel.parameters[i].isSpan)
        continue;
      std::span<char> bytes = bytesOf(routine->kernel.parameters[i], arguments[i]);
      queued.values[i].resize(bytes.size() / sizeof(QueuedLaunch::Line) + 1);
      std::memcpy(queued.values[i].data(), bytes.data(), bytes.size());
    }
    return post({std::move(queued), nullptr});
  }

  Status copy(const Argument &to, const Argument &from) override {
    if (to.placement == from.placement)
      return post({[this, to, from] { return copyNow(to, from); }, nullptr});
    DCC_TRY(synchronize());
    return copyNow(to, from);
  }

  Result<std::shared_ptr<const Event>> record() override {
    auto event = std::make_shared<ThreadEvent>();
    DCC_TRY(post({nullptr, event}));
    return event;
  }

  Status waitFor(const std::shared_ptr<const Event> &event) override {
    return post({[event] { return event->wait(); }, nullptr});
  }

  Status synchronize() override {
    if (isClear)
      return {};
    std::unique_lock lock(mutex);
    waitForPosted(lock);
    isClear = tasks.empty();
    return std::exchange(failure, {});
  }

  void drain() override {
    std::unique_lock lock(mutex);
    waitForPosted(lock);
  }

private:
  /// One of the two.
  struct Task {
    std::function<Status()> work;
    std::shared_ptr<ThreadEvent> event;
  };

  Status post(Task task) {
    std::lock_guard lock(mutex);
    if (!thread.joinable())
      thread = std::thread([this] { serve(); });
    tasks.push_back(std::move(task));
    isClear = false;
    posted.notify_one();
    return {};
  }

  void waitForPosted(std::unique_lock<std::mutex> &lock) {
    finished.wait(lock, [&, last = finishedCount + tasks.size()] { return finishedCount >= last; });
  }

  static Status perform(const Task &task) {
    try {
      return task.work();
    } catch (const std::exception &) {
      return Error{ErrorCode::System, "out of memory"};
    }
  }

  /// After a failure, work is skipped until the failure has been reported.
  void serve() {
    std::unique_lock lock(mutex);
    while (true) {
      posted.wait(lock, [&] { return isClosing || !tasks.empty(); });
      if (tasks.empty())
        return;
      if (const Task &task = tasks.front(); task.event) {
        task.event->reach(failure);
      } else if (failure.ok()) {
        lock.unlock();
        Status status = perform(task);
        lock.lock();
        failure = std::move(status);
      }
      tasks.pop_front();
      ++finishedCount;
      finished.notify_all();
    }
  }

  CopyFunction copyNow;
  /// Nothing is queued, and no failure is waiting to be reported.
  std::atomic<bool> isClear = true;

  std::mutex mutex;
  std::condition_variable posted, finished;
  /// The first may be running.
  std::deque<Task> tasks;
  uint64_t finishedCount = 0;
  Status failure;
  bool isClosing = false;
  std::thread thread;
};

} // namespace

std::unique_ptr<Stream> createThreadStream(CopyFunction copyNow) {
  return std::make_unique<ThreadStream>(std::move(copyNow));
}

} // namespace dcc::runtime
