#include "ground/lod/horizon.h"

#include <cmath>

namespace stillpoint::engine {
namespace {

/// The coarsest mesh's triangles sag this far below the ground, as a fraction of the radius.
constexpr double coarsest_sag = 0.001;

}  // namespace

double horizon_distance(double radius, double altitude) {
  return altitude > 0.0 ? std::sqrt(altitude * (2.0 * radius + altitude)) : 0.0;
}

Horizon::Horizon(const Shape& shape, double lowest, const Position& eye)
    : eye_(eye), radius_(shape.radius()), floor_radius_(shape.polar_radius() * (1.0 - coarsest_sag) + lowest) {
  const double altitude = glm::length(eye - Position{}) - floor_radius_;
  const bool occludes = !shape.flat() && floor_radius_ > 0.0 && altitude > 0.0;
  eye_horizon_ = occludes ? horizon_distance(floor_radius_, altitude) : HUGE_VAL;
}

double Horizon::max_visible_distance(double highest) const {
  return eye_horizon_ + horizon_distance(floor_radius_, radius_ + highest - floor_radius_);
}

double Horizon::safe_travel(double beyond) const {
  // Half of the distance allows for the eye's approach, and half for the growth of its horizon. A climb widens the
  // horizon most when it starts from the floor sphere.
  const double half = beyond / 2;
  return half * half / (2.0 * floor_radius_ + half);
}

}  // namespace stillpoint::engine
