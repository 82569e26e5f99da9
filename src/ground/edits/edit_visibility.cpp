#include "ground/edits/edit_visibility.h"

#include <algorithm>
#include <utility>

namespace stillpoint::engine::terrain {
namespace {

/// With more pieces than this, a search gives up or narrows instead of inspecting each one.
constexpr std::size_t max_inspected_pieces = 64;
constexpr double steps_per_bank = 8.0;

double half_width(const Piece& piece) { return piece.edit->grading.radius + piece.edit->grading.falloff; }

double distance_to_edit(const std::vector<const Piece*>& pieces, const Edit& edit, const glm::dvec3& point) {
  double distance = HUGE_VAL;
  for (const Piece* piece : pieces) {
    if (piece->edit.get() == &edit) distance = piece->nearest_to(point, distance).distance;
  }
  return distance;
}

}  // namespace

UnsampledEdits unsampled_edits(const EditIndex& edits, const Area& area, double spacing) {
  std::vector<const Piece*> pieces;
  // Edits on one spot never separate at a finer spacing, so the limit is lifted when the spacing is small.
  if (!edits.find(area, pieces, spacing > 0.1 ? 4 * max_inspected_pieces : SIZE_MAX)) return {spacing, edits.heights()};
  UnsampledEdits unsampled;
  for (const Piece* piece : pieces) {
    if (half_width(*piece) >= 2.0 * spacing) continue;
    unsampled.size = std::max(unsampled.size, std::min(half_width(*piece), spacing));
    unsampled.heights.include(piece->heights);
  }
  return unsampled;
}

StepLimit step_limit_near_edits(const EditIndex& edits, const RayPoint& at, double step, double narrowest) {
  std::vector<const Piece*> pieces;
  while (!edits.find({at.foot, step}, pieces, max_inspected_pieces) && step > narrowest) step /= 2;
  StepLimit limit{step};
  const Edit* edit = nullptr;
  double to_road = 0.0;
  for (const Piece* piece : pieces) {
    if (half_width(*piece) < narrowest) continue;
    const Grading& grading = piece->edit->grading;
    const auto [nearest, distance] = piece->nearest_to(at.foot);
    double to_bank = std::max({distance - half_width(*piece), grading.radius - distance, 0.0});
    double over = at.height - nearest->heights.high;
    if (!piece->parts.empty()) {
      // On a wide road, most of a tree's outline lies on the level part of other trees, and so is not a bank.
      if (std::exchange(edit, piece->edit.get()) != piece->edit.get())
        to_road = distance_to_edit(pieces, *edit, at.foot);
      to_bank = std::max(to_bank, grading.radius - to_road);
      // The banks may be kilometers wide, so the road's height beside the ray matters, not the height of its higher
      // end.
      over = std::max(over, (at.height - nearest->height_at(at.foot)) / (1.0 + piece->grade));
    }
    limit.clearance = std::min(limit.clearance, std::max(to_bank, over));
    const double across = (to_bank + grading.falloff / steps_per_bank) / std::max(at.level_share, 1e-3);
    // From within a pit, the bank is higher than the level part.
    limit.step = std::min(limit.step, distance > half_width(*piece) ? std::max(across, over) : across);
  }
  return limit;
}

}  // namespace stillpoint::engine::terrain
