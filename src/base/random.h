#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace stillpoint::engine {

/// A hash that is the same on every machine, which `std::hash` is not. It mixes as SplitMix64 does (Steele, Lea and
/// Flood, "Fast Splittable Pseudorandom Number Generators").
class Hasher {
 public:
  Hasher& add_bits(std::uint64_t bits) {
    std::uint64_t x = (state_ ^ bits) + 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    state_ = x ^ (x >> 31);
    return *this;
  }
  /// Adding 0.0 turns -0.0 into 0.0, so both zeros have the same hash.
  Hasher& add_number(double number) { return add_bits(std::bit_cast<std::uint64_t>(number + 0.0)); }
  Hasher& add_text(std::string_view text) {
    for (const char letter : text) add_bits(static_cast<unsigned char>(letter));
    return add_bits(text.size());
  }
  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0;
};

/// A seeded pseudorandom number generator whose sequence is the same on every machine.
class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(Hasher().add_bits(seed)) {}

  std::uint64_t bits() { return Hasher(seed_).add_bits(count_++).value(); }
  double between(double low, double high) { return low + (high - low) * (static_cast<double>(bits() >> 11) * 0x1p-53); }

 private:
  Hasher seed_;
  std::uint64_t count_ = 0;
};

}  // namespace stillpoint::engine
