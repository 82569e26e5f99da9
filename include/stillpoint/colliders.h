#pragma once

#include "stillpoint/world.h"

// Pages the ground's colliders in and out around moving points, for a host that has its own physics engine. See
// docs/colliders.md.
namespace stillpoint {

struct ColliderOptions {
  int body = 0;                   ///< The index of the body. A pager of a `Ground` ignores it.
  double spacing = 1.0;           ///< The vertices are at most this many meters apart, from 0.01 to 10,000.
  double min_scatter_size = 0.5;  ///< As in `Ground::scatter`. With `unlimited`, colliders have no solids.
};

/// Asks for the ground within `radius` meters of the vertical line through `position`. This struct is closed.
struct ColliderRange {
  Position position{};
  double radius = 0.0;
};

/// A box with rounded edges, which is how the built-in physics sees a rock, a bush, a trunk or a crown. It is a capsule
/// along its z axis if the x and y of `half_size` are zero. This struct is closed.
struct ColliderSolid {
  std::uint64_t id = 0;  ///< The `id` of the rock or the plant. A tree's trunk and crown have the same, in that order.
  Vec3 center{};         ///< This and the rotation are on the axes of the collider's vertices.
  Quat rotation{};
  Vec3 half_size{};     ///< Half of the size of the inner box.
  double radius = 0.0;  ///< The solid is every point within this distance of the inner box.
};

/// A piece of ground of 33 by 33 vertices, with the rocks and plants that are rooted in it. Its rows follow the body's
/// grid instead of running east, so that it shares the vertices of its edges with its neighbors.
struct Collider {
  CollisionMesh mesh{};
  std::vector<ColliderSolid> solids{};
};

/// Identifies a collider within one pager. Ids count up from 1, and are never reused.
using ColliderId = std::uint64_t;

struct ColliderChanges {
  std::vector<ColliderId> added{};
  std::vector<ColliderId> dropped{};
};

/// Keeps the colliders that some moving points need. Use it from one thread at a time.
class STILLPOINT_CLASS ColliderPager {
 public:
  /// A pager of a world picks up edits to the ground, and keeps the world alive.
  STILLPOINT_API explicit ColliderPager(const World& world, const ColliderOptions& options = {});
  STILLPOINT_API explicit ColliderPager(const Ground& ground, const ColliderOptions& options = {});
  STILLPOINT_API ~ColliderPager();
  ColliderPager(const ColliderPager&) = delete;
  ColliderPager& operator=(const ColliderPager&) = delete;

  /// Builds the colliders that the ranges lack, on this thread, so they are all there when it returns. It drops those
  /// that are more than half of their width out of range, and replaces those that an edit has changed. Throws `Error`
  /// if the ranges need more than 16,384 colliders.
  STILLPOINT_API ColliderChanges update(std::span<const ColliderRange> ranges);
  /// Returns a collider, which stays valid until it is dropped. Throws `NotFound` for an unknown or dropped id.
  [[nodiscard]] STILLPOINT_API const Collider& collider(ColliderId id) const;
  /// Works like `View::follow`.
  STILLPOINT_API void follow(const Ground& ground);

 private:
  struct State;
  ColliderPager(const ColliderOptions& options, std::function<Ground()> latest);

  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
