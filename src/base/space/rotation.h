#pragma once

#include <glm/gtc/quaternion.hpp>

#include "base/space/vectors.h"

namespace stillpoint::engine {

inline const glm::dquat no_rotation(1.0, 0.0, 0.0, 0.0);

/// About a vector, by its length in radians; and back, the short way round.
glm::dquat rotation_by(const glm::dvec3& turn);
glm::dvec3 turn_of(const glm::dquat& rotation);

/// The least that takes one unit vector to another.
glm::dquat rotation_between(const glm::dvec3& from, const glm::dvec3& to);

/// Right-handed axes, of which the third is the unit vector `up`.
glm::dmat3 axes_around(const glm::dvec3& up);

}  // namespace stillpoint::engine
