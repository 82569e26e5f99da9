#pragma once

#include "world/scene/object.h"

namespace stillpoint::engine {

/// How an object's mass is spread, on its own axes.
struct MassProperties {
  glm::dvec3 center{0.0};   ///< The center of mass, relative to the object's position.
  glm::dmat3 inertia{0.0};  ///< The inertia tensor about that center.
  double volume = 0.0;      ///< Parts that overlap count twice.
};

/// The object must not be a mesh.
MassProperties mass_properties(const Object& object);

/// These return each part's share of a compound's mass, and of its fuel. Fuel for which the tanks have no room is
/// spread like the mass.
std::vector<double> part_masses(const Object& compound);
std::vector<double> part_fuels(const Object& compound);

/// Returns the inertia tensor of one kilogram at `arm`.
inline glm::dmat3 point_inertia(const glm::dvec3& arm) {
  return glm::dmat3(glm::dot(arm, arm)) - glm::outerProduct(arm, arm);
}

}  // namespace stillpoint::engine
