#include "base/space/position.h"

#include <cmath>

#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

[[noreturn]] void throw_out_of_range() {
  throw Error("a position or offset is out of reach: keep each coordinate finite and within 1.4e14 m (940 AU)");
}

std::int64_t add(std::int64_t a, std::int64_t b) {
  if (b > 0 ? a > INT64_MAX - b : a < INT64_MIN - b) throw_out_of_range();
  return a + b;
}

std::int64_t subtract(std::int64_t a, std::int64_t b) {
  if (subtraction_overflows(a, b)) throw_out_of_range();
  return a - b;
}

/// Rounds to the nearest unit, with halves away from zero.
std::int64_t to_units(double meters) {
  const double units = meters * Position::units_per_meter;
  if (!(std::abs(units) < 0x1p63)) throw_out_of_range();
  const auto whole = static_cast<std::int64_t>(units);
  const double rest = units - static_cast<double>(whole);
  return whole + static_cast<int>(rest >= 0.5) - static_cast<int>(rest <= -0.5);
}

}  // namespace

Position relative_to(const Position& origin, const Position& point) {
  return {subtract(point.x, origin.x), subtract(point.y, origin.y), subtract(point.z, origin.z)};
}

Position placed_at(const Position& origin, const Position& relative) {
  return {add(origin.x, relative.x), add(origin.y, relative.y), add(origin.z, relative.z)};
}

Position operator+(const Position& from, const glm::dvec3& meters) {
  return placed_at(from, {to_units(meters.x), to_units(meters.y), to_units(meters.z)});
}

Position moved_by(const Position& from, const glm::dvec3& meters, glm::dvec3& remainder) {
  const glm::dvec3 wanted = meters + remainder;
  const Position next = from + wanted;
  remainder = wanted - (next - from);
  return next;
}

}  // namespace stillpoint::engine
