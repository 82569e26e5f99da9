#pragma once

#include "ground/drainage/lattice.h"
#include "ground/drainage/node.h"
#include "ground/noise/lanes.h"

// A reach is the curve that a river follows from one node of the rivers' level to the next. Its coordinates are
// full-size meters in the lattice's chart, from the lattice point of the upstream node.
namespace stillpoint::engine::drainage {

/// The distance between the nodes of the rivers' level.
inline constexpr float reach_spacing = finest_spacing * 5.196152F;
/// A reach shapes the ground for this distance from its banks.
inline constexpr float bank_range = 0.2F * reach_spacing;
/// The slope at which a river cuts into higher ground.
inline constexpr float bank_slope = 0.6F;

/// Returns whether a node's outflow is large enough to have a bed, wet or dry, and is not on the sea floor.
inline bool has_reach(const Node& node, float sea) {
  return node.drains() && (node.flow.is_wet() || node.flow.area >= 3e6F) && node.height >= sea;
}

/// Returns the depth in the middle of a river.
inline float river_depth(Flow flow) {
  const float root = std::sqrt(std::sqrt(std::min(flow.discharge, 30000.0F)));
  return 0.25F + 0.3F * root * std::sqrt(root);
}

/// Stretches a distance from a bank so that it is infinite at `bank_range`. Whatever grows with it has no effect there.
inline float stretched(float from_bank) {
  return from_bank > 0.0F ? from_bank * bank_range / std::max(bank_range - from_bank, 1e-3F) : from_bank;
}

/// Returns a curve that is close to sin(π x), and has the same bits on every machine.
inline float wave(float x) {
  const float within = x - 2.0F * noise::nearest_whole(0.5F * x);
  const float parabola = 4.0F * within * (1.0F - std::abs(within));
  return parabola * (0.775F + 0.225F * std::abs(parabola));
}

class Reach {
 public:
  static constexpr int pieces = 64;
  using Floats = std::array<float, pieces + 1>;

  Reach() = default;
  /// `from` must drain to `to`. `is_source` says that no water flows into `from` by its main inflow.
  Reach(const Node& from, const Node& to, bool is_source);

  /// Returns a bound on the distance of a node's banks from the straight line to the next node.
  static float max_deviation(const Node& from) {
    return std::min(0.45F * reach_spacing + from.flow.width(), 0.665F * reach_spacing);
  }
  /// Returns that distance for this reach.
  [[nodiscard]] float deviation() const { return deviation_; }
  [[nodiscard]] bool is_wet() const { return is_wet_; }
  [[nodiscard]] float depth() const { return depth_; }
  [[nodiscard]] float half_width() const { return half_width_; }
  [[nodiscard]] float least_half_width() const { return std::min(half_widths_[0], half_width_); }

  /// These describe the points of the center line, from 0 upstream to `pieces`. The level never rises.
  [[nodiscard]] glm::vec2 point(int k) const { return {x_[k], y_[k]}; }
  [[nodiscard]] double level(int k) const { return end_level_ + rise_[k]; }

  struct Nearest {
    float from_bank = 0.0F;  ///< Negative in the channel.
    /// The level of the water beside the point. It is continuous, even where two bends are equally near.
    double level = 0.0;
    std::array<float, pieces> from_banks{};  ///< The distance from each piece's bank.
  };
  void find_nearest(Simd simd, const glm::vec2& point, Nearest& nearest) const;
  /// Returns how much this reach has to say about the current at a point. It falls to almost 0 at the reach's end,
  /// where the next one takes over.
  [[nodiscard]] float authority(const glm::vec2& point) const;
  /// Returns the velocity of the water at a point in the channel, in m/s.
  [[nodiscard]] glm::vec2 velocity(const glm::vec2& point, const Nearest& nearest) const;

 private:
  void trace(const Node& from, const Node& to, bool is_main, float gradient);

  Floats x_{};
  Floats y_{};
  Floats rise_{};  ///< Above `end_level_`.
  Floats half_widths_{};
  Floats inverse_squares_{};  ///< One over the squared length of the piece that starts at each point.
  double end_level_ = 0.0;
  float half_width_ = 0.0F;
  float depth_ = 0.0F;
  float deviation_ = 0.0F;
  float spill_slope_ = 0.0F;  ///< The level falls this steeply between two bends. It is steeper than the river.
  bool is_wet_ = false;
};

/// Returns the squared distance from a point to the line segment from the origin to `end`, which is 1 long.
inline float squared_distance_to_step(const glm::vec2& point, const glm::vec2& end) {
  const glm::vec2 offset = point - end * noise::saturate(point.x * end.x + point.y * end.y);
  return offset.x * offset.x + offset.y * offset.y;
}

/// Returns a direction as a Cartesian unit vector.
inline glm::vec2 heading(int direction) { return cartesian(step(direction)); }

}  // namespace stillpoint::engine::drainage
