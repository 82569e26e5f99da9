#pragma once

#include <array>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "base/random.h"

namespace stillpoint::engine::fuzz {

/// Replaces one number of an input with an extreme one, which changes of single bytes seldom do. The number is either
/// text, or the eight bytes of a double.
inline void set_extreme_number(std::string& input, Random& random) {
  constexpr std::array texts{"0",          "-1",
                             "1e-3",       "1e-9",
                             "1e-300",     "0.999999",
                             "90",         "-180",
                             "1e4",        "1e6",
                             "-1e7",       "1e9",
                             "1e15",       "1e30",
                             "1e300",      "nan",
                             "inf",        "255",
                             "65536",      "2147483647",
                             "4294967296", "9223372036854775807"};
  const char* const text = texts.at(random.bits() % texts.size());
  std::vector<std::pair<std::size_t, std::size_t>> numbers;
  for (std::size_t at = 0; (at = input.find_first_of("0123456789", at)) != std::string::npos;) {
    const std::size_t end = std::min(input.find_first_not_of("0123456789.e", at), input.size());
    if (at > 0 && std::strchr(" \t\n,:=[-", input[at - 1]) != nullptr) numbers.emplace_back(at, end - at);
    at = end;
  }
  const std::size_t text_count = numbers.size();
  for (std::size_t at = 0; at + sizeof(double) <= input.size(); ++at) {
    double value = 0.0;
    std::memcpy(&value, &input[at], sizeof value);
    // Text seldom has a zero or a high byte, and a double of a usual size seldom lacks one.
    const bool is_binary = input[at] <= 0 || input[at + 6] <= 0;
    if (is_binary && std::abs(value) > 1e-4 && std::abs(value) < 1e7) numbers.emplace_back(at, sizeof value);
  }
  if (numbers.empty()) return;
  const std::size_t chosen = random.bits() % numbers.size();
  const auto [at, length] = numbers[chosen];
  const double value = std::strtod(text, nullptr);
  chosen < text_count ? input.replace(at, length, text)
                      : input.replace(at, length, reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace stillpoint::engine::fuzz
