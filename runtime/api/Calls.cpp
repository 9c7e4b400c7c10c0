#include "runtime/api/Calls.h"

namespace dcc::api {

static thread_local std::string lastText;
static thread_local const char *lastError = "";

dc_status report(dc_status status, const char *text) {
  lastError = text;
  return status;
}

dc_status report(const Error &error) {
  lastText = error.remedy.empty() ? error.cause : concat(error.cause, "; ", error.remedy);
  static_assert(static_cast<int>(ErrorCode::Closed) + DC_ERROR_USAGE == DC_CLOSED);
  return report(static_cast<dc_status>(static_cast<int>(error.code) + DC_ERROR_USAGE),
                lastText.c_str());
}

} // namespace dcc::api

const char *dc_last_error() { return dcc::api::lastError; }

uint32_t dc_api_version() { return DC_API_VERSION; }
