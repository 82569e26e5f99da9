#pragma once

#include <atomic>
#include <cstdint>

namespace stillpoint::engine {

/// Returns a number that no other call in this process returns. Unlike an address, it is never reused.
inline std::uint64_t unique_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace stillpoint::engine
