#include "runtime/Device.h"

#include "runtime/LaunchGroup.h"
#include "runtime/support/Rounding.h"

#include <algorithm>
#include <cstring>

namespace dcc::runtime {
namespace {

/// Leaves its group however a run ends, so that no other member waits in vain.
class MemberLaunch final : public Launch {
public:
  MemberLaunch(std::unique_ptr<Launch> launch, GroupMember &member)
      : launch(std::move(launch)), member(member) {}

  Status run() override {
    if (member.hasLeft())
      return Error{ErrorCode::Usage, "the launch has left its group",
                   "restart the group once every member has left"};
    Status status = launch->run();
    member.leave();
    return status;
  }

  Status copyBack() override { return launch->copyBack(); }
  Result<double> time() override {
    return Error{ErrorCode::Usage, "a member of a launch group cannot be timed alone"};
  }

private:
  std::unique_ptr<Launch> launch;
  GroupMember &member;
};

} // namespace

Error kernelFault(std::string_view kernel, std::string_view cause, std::string remedy) {
  return {ErrorCode::KernelFault, concat("kernel '", kernel, "' faulted: ", cause),
          std::move(remedy)};
}

Error missingKernel(std::string_view imageKind, const Kernel &kernel) {
  return {ErrorCode::BadInput,
          concat("the ", imageKind, " image has no kernel '", kernel.name, "'")};
}

static Status checkArgument(const Parameter &parameter, const Argument &argument) {
  if (parameter.isSpan ? argument.count < 0 : argument.count != 1)
    return Error{ErrorCode::Usage,
                 concat("'", parameter.name, "' cannot have ", argument.count, " elements")};
  if (argument.count > kMaxSpanLength)
    return Error{ErrorCode::LimitExceeded,
                 concat("'", parameter.name, "' is too long: it has ", argument.count,
                        " elements, and the limit for a span is ", kMaxSpanLength)};
  return {};
}

/// The `__local` arguments, if there are any, decide the size of dynamic shared memory.
static Result<LaunchRequest> withLocalArrays(LaunchRequest request, const Kernel &kernel,
                                             std::span<const Argument> arguments) {
  constexpr int64_t kAlignment = 16;
  int64_t bytes = 0;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Parameter &parameter = kernel.parameters[i];
    if (parameter.localElementBytes == 0)
      continue;
    int32_t count = 0;
    std::memcpy(&count, arguments[i].data, sizeof count);
    bytes += divideUp(count * parameter.localElementBytes, kAlignment) * kAlignment;
    if (count < 1 || bytes > INT32_MAX)
      return Error{ErrorCode::Usage,
                   concat("'", parameter.name, "' cannot have ", count, " elements")};
    if (kernel.usesDynamicShared)
      request.dynamicSharedBytes = bytes;
  }
  return request;
}

Result<Geometry> checkLaunch(const Kernel &kernel, const LaunchRequest &request,
                             std::span<const Argument> arguments) {
  if (arguments.size() != kernel.parameters.size())
    return Error{ErrorCode::Usage,
                 concat("kernel '", kernel.name, "' takes ", kernel.parameters.size(),
                        " arguments, not ", arguments.size())};
  for (size_t i = 0; i < arguments.size(); ++i)
    DCC_TRY(checkArgument(kernel.parameters[i], arguments[i]));
  if (std::ranges::any_of(kernel.parameters, &Parameter::localElementBytes))
    return resolveGeometry(kernel, DCC_TRY(withLocalArrays(request, kernel, arguments)));
  return resolveGeometry(kernel, request);
}

Status Routine::run(const Geometry &geometry, std::span<const Argument> arguments) {
  std::unique_ptr<Launch> launch = DCC_TRY(program.createLaunch(kernel, geometry, arguments));
  DCC_TRY(launch->run());
  return launch->copyBack();
}

Result<std::unique_ptr<Launch>> Routine::prepare(const LaunchRequest &request,
                                                 std::span<const Argument> arguments) {
  return program.prepare(kernel, request, arguments);
}

Result<std::unique_ptr<Launch>> Program::prepare(const Kernel &kernel, const LaunchRequest &request,
                                                 std::span<const Argument> arguments) {
  Geometry geometry = DCC_TRY(checkLaunch(kernel, request, arguments));
  if (!request.member)
    return createLaunch(kernel, geometry, arguments);
  if (!joinsGroups())
    return Error{ErrorCode::Unsupported, "a launch on this backend cannot join a launch group"};
  return std::make_unique<MemberLaunch>(DCC_TRY(createLaunch(kernel, geometry, arguments)),
                                        *request.member);
}

} // namespace dcc::runtime
