#include "base/space/stepped_origin.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/checks.h"
#include "base/errors.h"

namespace stillpoint::engine {
namespace {

constexpr std::array axes{&Position::x, &Position::y, &Position::z};

std::int64_t units_of(std::string_view what, double meters, double least = 0.0) {
  return std::llround(check_range(what, meters, least, 1e12) * Position::units_per_meter);
}

}  // namespace

SteppedOrigin::SteppedOrigin(const Options& options)
    : step_(units_of("the step", options.step, 0.001)),
      shift_distance_((step_ + 1) / 2 + units_of("the hysteresis", options.hysteresis)),
      limit_(shift_distance_ + units_of("the range", options.range) + units_of("the margin", options.margin)) {
  if (check_range("the largest object", options.largest_object, 0.0, 1e12) < options.margin) return;
  throw_error("the margin is {} m, so an object of {} m could show where it is not: give a larger margin",
              options.margin, options.largest_object);
}

Position SteppedOrigin::offset_of(const Position& position) const {
  Position offset;
  for (const auto axis : axes) {
    offset.*axis = subtraction_overflows(position.*axis, origin_.*axis) ? (position.*axis < 0 ? INT64_MIN : INT64_MAX)
                                                                        : position.*axis - origin_.*axis;
    offset.*axis = std::clamp(offset.*axis, -limit_ - 1, limit_ + 1);
  }
  return offset;
}

bool SteppedOrigin::follow(const Position& camera) {
  const Position offset = offset_of(camera);
  Position next = origin_;
  for (const auto axis : axes) {
    if (std::abs(offset.*axis) <= shift_distance_) continue;
    const std::int64_t rest = camera.*axis % step_;
    Position rounding;
    if (2 * std::abs(rest) > step_) rounding.*axis = rest < 0 ? -step_ : step_;
    next.*axis = camera.*axis - rest;
    next = placed_at(next, rounding);
  }
  return std::exchange(origin_, next) != next;
}

std::optional<glm::dvec3> SteppedOrigin::culled(const Position& position) const {
  const Position offset = offset_of(position);
  if (std::ranges::any_of(axes, [&](auto axis) { return std::abs(offset.*axis) > limit_; })) return std::nullopt;
  return offset - Position{};
}

glm::dvec3 SteppedOrigin::clamped(const Position& position) const {
  const double limit = static_cast<double>(limit_) / Position::units_per_meter;
  return glm::clamp(offset_of(position) - Position{}, -limit, limit);
}

}  // namespace stillpoint::engine
