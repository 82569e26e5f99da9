#pragma once

#include <memory>

#include "world/physics/constraints.h"

namespace stillpoint::engine::physics {

class RowSolver;

/// Turns an island's contacts, wheels and joints into rows for Bullet's solver, and stores what comes out.
class Solver {
 public:
  Solver();
  ~Solver();

  /// Changes the velocities in an island so that its constraints hold for `seconds`, and sets each rigid body's
  /// `travel` and corrections and each constraint's impulses. Restitution is applied after `travel` is set, so a bounce
  /// moves an object only in the next step.
  void solve(const Island& island, double seconds);

 private:
  std::unique_ptr<RowSolver> rows_;
};

}  // namespace stillpoint::engine::physics
