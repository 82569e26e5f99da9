#include "terrain/edit_sight.h"

#include <algorithm>

namespace stillpoint::engine::terrain {
namespace {

/// More pieces than this are not looked at one by one.
constexpr std::size_t most_in_sight = 64;
constexpr double steps_a_bank = 8.0;

double half_width(const Piece& piece) { return piece.edit->grading.radius + piece.edit->grading.falloff; }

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
  for (const Piece* piece : pieces) {
    if (half_width(*piece) < narrowest) continue;
    const Grading& grading = piece->edit->grading;
    const double distance = piece->distance_to(at.foot);
    const double to_bank = std::max({distance - half_width(*piece), grading.radius - distance, 0.0});
    const double over = at.height - piece->heights.high;
    leeway.room = std::min(leeway.room, std::max(to_bank, over));
    const double across = (to_bank + grading.falloff / steps_a_bank) / std::max(at.level_share, 1e-3);
    // From within a pit, the bank is higher than the level part.
    leeway.step = std::min(leeway.step, distance > half_width(*piece) ? std::max(across, over) : across);
  }
  return leeway;
}

}  // namespace stillpoint::engine::terrain
