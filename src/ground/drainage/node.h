#pragma once

#include <cmath>
#include <cstdint>

// A drainage network is computed at full size, in floats, and `Network::unit` then scales it to the body. Lengths and
// heights here are in those full-size meters.
namespace stillpoint::engine::drainage {

/// The distance between the nodes of the finest level.
inline constexpr float finest_spacing = 100.0F;
/// Rivers take their final courses this many levels above the finest.
inline constexpr int levels_below_rivers = 3;
/// The water of a river or a lake is this far below the height of its nodes.
inline constexpr float freeboard = 0.8F;
/// A channel holds water from this discharge on, in m³/s. That is the runoff of 3 km² in a temperate climate.
inline constexpr float least_discharge = 0.05F;
inline constexpr float seconds_per_year = 3.15e7F;

/// The steepness index of Flint's law for the steepest river. One that would have to be steeper cuts a gorge.
inline constexpr float gorge_steepness = 140.0F;

/// Returns about `area` to the power of -0.45, from square roots alone.
inline float flint_factor(float area) {
  const float root = std::sqrt(area);
  return 0.78F * std::sqrt(std::sqrt(std::sqrt(root))) / root;
}

/// What flows through a node.
struct Flow {
  float area = 0.0F;       ///< The catchment, in m².
  float discharge = 0.0F;  ///< In m³/s.

  friend Flow operator+(Flow p, Flow q) { return {p.area + q.area, p.discharge + q.discharge}; }
  [[nodiscard]] Flow at_most(Flow limit) const {
    return {area < limit.area ? area : limit.area, discharge < limit.discharge ? discharge : limit.discharge};
  }
  [[nodiscard]] bool is_wet() const { return discharge >= least_discharge; }
  /// Returns the width of the river. It grows with the root of the discharge, as Leopold and Maddock found ("The
  /// Hydraulic Geometry of Stream Channels and Some Physiographic Implications"), and levels off at what a reach can
  /// hold.
  [[nodiscard]] float width() const {
    const float free = 1.5F + 7.0F * std::sqrt(discharge);
    return free / std::sqrt(1.0F + free * free / (310.0F * 310.0F));
  }
};

/// A node of one level. It drains to a neighbor that is no higher, so the network has no pits.
struct Node {
  /// The direction of a node that drains nowhere: one in the sea, or at the bottom of a closed basin.
  static constexpr std::uint8_t nowhere = 255;

  float height = 0.0F;
  float upland = 0.0F;  ///< The height that the earlier layers gave. A river that is lower has cut a gorge.
  float base = 0.0F;    ///< The height at which the water from here first meets a river, a lake or the sea.
  float relief = 0.0F;  ///< From 0 on a plain to 1 in the steepest range.
  float rain = 0.0F;    ///< The runoff, in meters a year.
  Flow flow;
  Flow side_flow;            ///< What joins here from the side. No inflow but the main one is larger.
  float flood_plain = 0.0F;  ///< How much farther the flood plain of a river extends from here.
  /// Above zero for a node in a lake. All nodes of a lake have one height, and none of their neighbors is lower.
  float lake_depth = 0.0F;
  std::uint32_t seed = 0;

  // The directions to the node that this one drains to, and to its main inflow. A source has a main inflow too, from
  // which a new tributary may come. On the next level, each of the two channels passes through the middle of the
  // triangle on its right (a side of 0) or its left (1), as seen from here.
  std::uint8_t out = nowhere;
  std::uint8_t out_side = 0;
  std::uint8_t in = nowhere;
  std::uint8_t in_side = 0;
  // For how many levels each channel has kept to its line.
  std::uint8_t out_straight = 1;
  std::uint8_t in_straight = 1;
  /// A corner of the icosahedron takes no part in the network, because directions have no meaning there.
  bool is_corner = false;

  [[nodiscard]] bool drains() const { return out != nowhere; }
  [[nodiscard]] bool is_lake() const { return lake_depth > 0.0F; }
  /// No main channel turns by more than 60 degrees, so an inflow that would is counted as a tributary. The node must
  /// drain.
  void avoid_hairpin() {
    constexpr unsigned hairpins = 1U << 1 | 1U << 5 | 1U << 7 | 1U << 11;
    if (in != nowhere && ((hairpins >> (in + 6 - out)) & 1U) == 0) return;
    in = (out + 3) % 6;
    side_flow = flow;
  }
};

/// Scrambles bits. This is the "lowbias32" function of Wellons, "Prospecting for Hash Functions".
inline std::uint32_t scrambled(std::uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
  bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
  return bits ^ (bits >> 16);
}

/// Returns byte `k` of some random bits as a number from 0 to 1.
inline float random_share(std::uint32_t bits, int k) {
  return (static_cast<float>((bits >> (8 * k)) & 255U) + 0.5F) * (1.0F / 256);
}

}  // namespace stillpoint::engine::drainage
