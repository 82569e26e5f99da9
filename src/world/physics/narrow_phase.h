#pragma once

#include "world/collision/convex_pair.h"
#include "world/physics/broad_phase.h"
#include "world/physics/constraints.h"

namespace stillpoint::engine::physics {

/// Finds the contacts of one rigid body with the objects, rocks and plants around it, including those that it will
/// reach during the step. One instance serves many rigid bodies in turn, and keeps its memory.
class NarrowPhase {
 public:
  /// Starts on a rigid body. Each function below is for the one that was started last.
  void start(RigidBody& rigid_body, double seconds);

  /// Finds the contacts with another rigid body. Returns whether there are any.
  bool add(RigidBody& other);
  void add_scatter();
  /// Returns whether the rigid body overlaps another at any time in the step. It adds no contact.
  bool passes_through(RigidBody& other);

  /// Shortens the rigid body's travel, so that it goes at most `allowed` meters into what was added.
  void limit_travel(double allowed);

  /// Appends a manifold for each obstacle that has contacts. `on_ground` are the rigid body's contacts with the ground.
  void finish(std::span<const ContactPoint> on_ground, std::vector<ContactManifold>& manifolds);

 private:
  /// The contact between two convex pieces.
  struct Patch {
    Convex own;  ///< It is placed where it will be at the time of impact, relative to the other.
    Convex other;
    Obstacle obstacle;
    glm::dvec3 travel;  ///< Of the rigid body in the whole step, relative to the obstacle.
    double time_of_impact;
    double margin;
    ClosestPoints closest;
    bool across_seam = false;  ///< Whether its normal was replaced with that of a neighboring surface.
  };

  void add_pieces(const Convex& own, const Convex& other, const Obstacle& obstacle, const glm::dvec3& travel,
                  double margin);
  void remove_seams(std::span<const ContactPoint> on_ground);
  void add_points(const Patch& patch, std::vector<ContactPoint>& contacts);

  RigidBody* rigid_body_ = nullptr;
  double seconds_ = 0.0;
  std::vector<Patch> patches_;
  std::vector<PairPoint> points_;
};

/// Returns how much nearer to something a rigid body's corners can come in a step by turning. It is capped, because a
/// distant speculative contact of a spinning shape is mostly wrong.
double turning_margin(const RigidBody& rigid_body, double seconds);

}  // namespace stillpoint::engine::physics
