#include "world/physics/interior_point.h"

namespace stillpoint::engine::physics {
namespace {

constexpr int max_iterations = 40;
/// Limits stop following their loads after this many iterations, so that the method is sure to converge.
constexpr int coupled_iterations = 14;
/// The iterations end at the first of these errors, in meters per second. A result within the second is still used.
constexpr double converged_speed = 1e-4;
constexpr double usable_speed = 0.02;
/// This share of each row's inverse mass is added to its diagonal, because the rows of a face are redundant.
constexpr double regularization = 1e-12;
/// An island is solved if the number of its bodies times the square of its bandwidth, in bodies, is at most this, plus
/// this much for each body.
constexpr int base_cost = 4000;
constexpr int cost_per_body = 25;

std::vector<int> breadth_first(const std::vector<std::vector<int>>& neighbors, int first) {
  std::vector<int> order{first};
  std::vector<bool> seen(neighbors.size());
  seen[first] = true;
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const int other : neighbors[order[next]]) {
      if (!seen[other]) order.push_back(other);
      seen[other] = true;
    }
  }
  return order;
}

}  // namespace

bool InteriorPointSolver::start(int body_count, std::span<const std::array<int, 2>> pairs) {
  std::vector<std::vector<int>> neighbors(body_count);
  for (const auto& [a, b] : pairs) {
    neighbors[a].push_back(b);
    neighbors[b].push_back(a);
  }
  const std::vector<int> order = breadth_first(neighbors, breadth_first(neighbors, 0).back());
  if (std::ssize(order) < body_count) return false;
  offsets_.resize(body_count);
  for (int k = 0; k < body_count; ++k) offsets_[order[k]] = 6 * k;
  width_ = 6;
  for (int body = 0; body < body_count; ++body) {
    for (const int other : neighbors[body]) width_ = std::max(width_, offsets_[body] - offsets_[other] + 6);
  }
  return body_count * std::pow(width_ / 6.0, 2) <= base_cost + cost_per_body * body_count;
}

void InteriorPointSolver::sum_jacobians(const auto& weight) {
  vector_.assign(6 * offsets_.size(), 0.0);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const double factor = weight(k);
    for (int side = 0; side < 2; ++side) {
      if (rows[k].bodies[side] < 0) continue;
      double* const own = &vector_[offsets_[rows[k].bodies[side]]];
      for (int i = 0; i < 6; ++i) own[i] += rows[k].jacobians[side][i] * factor;
    }
  }
}

double InteriorPointSolver::along(const Row& row) const {
  double sum = 0.0;
  for (int side = 0; side < 2; ++side) {
    if (row.bodies[side] >= 0)
      sum += std::transform_reduce(row.jacobians[side].begin(), row.jacobians[side].end(),
                                   &vector_[offsets_[row.bodies[side]]], 0.0);
  }
  return sum;
}

double InteriorPointSolver::measure() {
  sum_jacobians([&](std::size_t k) { return rows[k].impulse; });
  double error = 0.0;
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& row = rows[k];
    excesses_[k] = along(row) + row.softness * row.impulse - row.speed;
    // This is the change of speed that a sweep would make.
    const double wanted = std::clamp(row.impulse - excesses_[k] / row.inverse_mass, row.limits.low, row.limits.high);
    const double change = std::abs(wanted - row.impulse) * row.inverse_mass;
    error = change <= error ? error : change;
  }
  for (Bound& bound : bounds_) {
    const Row& row = rows[bound.row];
    // Limits that coincide are moved apart a little, so that there is an interior.
    const double room = 0.01 * converged_speed / row.inverse_mass;
    bound.residual =
        bound.sign * (row.impulse - (bound.sign > 0.0 ? row.limits.low : row.limits.high)) + room - bound.slack;
  }
  return error;
}

bool InteriorPointSolver::factor() {
  for (std::size_t k = 0; k < rows.size(); ++k)
    compliances_[k] = rows[k].softness + regularization * rows[k].inverse_mass;
  for (const Bound& bound : bounds_) compliances_[bound.row] += bound.multiplier / bound.slack;
  matrix_.set_identity(static_cast<int>(6 * offsets_.size()), width_);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Row& row = rows[k];
    for (const auto& [side, other] : {std::pair(0, 0), {1, 1}, {0, 1}, {1, 0}}) {
      if (row.bodies[side] < 0 || row.bodies[other] < 0 || offsets_[row.bodies[other]] > offsets_[row.bodies[side]])
        continue;
      const Jacobian across = row.jacobians[other];
      const double stiffness = 1.0 / compliances_[k];
      for (int i = 0; i < 6; ++i) {
        double* const line = &matrix_.at(offsets_[row.bodies[side]] + i, offsets_[row.bodies[other]]);
        const double factor = stiffness * row.jacobians[side][i];
        for (int j = 0; j < (side == other ? i + 1 : 6); ++j) line[j] += factor * across[j];
      }
    }
  }
  return matrix_.factor();
}

double InteriorPointSolver::find_step() {
  for (std::size_t k = 0; k < rows.size(); ++k) steps_[k] = -excesses_[k];
  for (const Bound& bound : bounds_)
    steps_[bound.row] += bound.sign * (bound.target - bound.multiplier * bound.residual) / bound.slack;
  // By Woodbury's identity, the system of the rows reduces to the banded one of the bodies.
  sum_jacobians([&](std::size_t k) { return steps_[k] / compliances_[k]; });
  matrix_.solve(vector_);
  for (std::size_t k = 0; k < rows.size(); ++k) steps_[k] = (steps_[k] - along(rows[k])) / compliances_[k];
  double overshoot = 0.0;
  for (Bound& bound : bounds_) {
    bound.slack_step = bound.sign * steps_[bound.row] + bound.residual;
    bound.multiplier_step = (bound.target - bound.multiplier * bound.slack_step) / bound.slack - bound.multiplier;
    overshoot = std::max({overshoot, -bound.slack_step / bound.slack, -bound.multiplier_step / bound.multiplier});
  }
  return 1.0 / overshoot;
}

bool InteriorPointSolver::solve(const std::function<void()>& update_limits) {
  for (std::vector<double>* values : {&excesses_, &compliances_, &steps_}) values->resize(rows.size());
  bounds_.clear();
  // The start is well inside the limits: each has room to stop all of the island's momentum.
  double momentum = 0.0;
  double speed = 0.01;
  measure();
  for (std::size_t k = 0; k < rows.size(); ++k) {
    momentum = std::max({momentum, std::abs(rows[k].impulse), rows[k].speed / rows[k].inverse_mass});
    speed = std::max(speed, std::abs(excesses_[k]));
  }
  momentum = std::max(momentum, mass * std::min(speed, 0.2));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    Row& row = rows[k];
    if (row.limits.low > -HUGE_VAL) bounds_.push_back({k, 1.0, momentum, speed});
    if (row.limits.high < HUGE_VAL) bounds_.push_back({k, -1.0, momentum, speed});
    if (row.limits.low == 0.0 && row.limits.high == HUGE_VAL) row.impulse = momentum;
  }

  const auto mean_product = [&](double share) {
    double sum = 0.0;
    for (const Bound& bound : bounds_)
      sum += (bound.slack + share * bound.slack_step) * (bound.multiplier + share * bound.multiplier_step);
    return sum / static_cast<double>(bounds_.size());
  };
  double error = HUGE_VAL;
  int iteration = 0;
  for (;; ++iteration) {
    if (iteration < coupled_iterations) update_limits();
    error = measure();
    if (error <= converged_speed || iteration == max_iterations || !factor()) break;
    for (Bound& bound : bounds_) bound.target = 0.0;
    const double predicted = std::min(find_step(), 1.0);
    double share = 1.0;
    if (!bounds_.empty()) {
      const double product = mean_product(0.0);
      const double target = product * std::max(std::pow(mean_product(predicted) / product, 3), 0.01);
      for (Bound& bound : bounds_) bound.target = target - predicted * bound.slack_step * bound.multiplier_step;
      share = std::min(0.99 * find_step(), 1.0);
    }
    for (std::size_t k = 0; k < rows.size(); ++k) rows[k].impulse += share * steps_[k];
    for (Bound& bound : bounds_) {
      bound.slack += share * bound.slack_step;
      bound.multiplier += share * bound.multiplier_step;
    }
  }
  // A contact that is opening must end with no impulse at all.
  for (std::size_t k = 0; k < rows.size(); ++k) {
    Row& row = rows[k];
    if (row.limits.low == 0.0 && row.impulse * row.inverse_mass < excesses_[k]) row.impulse = 0.0;
  }
  return error <= usable_speed;
}

}  // namespace stillpoint::engine::physics
