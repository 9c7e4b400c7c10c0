#include "runtime/Device.h"

namespace dcc::runtime {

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

Result<std::unique_ptr<Launch>> Program::prepare(const Kernel &kernel, const LaunchRequest &request,
                                                 std::span<const Argument> arguments) {
  if (arguments.size() != kernel.parameters.size())
    return Error{ErrorCode::Usage,
                 concat("kernel '", kernel.name, "' takes ", kernel.parameters.size(),
                        " arguments, not ", arguments.size())};
  for (size_t i = 0; i < arguments.size(); ++i)
    DCC_TRY(checkArgument(kernel.parameters[i], arguments[i]));
  Geometry geometry = DCC_TRY(resolveGeometry(kernel, request));
  return createLaunch(kernel, geometry, arguments);
}

} // namespace dcc::runtime
