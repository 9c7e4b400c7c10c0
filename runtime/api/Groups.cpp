// Launches and host threads that meet at system barriers.

#include "runtime/LaunchGroup.h"
#include "runtime/api/Calls.h"
#include "runtime/api/Launch.h"
#include "runtime/api/Memory.h"
#include "runtime/api/OpenDevice.h"

#include <future>

using namespace dcc;
using namespace dcc::api;
using namespace dcc::runtime;

namespace {

/// Each field outlives those after it.
struct PreparedLaunch {
  std::shared_ptr<OpenDevice> device;
  std::shared_ptr<Routine> routine;
  std::unique_ptr<Launch> launch;
};

} // namespace

/// Its first members are the launches.
struct dc_group { // NOLINT(readability-identifier-naming): the C API's name
  explicit dc_group(LaunchGroup members) : members(std::move(members)) {}
  ~dc_group() { release(); }

  /// Lets the launches that are running come to their end.
  void release() {
    for (auto index = static_cast<int>(runs.size()); index < members.size(); ++index)
      members.member(index).leave();
  }

  LaunchGroup members;
  std::vector<PreparedLaunch> launches;
  std::vector<std::future<Status>> runs;
};

static Result<PreparedLaunch> prepare(const dc_group_launch &given, GroupMember &member) {
  DCC_REFUSE_NULL(given.kernel);
  if (!given.arguments && given.argument_count > 0)
    return refuseNull("arguments");
  const Kernel &kernel = given.kernel->kernel;
  LaunchRequest request = DCC_TRY(toRequest(kernel, given.grid, given.argument_count));
  request.member = &member;
  std::vector<Argument> arguments;
  for (const Parameter &parameter : kernel.parameters) {
    const dc_memory &memory = given.arguments[arguments.size()];
    if (memory.place != DC_IN_HOST)
      return Error{ErrorCode::Usage, concat("'", parameter.name, "' must be in the host's memory"),
                   "that is the memory which a group's members share"};
    arguments.push_back(DCC_TRY(toArgument(parameter, memory, nullptr)));
  }
  dc_stream *stream = DCC_TRY(resolve(dc_device_stream(given.device)));
  DCC_TRY(stream->stream->synchronize());
  OpenDevice *runner = DCC_TRY(stream->owner->findRunner(*given.kernel));
  std::shared_ptr<Routine> routine = *DCC_TRY(runner->findRoutine(*given.kernel));
  return PreparedLaunch{stream->owner, routine, DCC_TRY(routine->prepare(request, arguments))};
}

dc_status dc_group_start(const dc_group_launch *launches, int launch_count, int host_threads,
                         dc_group **group) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(launches);
    DCC_REFUSE_NULL(group);
    if (launch_count < 1 || host_threads < 0 || host_threads > kMaxGroupMembers - launch_count)
      return Error{ErrorCode::Usage, concat("a group has a launch, and at most ", kMaxGroupMembers,
                                            " launches and host threads in all")};
    auto made =
        std::make_unique<dc_group>(DCC_TRY(LaunchGroup::create(launch_count + host_threads)));
    // None starts yet, since a driver may not load or pin anything until its kernels have ended.
    for (int index = 0; index < launch_count; ++index)
      made->launches.push_back(DCC_TRY(prepare(launches[index], made->members.member(index))));
    made->runs.reserve(launch_count);
    for (const PreparedLaunch &prepared : made->launches)
      made->runs.push_back(std::async(std::launch::async, &Launch::run, prepared.launch.get()));
    *group = made.release();
    return {};
  });
}

static dc_status actAsHost(dc_group *group, int thread, void (GroupMember::*action)()) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(group);
    auto first = static_cast<int>(group->launches.size());
    if (thread < 0 || thread >= group->members.size() - first)
      return Error{ErrorCode::Usage, concat("the group has no host thread ", thread)};
    (group->members.member(first + thread).*action)();
    return {};
  });
}

dc_status dc_group_arrive(dc_group *group, int host_thread) {
  return actAsHost(group, host_thread, &GroupMember::arriveAndWait);
}

dc_status dc_group_leave(dc_group *group, int host_thread) {
  return actAsHost(group, host_thread, &GroupMember::leave);
}

dc_status dc_group_finish(dc_group *group) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(group);
    std::unique_ptr<dc_group> owned(group);
    group->release();
    for (std::future<Status> &run : group->runs)
      DCC_TRY(run.get());
    return {};
  });
}
