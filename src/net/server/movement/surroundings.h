#pragma once

#include "net/protocol/riding.h"
#include "world/physics/rigid_body.h"

namespace stillpoint::engine::server {

/// The solid things around one player: the objects that can stop it, and the rocks and plants. They are searched for
/// only when the player leaves the area of the last search, and the objects also once a second.
class Surroundings {
 public:
  /// Makes sure that the surroundings cover a sphere around a path.
  void cover(const World& world, Frame frame, const Position& from, const Position& to, double radius);
  /// Searches the same area for scatter again, on this ground.
  void find_scatter(const Ground& ground);
  void forget() { radius_ = -1.0; }

  [[nodiscard]] bool is_empty() const { return objects_.empty() && scatter_.empty(); }

  /// Calls `visit(piece, id)` for each piece that a sphere may touch as it moves from `from` by `travel`. Coordinates
  /// are relative to `origin`. An object that `is_solid` rejects is left out.
  template <class IsSolid, class Visit>
  void for_each_piece(const World& world, const Position& origin, const glm::dvec3& from, const glm::dvec3& travel,
                      double radius, const IsSolid& is_solid, const Visit& visit) const {
    for (const ObjectId& id : objects_) {
      const Object* const object = world.objects.find(id);
      if (object == nullptr || object->frame != frame_) continue;
      const glm::dvec3 place = (object->motion.position - Position{}) - (origin - Position{});
      if (glm::distance(nearest_on_segment(from, travel, place), place) <= object->bounding_radius() + radius &&
          is_solid(*object))
        object->for_each_convex(place, from, travel, radius, [&](const Convex& piece) { visit(piece, id); });
    }
    for (const auto& [id, piece] : scatter_) {
      const glm::dvec3 center = piece.center - (origin - Position{});
      if (glm::distance(nearest_on_segment(from, travel, center), center) <= piece.outer_radius() + radius)
        visit(piece.moved(-(origin - Position{})), id);
    }
  }

 private:
  // The area is a capsule, in meters from the frame's origin.
  Frame frame_;
  glm::dvec3 start_{0.0};
  glm::dvec3 way_{0.0};
  double radius_ = -1.0;
  WorldTime searched_{};
  std::vector<ObjectId> objects_;
  std::vector<physics::ScatterCollider> scatter_;
};

}  // namespace stillpoint::engine::server
