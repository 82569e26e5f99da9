#pragma once

#include <memory>
#include <span>

#include "world/physics/rigid_body.h"

namespace stillpoint::engine::physics {

/// Runs Bullet's sequential impulse solver on one island at a time. Coordinates are relative to the island's first
/// rigid body, so precision is the same everywhere and islands need no common origin.
class Solver {
 public:
  Solver();
  ~Solver();

  /// Changes the velocities in an island so that no contact penetrates within `seconds`, and sets each rigid body's
  /// `travel` and corrections and each contact's impulse. Restitution is applied after `travel` is set, so a bounce
  /// moves an object only in the next step.
  void solve(std::span<ContactManifold* const> island, double seconds);

 private:
  struct Bullet;
  std::unique_ptr<Bullet> bullet_;
};

}  // namespace stillpoint::engine::physics
