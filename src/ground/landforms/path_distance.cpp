#include "ground/landforms/path_distance.h"

#include <algorithm>

#include "base/errors.h"

namespace stillpoint::engine {

PathDistance::PathDistance(const Shape& shape, std::vector<Site> points, double limit)
    : points_(std::move(points)), curvature_(shape.curvature()), limit_(limit) {
  for (std::size_t k = 0; k + 1 < points_.size(); ++k) {
    const glm::dvec3 chord = points_[k + 1].at - points_[k].at;
    if (glm::length(chord) < 1e-3)
      throw_error("points {} and {} of the path are at one place: remove one", k + 1, k + 2);
    if (glm::length(chord) * curvature_ > 1.0)
      throw_error("points {} and {} of the path are over 60 degrees apart: add one between them", k + 1, k + 2);
    const glm::dvec3 side = glm::normalize(glm::cross(shape.up(points_[k]), chord));
    arcs_.push_back({side, glm::cross(side, shape.up(points_[k])), glm::cross(side, shape.up(points_[k + 1]))});
  }
  balls_.resize(4 * arcs_.size());
  if (!arcs_.empty()) bound(1, 0, arcs_.size());
}

void PathDistance::bound(std::size_t node, std::size_t first, std::size_t end) {
  Ball& ball = balls_[node];
  ball.center = points_[(first + end) / 2].at;
  for (std::size_t k = first; k < end; ++k) {
    const glm::dvec3 middle = (points_[k].at + points_[k + 1].at) / 2.0;
    ball.radius = std::max(ball.radius,
                           glm::distance(ball.center, middle) + 0.51 * glm::distance(points_[k].at, points_[k + 1].at));
  }
  if (end - first == 1) return;
  bound(2 * node, first, (first + end) / 2);
  bound(2 * node + 1, (first + end) / 2, end);
}

double PathDistance::distance_to_arc(std::size_t index, const glm::dvec3& point) const {
  const Arc& arc = arcs_[index];
  const glm::dvec3 from_first = point - points_[index].at;
  const glm::dvec3 from_last = point - points_[index + 1].at;
  if (glm::dot(from_first, arc.first_tangent) <= 0.0 || glm::dot(from_last, arc.last_tangent) >= 0.0)
    return std::min(glm::length(from_first), glm::length(from_last));
  // The distance from the arc's plane is turned into the chord to the arc itself.
  const double aside = std::abs(glm::dot(from_first, arc.side));
  const double sine = std::min(aside * curvature_, 1.0);
  return aside * std::sqrt(2.0 / (1.0 + std::sqrt(1.0 - sine * sine)));
}

void PathDistance::search(std::size_t node, std::size_t first, std::size_t end, const glm::dvec3& point,
                          double& nearest) const {
  const Ball& ball = balls_[node];
  const glm::dvec3 offset = point - ball.center;
  if (glm::dot(offset, offset) >= (nearest + ball.radius) * (nearest + ball.radius)) return;
  if (end - first == 1) {
    nearest = std::min(nearest, distance_to_arc(first, point));
    return;
  }
  const std::size_t middle = (first + end) / 2;
  const bool later_first = glm::dot(offset, arcs_[middle].first_tangent) > 0.0;
  if (later_first) search(2 * node + 1, middle, end, point, nearest);
  search(2 * node, first, middle, point, nearest);
  if (!later_first) search(2 * node + 1, middle, end, point, nearest);
}

double PathDistance::at(const Site& site) const {
  if (arcs_.empty()) return std::min(glm::distance(site.at, points_.front().at), limit_);
  double nearest = limit_;
  search(1, 0, arcs_.size(), site.at, nearest);
  return nearest;
}

}  // namespace stillpoint::engine
