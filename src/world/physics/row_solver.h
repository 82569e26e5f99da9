#pragma once

#include <deque>

#include <BulletDynamics/ConstraintSolver/btSequentialImpulseConstraintSolver.h>
#include <BulletDynamics/Dynamics/btRigidBody.h>

#include "world/collision/bullet_vectors.h"
#include "world/physics/constraints.h"
#include "world/physics/interior_point.h"

namespace stillpoint::engine::physics {

/// Bullet's sequential impulse solver, for one island. Coordinates are relative to the island's first rigid body, so
/// precision is the same everywhere and islands need no common origin.
///
/// It adds two things that Bullet lacks, and that tall stacks, chains and heavy loads need. Every row is warm-started,
/// where Bullet does so only for the normals of contacts. And an island that the sweeps do not settle goes to
/// `InteriorPointSolver`.
class RowSolver : public btSequentialImpulseConstraintSolver {
 public:
  /// One constraint on the relative velocity of two rigid bodies. A null one is the ground.
  struct Row {
    RigidBody* first = nullptr;
    RigidBody* second = nullptr;
    glm::dvec3 axis{0.0};  ///< A positive impulse pushes the first one along it, or turns it about it.
    glm::dvec3 arm{0.0};
    glm::dvec3 other_arm{0.0};
    bool turns = false;
    double speed = 0.0;  ///< The relative speed to reach.
    Range impulses{-HUGE_VAL, HUGE_VAL};
    double softness = 0.0;  ///< The speed that is given up for each unit of impulse.
    double start = 0.0;     ///< The impulse to begin with.
    /// The first and the number of the rows that hold a joint between the same two rigid bodies. The row is decoupled
    /// from them.
    std::pair<int, int> locks{};
  };

  /// Makes the range of a row's impulse follow the impulse of another row, the load. The range is `bias`, give or take
  /// `resistance` times the load, and is within `friction` times the load.
  struct Grip {
    int load = -1;
    double friction = 0.0;
    double resistance = 0.0;
    double bias = 0.0;
    int shared_with = -1;  ///< A row that uses up some of the same friction.

    /// `impulse_of(row)` gives a row's present impulse.
    [[nodiscard]] Range limits(const auto& impulse_of) const {
      const double pressure = std::max<double>(impulse_of(load), 0.0);
      double most = friction * pressure;
      if (shared_with >= 0)
        most = std::sqrt(std::max(most * most - std::pow(impulse_of(shared_with), 2), most * most / 4));
      return {std::clamp(bias - resistance * pressure, -most, most),
              std::clamp(bias + resistance * pressure, -most, most)};
    }
  };

  /// Starts on an island. All of its rigid bodies must be added, and then any joints, before `begin_rows`.
  void start(const Island& island, double seconds);
  btRigidBody& add(RigidBody* rigid_body);
  void begin_rows(std::span<btTypedConstraint*> joints);

  /// Returns the number of a new row. The rows of the joints come first, in the joints' order.
  int add(const Row& row, const Grip& grip);
  int add(const Row& row) { return add(row, {}); }
  [[nodiscard]] int rows_of_joint(int index) const { return m_tmpConstraintSizesPool[index].m_numConstraintRows; }
  /// Makes a row of a joint allow for these extra displacements of its two anchors, decouples it from the joint's rows
  /// before it, and warm-starts it.
  void adjust(int row, int first_row, double start, const glm::dvec3& first_shift, const glm::dvec3& second_shift);
  /// Makes a row of a contact resolve a penetration by moving the rigid bodies, with no change of their velocities.
  void push_apart(int row, double separation);

  /// Solves the rows, and writes the velocities and the corrections to the rigid bodies that the island moves.
  void solve();

  [[nodiscard]] double impulse(int row) const { return rows_[row].m_appliedImpulse * mass_unit_; }
  /// Returns the linear and the angular impulse that a row has given to its second rigid body.
  [[nodiscard]] std::pair<glm::dvec3, glm::dvec3> impulses_on_second(int row) const {
    return {from_bullet(rows_[row].m_contactNormal2) * impulse(row),
            from_bullet(rows_[row].m_relpos2CrossNormal) * impulse(row)};
  }

 private:
  [[nodiscard]] glm::dvec3 origin_of(const RigidBody& rigid_body) const;
  void apply(btSolverConstraint& row, double impulse);
  /// Subtracts from a row its coupling with another one that has no limits, as in Gram-Schmidt. One sweep then solves a
  /// joint exactly, where a small weight on a long arm would otherwise take thousands.
  void decouple(btSolverConstraint& row, const btSolverConstraint& lock) const;

  /// Does up to this many Gauss-Seidel sweeps, and returns the largest change of a speed in the last one.
  double sweep(int limit);
  /// Returns whether it has found the impulses.
  bool solve_directly();

  const Island* island_ = nullptr;
  btContactSolverInfo info_;
  double mass_unit_ = 1.0;  ///< Bullet takes very small inverse masses for zero, so masses are relative to this one.
  btRigidBody ground_{0.0, nullptr, nullptr};
  std::deque<btRigidBody> body_pool_;
  std::vector<RigidBody*> rigid_bodies_;
  std::vector<btCollisionObject*> bodies_;
  std::vector<btSolverConstraint> rows_;
  std::vector<Grip> grips_;
  InteriorPointSolver direct_;
  std::vector<int> contact_rows_;
  bool penetrates_ = false;
};

}  // namespace stillpoint::engine::physics
