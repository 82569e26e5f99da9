#pragma once

#include <string>
#include <string_view>

// Hashes and random numbers from OpenSSL, as lowercase hexadecimal text.
namespace stillpoint::engine::net {

std::string sha256(std::string_view bytes);
/// Returns this many cryptographically random bytes, as two digits each.
std::string random_hex(std::size_t bytes);

inline bool is_hexadecimal(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}
inline bool is_sha256(std::string_view text) { return is_hexadecimal(text, 64); }

}  // namespace stillpoint::engine::net
