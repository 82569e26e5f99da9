#pragma once

#include <glm/gtc/quaternion.hpp>

#include "base/space/vectors.h"

namespace stillpoint::engine {

inline const glm::dquat no_rotation(1.0, 0.0, 0.0, 0.0);

/// These convert a rotation vector (the axis times the angle in radians) to a quaternion, and back. `rotation_vector`
/// returns the shorter of the two equivalent rotations.
glm::dquat rotation_by(const glm::dvec3& turn);
glm::dvec3 rotation_vector(const glm::dquat& rotation);

/// Returns the smallest rotation that takes one unit vector to another.
glm::dquat rotation_between(const glm::dvec3& from, const glm::dvec3& to);

/// Returns a right-handed orthonormal basis whose third axis is the unit vector `up`.
glm::dmat3 axes_around(const glm::dvec3& up);

}  // namespace stillpoint::engine
