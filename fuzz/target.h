#pragma once

#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

// What each fuzz target has. Bad input may throw an `Error`, and do nothing else.
namespace stillpoint::engine::fuzz {

/// Unlike `assert`, it holds in every build.
inline void require(bool holds) {
  if (!holds) std::abort();
}

/// The error with which the last input was refused. The tests check that no seed is.
inline std::string refusal;

/// Notes a refusal, which must name the input.
inline void refuse(const std::exception& error, std::string_view name) {
  refusal = error.what();
  if (refusal.find(name) == std::string::npos) throw std::logic_error("an error does not name its file: " + refusal);
}

inline std::string text_in(const std::uint8_t* data, std::size_t size) { return {data, data + size}; }

/// Returns a message after two bytes with its length.
inline std::string with_length(const std::string& message) {
  return std::string{static_cast<char>(message.size()), static_cast<char>(message.size() >> 8)} + message;
}

/// Removes such a message from the start of an input, and returns it.
inline std::string_view take_message(std::string_view& input) {
  if (input.size() < 2) return input = {};
  const std::string_view message =
      input.substr(2, static_cast<unsigned char>(input[0]) + 256 * static_cast<unsigned char>(input[1]));
  input.remove_prefix(2 + message.size());
  return message;
}

/// Good inputs to start from.
std::vector<std::string> seeds();

}  // namespace stillpoint::engine::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
