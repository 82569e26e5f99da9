#pragma once

#include <string>

#include "stillpoint/error.h"

namespace stillpoint::engine::server {

/// An `Error` that carries an HTTP status. The WebSocket protocol answers with the same statuses.
class HttpError : public Error {
 public:
  HttpError(int code, const std::string& message) : Error(message), status(code) {}
  int status;
};

/// Returns the HTTP status for an exception. An `Error` is the client's fault, and anything else is the server's.
inline int status_of(const std::exception& error) {
  if (const auto* http_error = dynamic_cast<const HttpError*>(&error)) return http_error->status;
  if (dynamic_cast<const NotFound*>(&error) != nullptr) return 404;
  return dynamic_cast<const Error*>(&error) != nullptr ? 400 : 500;
}

}  // namespace stillpoint::engine::server
