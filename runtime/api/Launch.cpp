#include "runtime/api/Launch.h"

#include "runtime/api/Calls.h"
#include "runtime/api/Memory.h"
#include "runtime/api/OpenDevice.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

using namespace dcc;
using namespace dcc::api;
using namespace dcc::runtime;

static Result<std::vector<int64_t>> toSizes(const dc_extent &extent) {
  if (extent.rank < 0 || extent.rank > std::ssize(extent.size))
    return Error{ErrorCode::Usage, concat("an extent cannot have rank ", extent.rank)};
  return std::vector(extent.size, extent.size + extent.rank);
}

Result<LaunchRequest> api::toRequest(const Kernel &kernel, const dc_grid &grid,
                                     size_t argumentCount) {
  if (kernel.ring)
    return Error{ErrorCode::Usage, concat("'", kernel.name, "' is a ring kernel"),
                 "start it with dc_ring_launch"};
  if (argumentCount != kernel.parameters.size())
    return Error{ErrorCode::Usage,
                 concat("kernel '", kernel.name, "' takes ", kernel.parameters.size(),
                        " arguments, not ", argumentCount)};
  if (kernel.usesDynamicShared && grid.shared_bytes == 0 && !kernel.defaultSharedBytes &&
      std::ranges::none_of(kernel.parameters, &Parameter::localElementBytes))
    return Error{ErrorCode::Usage,
                 concat("kernel '", kernel.name,
                        "' uses dynamic shared memory, but the launch gives it no size"),
                 "give the launch shared_bytes"};
  LaunchRequest request;
  request.threads = DCC_TRY(toSizes(grid.threads));
  request.block = DCC_TRY(toSizes(grid.block));
  if (grid.shared_bytes != 0)
    request.dynamicSharedBytes = grid.shared_bytes;
  return request;
}

static Status launch(const dc_stream &stream, const dc_kernel &handle, const dc_grid &grid,
                     std::span<const dc_memory> given) {
  const Kernel &kernel = handle.kernel;
  LaunchRequest request = DCC_TRY(toRequest(kernel, grid, given.size()));
  boost::container::small_vector<Argument, 16> storage;
  bool usesHost = false, usesDevice = false;
  for (size_t i = 0; i < given.size(); ++i) {
    storage.push_back(DCC_TRY(toArgument(kernel.parameters[i], given[i], stream.owner.get())));
    if (kernel.parameters[i].isSpan)
      (given[i].place == DC_IN_HOST ? usesHost : usesDevice) = true;
  }
  std::span<const Argument> arguments(storage.data(), storage.size());
  Geometry geometry = DCC_TRY(checkLaunch(kernel, request, arguments));

  OpenDevice *runner = usesDevice ? stream.owner.get() : DCC_TRY(stream.owner->findRunner(handle));
  const std::shared_ptr<Routine> &routine = *DCC_TRY(runner->findRoutine(handle));
  if (usesDevice && !usesHost)
    return stream.stream->launch(routine, geometry, arguments);
  DCC_TRY(stream.stream->synchronize());
  return routine->run(geometry, arguments);
}

dc_status dc_launch(dc_stream *stream, const dc_kernel *kernel, const dc_grid *grid,
                    const dc_memory *arguments, size_t argument_count) {
  return attempt([&]() -> Status {
    DCC_REFUSE_NULL(kernel);
    DCC_REFUSE_NULL(grid);
    if (!arguments && argument_count > 0)
      return refuseNull("arguments");
    return launch(*DCC_TRY(resolve(stream)), *kernel, *grid, {arguments, argument_count});
  });
}
