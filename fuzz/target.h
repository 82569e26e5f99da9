#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

// What each fuzz target has. Bad input may throw an `Error`, and do nothing else.
namespace stillpoint::engine::fuzz {

/// Unlike `assert`, it holds in every build.
inline void require(bool holds) {
  if (!holds) std::abort();
}

inline std::string text_in(const std::uint8_t* data, std::size_t size) { return {data, data + size}; }

/// Good inputs to start from.
std::vector<std::string> seeds();

}  // namespace stillpoint::engine::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
