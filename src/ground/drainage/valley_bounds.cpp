// How far a network's ground can be from its samples. The factors are measured, with a margin, and not proved.
// docs/layer-kinds.md, "Drainage", has the formulas.

#include <algorithm>

#include "ground/drainage/local_network.h"
#include "ground/drainage/valleys.h"
#include "ground/landforms/landform.h"

namespace stillpoint::engine::drainage {
namespace {

/// No ground is steeper than this over a distance, on average.
constexpr double steepest_anywhere = 3.0;

/// The extremes among the nodes around an area.
struct Surroundings {
  Range heights = Range::none();
  double upland = -HUGE_VAL;
  float relief = 0.0F;
  float lake_depth = 0.0F;
  float discharge = 0.0F;
  double bend = 0.0;  ///< The largest difference between the sums on the two diagonals of a rhombus.

  explicit Surroundings(const std::array<const Node*, stencil.size()>& nodes) {
    for (const Node* node : nodes) {
      heights.include(node->height);
      upland = std::max<double>(upland, node->upland);
      relief = std::max(relief, node->relief);
      lake_depth = std::max(lake_depth, node->lake_depth);
      discharge = std::max(discharge, node->flow.discharge);
    }
    // Each entry has an edge, and then the two nodes opposite it.
    constexpr std::array<std::array<int, 4>, 15> rhombi{{{1, 2, 0, 3},
                                                         {2, 0, 1, 4},
                                                         {0, 1, 2, 5},
                                                         {0, 5, 1, 6},
                                                         {0, 6, 5, 9},
                                                         {0, 9, 6, 4},
                                                         {0, 4, 9, 2},
                                                         {1, 3, 2, 7},
                                                         {1, 7, 3, 10},
                                                         {1, 10, 7, 5},
                                                         {1, 5, 10, 0},
                                                         {2, 4, 0, 8},
                                                         {2, 8, 4, 11},
                                                         {2, 11, 8, 3},
                                                         {2, 3, 11, 1}}};
    for (const auto& [p, q, r, s] : rhombi)
      bend =
          std::max(bend, std::abs(double{nodes[p]->height} + nodes[q]->height - nodes[r]->height - nodes[s]->height));
  }
};

}  // namespace

ValleyBounds Valleys::bound(const Site& site, double area_radius, double radius, double spacing) {
  const double unit = network_->unit();
  const int finest = network_->finest_level();
  const int sampled = level_for(spacing / unit);
  const double area = area_radius / unit;
  // The samples of a coarse level are averages over about one of its steps.
  const double reach =
      radius / unit + (sampled < finest ? std::max<double>(network_->level(sampled).spacing, spacing / unit) : 0.0);
  if (2.0 * area > network_->level(0).spacing) {
    const double change = std::min(network_->heights().span(), steepest_anywhere * reach) * unit;
    return {{change, change}, 1.0, 2.0 * steepest_anywhere};
  }
  const int level = std::min(level_for(2.0 * area / 0.95), sampled);
  const Lattice::Point point = lattice_.locate(site, face_);
  Surroundings around(stencil_nodes(place(point, level).triangle));
  // The nodes of a coarse level know nothing of the landforms, which count as steep land with a gorge of their height.
  for (std::size_t k = 0; level < network_->landform_level() && k < network_->landforms().size(); ++k) {
    const Landform& landform = *network_->landforms()[k];
    if (!landform.is_near(
            site, area_radius + landform_margin(landform, network_->level(network_->landform_level()).spacing * unit)))
      continue;
    around.relief = 1.0F;
    around.upland = std::max(around.upland, around.heights.high) + landform.heights.span() / unit;
  }
  const double step_length = network_->level(level).spacing;
  const double slope = around.heights.span() / step_length;
  const double steepest = Network::steepest_slope(around.relief);

  if (level < finest) {
    const int shown = level_for(reach);
    const double gorge = std::max(around.upland - around.heights.low, 0.0);
    const double beds =
        2.0 + river_depth({.discharge = around.discharge}) +
        std::max<double>(around.lake_depth, level < network_->river_level() ? 0.5 * std::sqrt(step_length) : 0.0);
    const double hillsides =
        slope + 2.0 * network_->hillside_slope(shown, around.relief) + std::min(gorge / 500.0, 1.5);
    const double span = std::max(around.heights.span(), gorge) + network_->rise_after(level, around.relief);
    const double change =
        (std::min(span, hillsides * reach + 0.5 * network_->rise_after(shown, around.relief)) + std::min(beds, reach)) *
        unit;
    return {{change, change},
            std::min(2.0 * reach / bank_range, 1.0),
            (hillsides + steepest) * std::min(2.0, 2.0 * reach / finest_spacing)};
  }

  // The area is within the smooth surface of a few triangles, and only a crease makes the error grow linearly.
  const double curvature = (2.0 * around.bend / finest_spacing + 0.5 * steepest) / finest_spacing;
  double crease = point.inset * network_->level(0).spacing < 2.0 * area ? 0.3 * slope : 0.0;
  double mark_slope = 0.0;
  if (around.lake_depth > 0.0F) {
    crease += 3.0 * around.lake_depth / finest_spacing;
    mark_slope = 4.0 / finest_spacing + (slope + crease) / 30.0;
  }
  const Banks banks = find_banks(site, point, static_cast<float>(1.2 * area), false);
  const double ragged = std::abs(banks.from_bank) < ragged_range + 1.2 * area ? 1.7 : 1.0;
  if (banks.from_wet_bank < HUGE_VALF) mark_slope = std::max(mark_slope, 1.2 * ragged / bank_range);
  if (banks.from_bank < HUGE_VALF) {
    // A bank steepens with the distance from its river, until it has met the smooth surface.
    const double level_there = banks.cone - bank_slope * double{stretched(banks.from_bank)};
    const double gap = banks.from_bank < 0.9F * bank_range
                           ? std::max(around.heights.high - level_there, 2.0 * (level_there - around.heights.low))
                           : 2.0 * around.heights.span();
    const double farthest = (gap + 6.0) / bank_slope;
    if (stretched(static_cast<float>(banks.from_bank - 1.2 * area)) < farthest) {
      const double stretch =
          1.0 +
          std::clamp<double>(stretched(static_cast<float>(banks.from_bank + 1.2 * area)), 0.0, farthest) / bank_range;
      crease += 1.3 * ragged * bank_slope * stretch * stretch + 0.5 * slope;
    }
  }
  const double change = (slope + crease) * reach + 0.5 * curvature * reach * reach;
  return {{change * unit, (crease + 0.5 * curvature * reach) * reach * unit},
          std::min(mark_slope * reach, 1.0),
          curvature * reach + (crease > 0.0 ? 0.3 * slope * std::min(reach / 25.0, 1.0) : 0.0)};
}

}  // namespace stillpoint::engine::drainage
