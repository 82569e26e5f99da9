#pragma once

#include <compare>
#include <cstdint>

#include "base/space/vectors.h"

namespace stillpoint::engine {

/// In meters.
inline constexpr double astronomical_unit = 149597870700.0;

/// A place in some frame, in units of 2^-16 m (15 µm). It reaches ±940 AU with the same precision everywhere.
struct Position {
  static constexpr double units_per_meter = 65536.0;

  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t z = 0;

  friend auto operator<=>(const Position&, const Position&) = default;
};

/// The position nearest to `from` moved by `meters`. Throws on overflow and NaN.
Position operator+(const Position& from, const glm::dvec3& meters);

/// `point` relative to `origin`, and back, with no rounding. Both throw on overflow.
Position relative_to(const Position& origin, const Position& point);
Position placed_at(const Position& origin, const Position& relative);

/// The offset from `from` to `to` in meters: the only way from a position to floating point. Throws on overflow.
inline glm::dvec3 operator-(const Position& to, const Position& from) {
  // Within half of the reach, no difference overflows.
  const auto raised = [](std::int64_t units) { return static_cast<std::uint64_t>(units) + (std::uint64_t{1} << 62); };
  const bool near =
      (raised(to.x) | raised(to.y) | raised(to.z) | raised(from.x) | raised(from.y) | raised(from.z)) >> 63 == 0;
  const Position units = near ? Position{to.x - from.x, to.y - from.y, to.z - from.z} : relative_to(from, to);
  return glm::dvec3(units.x, units.y, units.z) * (1.0 / Position::units_per_meter);
}

/// `remainder` carries what each step rounds away to the next, so that slow motion adds up.
Position moved_by(const Position& from, const glm::dvec3& meters, glm::dvec3& remainder);

/// A position with its remainder.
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
