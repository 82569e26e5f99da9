#include "ground/edits/edit_visibility.h"

#include <algorithm>

namespace stillpoint::engine::terrain {
namespace {

/// With more pieces than this, a search gives up instead of inspecting each one.
constexpr std::size_t max_inspected_pieces = 256;

}  // namespace

UnsampledEdits unsampled_edits(const Ground& ground, const Area& area, double spacing) {
  UnsampledEdits unsampled;
  if (const OffsetBounds strokes = ground.brushes().bounds(area); strokes.radii.low < 2.0 * spacing) {
    unsampled.size = std::min({strokes.magnitude(), strokes.radii.high, spacing});
    unsampled.offsets = strokes.offsets;
  }
  const EditIndex& edits = ground.edits();
  std::vector<const Piece*> pieces;
  // Edits on one spot never separate at a finer spacing, so the limit is lifted when the spacing is small.
  if (!edits.find(area, pieces, spacing > 0.1 ? max_inspected_pieces : SIZE_MAX))
    return {spacing, edits.heights(), unsampled.offsets};
  for (const Piece* piece : pieces) {
    if (piece->edit->grading.reach() >= 2.0 * spacing) continue;
    unsampled.size = std::max(unsampled.size, std::min(piece->edit->grading.reach(), spacing));
    unsampled.heights.include(piece->heights);
  }
  return unsampled;
}

}  // namespace stillpoint::engine::terrain
