#pragma once

#include <string_view>

#include "base/space/vectors.h"

// These functions validate a caller's numbers. Each returns the valid value, or throws an `Error`. `what` names the
// value at the start of the message.
namespace stillpoint::engine {

/// Accepts `low` to `high` inclusive. NaN is outside every range.
double check_range(std::string_view what, double value, double low, double high);
glm::dvec3 check_length(std::string_view what, const glm::dvec3& vector, double limit);
glm::vec3 check_color(const glm::vec3& color);
/// Checks that `body` is a valid index in a world with `bodies` bodies.
std::size_t check_body(int body, std::size_t bodies);

/// Both return the value normalized to a length of 1. A zero or non-finite value is an error.
glm::dvec3 check_direction(std::string_view what, const glm::dvec3& vector);
glm::dquat check_rotation(std::string_view what, const glm::dquat& rotation);

}  // namespace stillpoint::engine
