#include "ground/lod/patch_reuse.h"

#include <algorithm>

#include "base/space/rotation.h"
#include "ground/edits/edit_visibility.h"

namespace stillpoint::engine {
namespace {

/// Returns where a site is among a cell's texels, or nothing if it is too far from the cell's face.
std::optional<glm::dvec2> texel_point(const Shape& shape, const Cell& cell, const glm::dvec3& site) {
  const glm::dvec3 own =
      shape.flat() ? glm::dvec3(site.x, site.y, shape.radius()) : face_axes(cell.face).components(site);
  if (own.z < 0.3 * shape.radius()) return std::nullopt;
  const glm::dvec2 point = shape.flat() ? glm::dvec2(own) / own.z : face_from_cube(glm::dvec2(own) / own.z);
  const glm::dvec2 low = cell.face_point(0.0, 0.0);
  return (point - low) / (cell.face_point(1.0, 1.0) - low) * double{tile_steps};
}

bool stroke_alters_patch(const Shape& shape, const terrain::Piece& stroke, const Cell& cell) {
  const Site site = shape.locate(stroke.from).site;
  const std::optional<glm::dvec2> center = texel_point(shape, cell, site.at);
  if (!center) return true;
  const glm::dmat3 steps = axes_around(shape.up(site)) * stroke.influence;
  const glm::dvec2 first = texel_point(shape, cell, site.at + steps[0]).value_or(glm::dvec2(HUGE_VAL)) - *center;
  const glm::dvec2 second = texel_point(shape, cell, site.at + steps[1]).value_or(glm::dvec2(HUGE_VAL)) - *center;
  const glm::dvec2 reach = 1.1 * glm::sqrt(first * first + second * second);
  // A tile is shaded from one more sample all around.
  const glm::dvec2 low = glm::max(*center - reach, -1.0);
  const glm::dvec2 high = glm::min(*center + reach, tile_steps + 1.0);
  if (low.x > high.x || low.y > high.y) return false;
  if (std::ceil(low.x) <= high.x && std::ceil(low.y) <= high.y) return true;
  // A patch's margin has a texel's spacing to spare.
  return stroke.edit->amount > 0.25 * shape.cell_width(cell.level) / tile_steps;
}

}  // namespace

bool alters_patch(const Shape& shape, const terrain::EditIndex& changes, const Cell& cell) {
  std::vector<const terrain::Piece*> pieces;
  if (!changes.find(terrain::Area::around(shape, cell), pieces, 256)) return true;
  return std::ranges::any_of(pieces, [&](const terrain::Piece* piece) {
    return piece->edit->kind == EditKind::flatten ||
           (piece->edit->kind == EditKind::brush && stroke_alters_patch(shape, *piece, cell));
  });
}

std::shared_ptr<const PatchTile> with_edit_error(const Ground& ground, std::shared_ptr<const PatchTile> tile) {
  const double spacing = ground.shape().cell_width(tile->cell.level) / tile_steps;
  const terrain::UnsampledEdits edits =
      terrain::unsampled_edits(ground, terrain::Area::around(ground.shape(), tile->cell), spacing);
  // Many strokes that each fit in the margin may not fit together.
  const double lift = std::max(-edits.offsets.low, edits.offsets.high);
  if (edits.size <= tile->error && lift <= 0.25 * spacing) return tile;
  const auto next = std::make_shared<PatchTile>(*tile);
  next->error = std::max(next->error, edits.size);
  for (Range& bounds : next->bounds) bounds = bounds.widened(lift > 0.25 * spacing ? 0.25 * spacing : 0.0);
  return next;
}

std::shared_ptr<const PatchTile> with_room_for(const Shape& shape, const terrain::EditIndex& changes,
                                               const PatchTile& tile) {
  std::vector<const terrain::Piece*> pieces;
  changes.find(terrain::Area::around(shape, tile.cell), pieces);
  double lift = 0.0;
  for (const terrain::Piece* piece : pieces) lift += piece->edit->amount;
  const auto next = std::make_shared<PatchTile>(tile);
  for (Range& bounds : next->bounds) bounds = bounds.widened(lift);
  return next;
}

}  // namespace stillpoint::engine
