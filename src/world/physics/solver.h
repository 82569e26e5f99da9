#pragma once

#include <memory>
#include <span>

#include "world/physics/rigid_body.h"

namespace stillpoint::engine::physics {

/// Bullet's contact solver, given one island at a time in coordinates from that island's own middle. So precision is
/// the same anywhere, and no two islands need share an origin.
class Solver {
 public:
  Solver();
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// Changes the velocities of actors that touch one another so that no gap closes too far in `seconds`. Sets their
  /// `travel` and pushes and each contact's impulse, and only then adds the bounces.
  void solve(std::span<Pair* const> island, double seconds);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace stillpoint::engine::physics
