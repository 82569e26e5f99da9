#pragma once

#include <string_view>

#include "base/space/vectors.h"

// Checks on a caller's numbers. Each gives its value back, or throws an `Error` that begins with `what`.
namespace stillpoint::engine {

/// NaN is outside every range.
double check_range(std::string_view what, double value, double low, double high);
glm::dvec3 check_length(std::string_view what, const glm::dvec3& vector, double limit);
glm::vec3 check_color(const glm::vec3& color);
/// A body's index, in a world of `bodies`.
std::size_t check_body(int body, std::size_t bodies);

/// Scaled to a length of 1. Zero is an error.
glm::dvec3 check_direction(std::string_view what, const glm::dvec3& vector);
glm::dquat check_rotation(std::string_view what, const glm::dquat& rotation);

}  // namespace stillpoint::engine
