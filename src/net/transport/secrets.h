#pragma once

#include <string>
#include <string_view>

// Both give hexadecimal digits in lower case.
namespace stillpoint::engine::net {

std::string sha256(std::string_view bytes);
/// That no one can guess.
std::string random_digits(std::size_t bytes);

inline bool is_hexadecimal(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}
inline bool is_sha256(std::string_view text) { return is_hexadecimal(text, 64); }

}  // namespace stillpoint::engine::net
