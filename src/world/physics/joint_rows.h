#pragma once

#include <BulletDynamics/ConstraintSolver/btGeneric6DofSpring2Constraint.h>

#include "world/physics/row_solver.h"

namespace stillpoint::engine::physics {

/// One joint during one step. Bullet's six-degree constraint holds the directions in which the joint cannot move. Its
/// limits, spring and motor are further rows, on the one direction that gives the joint its position.
class JointRows {
 public:
  /// Measures the joint, and updates its position.
  JointRows(JointLink& link, RowSolver& solver, double seconds);
  JointRows(const JointRows&) = delete;
  JointRows& operator=(const JointRows&) = delete;

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the constructor makes it.
  btTypedConstraint& constraint() { return *constraint_; }
  /// Call this after `RowSolver::begin_rows`, with the rows that Bullet has made for `constraint`.
  void add_rows(int first_row, int count);
  /// Stores the impulses, the force and the torque in the link.
  void finish() const;

 private:
  void add(RowSolver::Row row, std::size_t slot);
  void add_spring(const RowSolver::Row& along, double stiffness, double damping, double stretch, std::size_t slot);

  JointLink& link_;
  RowSolver& solver_;
  double seconds_;
  /// The row that increases the joint's position. It pushes the joint's second object, as the first one of the row.
  RowSolver::Row along_;
  double unit_ = 1.0;  ///< The meters or radians in a unit of the position.
  std::optional<btGeneric6DofSpring2Constraint> constraint_;
  std::vector<std::pair<int, std::size_t>> rows_;  ///< Each row's number, and its slot in `JointLink::impulses`.
};

}  // namespace stillpoint::engine::physics
