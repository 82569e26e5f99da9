#include "net/server/http/call.h"

namespace stillpoint::engine::server {

net::Response error_response(const Telemetry& telemetry, const net::Request& request, const std::exception& error) {
  const int status = status_of(error);
  // The request's target is not logged, because someone may have put a token in it.
  if (status == 500) telemetry.log(Telemetry::Level::error, "request_failed", {{"reason", error.what()}});
  if (status == 401 && !request.header("authorization").empty()) telemetry.log(Telemetry::Level::warning, "bad_token");
  net::Response response =
      json_response(status, {{"error", status == 500 ? "the server has failed: its log says why" : error.what()}});
  const std::string message = error.what();
  if (status == 405) response.headers.emplace_back("Allow", message.substr(message.find("takes ") + 6));
  if (status == 401) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (status == 429 || status == 503) response.headers.emplace_back("Retry-After", "1");
  return response;
}

}  // namespace stillpoint::engine::server
