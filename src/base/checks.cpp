#include "base/checks.h"

#include <cmath>
#include <utility>

#include "base/errors.h"
#include "base/space/rotation.h"

namespace stillpoint::engine {
namespace {

/// Divides by the largest component before normalizing, so that no square overflows or underflows. Returns zero for a
/// zero or non-finite vector.
glm::dvec4 unit(const glm::dvec4& vector) {
  const glm::dvec4 size = glm::abs(vector);
  const double largest = glm::max(glm::max(size.x, size.y), glm::max(size.z, size.w));
  if (!std::isfinite(size.x + size.y + size.z + size.w) || largest == 0.0) return glm::dvec4(0.0);
  return glm::normalize(vector / largest);
}

}  // namespace

double check_range(std::string_view what, double value, double low, double high) {
  if (value >= low && value <= high) return value;
  throw_error("{} is {}: give a number from {:.9g} to {:.9g}", what, value, low, high);
}

glm::dvec3 check_length(std::string_view what, const glm::dvec3& vector, double limit) {
  if (glm::length(vector) <= limit) return vector;
  throw_error("{} is ({}, {}, {}): give finite numbers, with a length of {} at most", what, vector.x, vector.y,
              vector.z, limit);
}

glm::vec3 check_color(const glm::vec3& color) {
  for (int channel = 0; channel < 3; ++channel) check_range("a part of the color", color[channel], 0.0, 1.0);
  return color;
}

std::size_t check_body(int body, std::size_t bodies) {
  if (body >= 0 && std::cmp_less(body, bodies)) return static_cast<std::size_t>(body);
  throw_error("there is no body {}: the world has {}, counted from 0", body, bodies);
}

glm::dvec3 check_direction(std::string_view what, const glm::dvec3& vector) {
  const glm::dvec3 direction(unit({vector, 0.0}));
  if (direction != glm::dvec3(0.0)) return direction;
  throw_error("{} is ({}, {}, {}): give finite numbers, not all zero", what, vector.x, vector.y, vector.z);
}

glm::dquat check_rotation(std::string_view what, const glm::dquat& rotation) {
  const glm::dvec4 parts = unit({rotation.x, rotation.y, rotation.z, rotation.w});
  if (parts != glm::dvec4(0.0)) return {parts.w, parts.x, parts.y, parts.z};
  throw_error("{} is ({}, {}, {}, {}): give a finite quaternion, such as (0, 0, 0, 1)", what, rotation.x, rotation.y,
              rotation.z, rotation.w);
}

}  // namespace stillpoint::engine
