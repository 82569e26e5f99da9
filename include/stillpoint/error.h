#pragma once

#include <stdexcept>

namespace stillpoint {

/// Bad input. The message names the cause, the place and the mend.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace stillpoint
