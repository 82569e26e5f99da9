#pragma once

#include <stdexcept>

#include "stillpoint/export.h"

namespace stillpoint {

/// Bad input. The message names the cause, the place and the mend.
class STILLPOINT_CLASS Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An id or a name that the world does not have, or no longer has.
class STILLPOINT_CLASS NotFound : public Error {
 public:
  using Error::Error;
};

/// On a client, the answer needs edits or elevation data that have yet to come from the server. They have now been
/// asked for: call `Client::update`, and ask again of the world's newer ground.
class STILLPOINT_CLASS Pending : public Error {
 public:
  using Error::Error;
};

}  // namespace stillpoint
