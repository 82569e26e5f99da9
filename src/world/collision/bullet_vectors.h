#pragma once

#include <type_traits>

#include <LinearMath/btTransform.h>

#include "base/space/rotation.h"

// Conversions between glm's types and Bullet's.
namespace stillpoint::engine {

static_assert(std::is_same_v<btScalar, double>, "Bullet must be the build in double precision");

inline btVector3 to_bullet(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }
inline glm::dvec3 from_bullet(const btVector3& vector) { return {vector.x(), vector.y(), vector.z()}; }
inline glm::dquat from_bullet(const btQuaternion& turn) { return {turn.w(), turn.x(), turn.y(), turn.z()}; }

inline btTransform to_bullet(const glm::dquat& rotation, const glm::dvec3& origin) {
  return btTransform({rotation.x, rotation.y, rotation.z, rotation.w}, to_bullet(origin));
}

}  // namespace stillpoint::engine
