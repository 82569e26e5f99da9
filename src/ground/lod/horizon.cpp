#include "ground/lod/horizon.h"

#include <cmath>

namespace stillpoint::engine {
namespace {

/// The coarsest mesh's triangles cut this far under the ground, in radii.
constexpr double coarsest_sag = 0.001;

}  // namespace

double horizon_distance(double radius, double altitude) {
  return altitude > 0.0 ? std::sqrt(altitude * (2.0 * radius + altitude)) : 0.0;
}

Horizon::Horizon(const Shape& shape, double lowest, const Position& eye)
    : eye_(eye), radius_(shape.radius()), floor_radius_(shape.polar_radius() * (1.0 - coarsest_sag) + lowest) {
  const double altitude = glm::length(eye - Position{}) - floor_radius_;
  const bool occludes = !shape.flat() && floor_radius_ > 0.0 && altitude > 0.0;
  eye_reach_ = occludes ? horizon_distance(floor_radius_, altitude) : HUGE_VAL;
}

double Horizon::farthest_seen(double highest) const {
  return eye_reach_ + horizon_distance(floor_radius_, radius_ + highest - floor_radius_);
}

double Horizon::safe_travel(double beyond) const {
  // Half is for coming nearer, and half for the horizon, which no climb widens by more than one from the floor does.
  const double half = beyond / 2;
  return half * half / (2.0 * floor_radius_ + half);
}

}  // namespace stillpoint::engine
