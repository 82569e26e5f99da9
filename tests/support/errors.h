#pragma once

#include <string>

#include <gmock/gmock.h>

#include "stillpoint/error.h"

namespace stillpoint::engine::test {

using testing::AllOf;
using testing::HasSubstr;

/// Returns the message of the `Error` that a call throws, or "(no error)".
template <class Call>
std::string error_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace stillpoint::engine::test
