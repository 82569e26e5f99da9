#pragma once

#include <compare>
#include <cstdint>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// The astronomical unit, in meters.
inline constexpr double astronomical_unit = 149597870700.0;

/// A fixed-point position in some frame, in units of 2^-16 m (15 µm). It covers ±940 AU with the same precision
/// everywhere.
struct Position {
  static constexpr double units_per_meter = 65536.0;

  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t z = 0;

  friend auto operator<=>(const Position&, const Position&) = default;
};

/// Returns whether `a - b` is outside the range of a 64-bit integer.
constexpr bool subtraction_overflows(std::int64_t a, std::int64_t b) {
  return b < 0 ? a > INT64_MAX + b : a < INT64_MIN + b;
}

/// Moves a position by `meters`, and rounds to the nearest unit. Throws an `Error` on overflow or NaN.
Position operator+(const Position& from, const glm::dvec3& meters);

/// These make `point` relative to `origin`, and undo that, with no rounding. Both throw an `Error` on overflow.
Position relative_to(const Position& origin, const Position& point);
Position placed_at(const Position& origin, const Position& relative);

/// Returns the offset from `from` to `to` in meters. This is the only conversion from positions to floating point.
/// Throws an `Error` on overflow.
inline glm::dvec3 operator-(const Position& to, const Position& from) {
  // No difference can overflow while every coordinate is within half of the range, so that case skips the checks.
  const auto biased = [](std::int64_t units) { return static_cast<std::uint64_t>(units) + (std::uint64_t{1} << 62); };
  const bool cannot_overflow =
      (biased(to.x) | biased(to.y) | biased(to.z) | biased(from.x) | biased(from.y) | biased(from.z)) >> 63 == 0;
  const Position units =
      cannot_overflow ? Position{to.x - from.x, to.y - from.y, to.z - from.z} : relative_to(from, to);
  return glm::dvec3(units.x, units.y, units.z) * (1.0 / Position::units_per_meter);
}

/// Moves a position by one step. `remainder` carries each step's rounding error into the next, so that slow motion
/// accumulates.
Position moved_by(const Position& from, const glm::dvec3& meters, glm::dvec3& remainder);

/// A position that keeps its own remainder for `moved_by`.
class MovingPoint {
 public:
  explicit MovingPoint(const Position& start = {}) : position_(start) {}

  void move(const glm::dvec3& meters) { position_ = moved_by(position_, meters, remainder_); }
  [[nodiscard]] const Position& position() const { return position_; }

 private:
  Position position_;
  glm::dvec3 remainder_{0.0};
};

}  // namespace stillpoint::engine
