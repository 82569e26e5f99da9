#pragma once

#include <utility>

#include <fmt/format.h>

#include "stillpoint/error.h"

namespace stillpoint::engine {

/// Throws an exception with a formatted message. A message says what is wrong and then, after a colon, how to fix it.
template <class Exception = Error, class... Arguments>
[[noreturn]] void throw_error(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Exception(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Throws a `FileError` with a formatted message.
template <class... Arguments>
[[noreturn]] void throw_file_error(std::errc cause, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw FileError(fmt::format(format, std::forward<Arguments>(arguments)...), cause);
}

}  // namespace stillpoint::engine
