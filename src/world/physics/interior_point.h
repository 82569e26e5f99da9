#pragma once

#include <array>
#include <functional>

#include "base/range.h"
#include "world/physics/band_matrix.h"

namespace stillpoint::engine::physics {

/// Solves the rows of an island together, by a primal-dual interior-point method with Mehrotra's predictor (Nocedal and
/// Wright, "Numerical Optimization"). Gauss-Seidel sweeps pass a load on by one body at a time, so they leave a tall
/// tower swaying and let a heavy body sink into a light one. The cost of this method does not depend on the masses, and
/// grows linearly with the island's length. It grows with the square of its width, so it is for stacks, chains and
/// machines, and not for large heaps.
///
/// Velocities are scaled so that every body's mass matrix is the identity.
class InteriorPointSolver {
 public:
  using Jacobian = std::array<double, 6>;

  struct Row {
    std::array<int, 2> bodies{-1, -1};  ///< A negative index stands for something immovable.
    std::array<Jacobian, 2> jacobians{};
    double speed = 0.0;         ///< The change of the relative speed that it asks for.
    double softness = 0.0;      ///< The speed that it gives up for each unit of impulse.
    double inverse_mass = 1.0;  ///< The speed that a unit of impulse gives it when it acts alone.
    Range limits;
    double impulse = 0.0;
  };

  /// Orders the bodies breadth first, to keep the matrix narrow. Returns false if it is too wide to be worth solving.
  /// `pairs` are the bodies that share a row.
  bool start(int body_count, std::span<const std::array<int, 2>> pairs);
  /// Finds the rows' impulses, and returns whether it has. Their impulses before the call only set the scale.
  /// `update_limits` is called between iterations, to set the limits that follow the impulses of other rows.
  bool solve(const std::function<void()>& update_limits);

  std::vector<Row> rows;
  double mass = 0.0;  ///< Of the whole island.

 private:
  /// One finite limit of a row.
  struct Bound {
    std::size_t row;
    double sign;  ///< It is 1 for a lower limit, and -1 for an upper one.
    double slack;
    double multiplier;
    double residual = 0.0;  ///< The true distance to the limit, less the slack.
    double target = 0.0;    ///< The product of the slack and the multiplier that the step aims at.
    double slack_step = 0.0;
    double multiplier_step = 0.0;
  };

  /// Sets `vector_` to the sum of each row's Jacobian times `weight(index)`.
  void sum_jacobians(const auto& weight);
  [[nodiscard]] double along(const Row& row) const;
  /// Updates the residuals, and returns the largest error in meters per second.
  double measure();
  bool factor();
  /// Finds the step toward the bounds' targets, and returns the largest share of it that stays within them.
  double find_step();

  std::vector<int> offsets_;  ///< Of each body's six unknowns.
  int width_ = 0;
  BandMatrix matrix_;
  std::vector<Bound> bounds_;
  std::vector<double> vector_;
  // These have a value for each row.
  std::vector<double> excesses_;     ///< The relative speed, less what the row asks for.
  std::vector<double> compliances_;  ///< The row's diagonal in the system of one iteration.
  std::vector<double> steps_;
};

}  // namespace stillpoint::engine::physics
