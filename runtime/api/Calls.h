// What the functions of the C API share.
#pragma once

#include "runtime/support/Status.h"

#include <dotcompute/runtime.h>

namespace dcc::api {

/// Sets what `dc_last_error` returns.
dc_status report(const Error &error);
dc_status report(dc_status status, const char *text);

inline Error refuseNull(std::string_view name) {
  return {ErrorCode::Usage, concat("'", name, "' is null")};
}

/// Runs `body`, which returns a `Result<dc_status>`. No exception may reach a C caller.
dc_status call(const auto &body) noexcept {
  try {
    Result<dc_status> result = body();
    if (!result.ok())
      return report(result.error());
    return *result == DC_TIMEOUT ? report(DC_TIMEOUT, "the time ran out") : *result;
  } catch (const std::exception &) {
    return report(DC_ERROR_SYSTEM, "out of memory or threads");
  }
}

/// The same for a `body` that returns a `Status`.
dc_status attempt(const auto &body) noexcept {
  return call([&]() -> Result<dc_status> {
    DCC_TRY(body());
    return DC_OK;
  });
}

} // namespace dcc::api

/// Returns from a function that gives a `Result`, if a parameter is null.
#define DCC_REFUSE_NULL(name)                                                                      \
  if (!(name))                                                                                     \
  return ::dcc::api::refuseNull(#name)
