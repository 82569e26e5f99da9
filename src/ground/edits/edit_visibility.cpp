#include "ground/edits/edit_visibility.h"

#include <algorithm>
#include <utility>

namespace stillpoint::engine::terrain {
namespace {

/// More pieces than this are not looked at one by one.
constexpr std::size_t most_in_sight = 64;
constexpr double steps_a_bank = 8.0;

double half_width(const Piece& piece) { return piece.edit->grading.radius + piece.edit->grading.falloff; }

double distance_to_edit(const std::vector<const Piece*>& pieces, const Edit& edit, const glm::dvec3& point) {
  double distance = HUGE_VAL;
  for (const Piece* piece : pieces) {
    if (piece->edit.get() == &edit) distance = piece->nearest_to(point, distance).distance;
  }
  return distance;
}

}  // namespace

Overlooked overlooked_edits(const EditIndex& edits, const Area& area, double spacing) {
  std::vector<const Piece*> pieces;
  // Many edits on one spot cannot be parted by looking closer.
  if (!edits.find(area, pieces, spacing > 0.1 ? 4 * most_in_sight : SIZE_MAX)) return {spacing, edits.heights()};
  Overlooked overlooked;
  for (const Piece* piece : pieces) {
    if (half_width(*piece) >= 2.0 * spacing) continue;
    overlooked.size = std::max(overlooked.size, std::min(half_width(*piece), spacing));
    overlooked.heights.include(piece->heights);
  }
  return overlooked;
}

Leeway leeway_among_edits(const EditIndex& edits, const Passage& at, double step, double narrowest) {
  std::vector<const Piece*> pieces;
  while (!edits.find({at.foot, step}, pieces, most_in_sight) && step > narrowest) step /= 2;
  Leeway leeway{step};
  const Edit* edit = nullptr;
  double to_road = 0.0;
  for (const Piece* piece : pieces) {
    if (half_width(*piece) < narrowest) continue;
    const Grading& grading = piece->edit->grading;
    const auto [nearest, distance] = piece->nearest_to(at.foot);
    double to_bank = std::max({distance - half_width(*piece), grading.radius - distance, 0.0});
    double over = at.height - nearest->heights.high;
    if (!piece->parts.empty()) {
      // On a wide road, most of a tree's outline lies on the floor of the others, and is no bank.
      if (std::exchange(edit, piece->edit.get()) != piece->edit.get())
        to_road = distance_to_edit(pieces, *edit, at.foot);
      to_bank = std::max(to_bank, grading.radius - to_road);
      // Its banks may be kilometers wide, so the height beside the ray matters, and not that of the road's higher end.
      over = std::max(over, (at.height - nearest->height_at(at.foot)) / (1.0 + piece->grade));
    }
    leeway.room = std::min(leeway.room, std::max(to_bank, over));
    const double across = (to_bank + grading.falloff / steps_a_bank) / std::max(at.level_share, 1e-3);
    // From within a pit, the bank is higher than the level part.
    leeway.step = std::min(leeway.step, distance > half_width(*piece) ? std::max(across, over) : across);
  }
  return leeway;
}

}  // namespace stillpoint::engine::terrain
