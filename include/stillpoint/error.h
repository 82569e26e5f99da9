#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

#include "stillpoint/export.h"

namespace stillpoint {

/// Reports invalid input. The message gives the cause, says where it is, and says how to fix it.
class STILLPOINT_CLASS Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reports an id or a name that the world does not have, or no longer has.
class STILLPOINT_CLASS NotFound : public Error {
 public:
  using Error::Error;
};

/// Reports that a file that the caller named cannot be opened, created or replaced.
class STILLPOINT_CLASS FileError : public Error {
 public:
  FileError(const std::string& message, std::errc cause) : Error(message), cause_(cause) {}

  [[nodiscard]] std::errc cause() const { return cause_; }

 private:
  std::errc cause_;
};

/// Reports that a query on a client needs edits or elevation data that have not arrived from the server. The client has
/// now requested them. Call `Client::update`, and then repeat the query on a new `Ground` from the replica.
class STILLPOINT_CLASS Pending : public Error {
 public:
  using Error::Error;
};

}  // namespace stillpoint
