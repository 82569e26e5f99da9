#include "ground/edits/brush_tile.h"

#include <algorithm>
#include <numbers>

namespace stillpoint::engine::terrain {
namespace {

/// A brush's radius is from 14 to 46 cells of its lattice.
constexpr double cells_per_radius = 14.0;
/// A step on a face's plane covers at most this many times as much ground, where a stroke can reach.
constexpr double max_face_stretch = 2.0;

/// Calls `visit(own, theirs)` with the indices of each node that a tile and a stroke's lattice share.
template <class Visit>
void for_each_shared_node(const BrushTile& tile, const StrokeLattice& lattice, const Visit& visit) {
  const glm::ivec2 shift(Index2(tile.corner) - std::int64_t{1} - lattice.first);
  const glm::ivec2 low = glm::max(-shift, 0);
  const glm::ivec2 high = glm::min(lattice.side - shift, BrushTile::side);
  for (int j = low.y; j < high.y; ++j) {
    for (int i = low.x; i < high.x; ++i) visit(j * BrushTile::side + i, (j + shift.y) * lattice.side + i + shift.x);
  }
}

/// The spline's derivatives are averages of the nodes' differences.
OffsetBounds measure_offsets(const BrushTile::Offsets& offsets, double cells_per_meter) {
  constexpr int side = BrushTile::side;
  const auto at = [&](int k) { return static_cast<double>(static_cast<std::int32_t>(offsets.nodes[k])); };
  Range values;
  double step = 0.0;
  double bend = 0.0;
  double twist = 0.0;
  for (int j = 0; j < side; ++j) {
    for (int i = 0, k = j * side; i < side; ++i, ++k) {
      values.include(at(k));
      if (i > 0) step = std::max(step, std::abs(at(k) - at(k - 1)));
      if (j > 0) step = std::max(step, std::abs(at(k) - at(k - side)));
      if (i > 1) bend = std::max(bend, std::abs(at(k) - 2.0 * at(k - 1) + at(k - 2)));
      if (j > 1) bend = std::max(bend, std::abs(at(k) - 2.0 * at(k - side) + at(k - 2 * side)));
      if (i > 0 && j > 0) twist = std::max(twist, std::abs(at(k) - at(k - 1) - at(k - side) + at(k - side - 1)));
    }
  }
  const double radius = cells_per_radius / cells_per_meter;
  return {{values.low * meters_per_offset, values.high * meters_per_offset},
          std::numbers::sqrt2 * step * meters_per_offset * cells_per_meter,
          (bend + twist) * meters_per_offset * cells_per_meter * cells_per_meter,
          {radius, 2.0 * radius}};
}

const BrushTile::Offsets* offsets_after(const BrushTile* tile, std::uint64_t after) {
  if (tile == nullptr) return nullptr;
  const auto found = std::ranges::find(tile->offsets, after, &BrushTile::Offsets::after);
  return found == tile->offsets.end() ? nullptr : found->get();
}

}  // namespace

void BrushTile::add_offsets(const StrokeNodes& stroke, std::uint64_t after, int sign) {
  auto place = std::ranges::lower_bound(offsets, after, {}, &Offsets::after);
  const bool exists = place != offsets.end() && (*place)->after == after;
  const auto sum = exists ? std::make_shared<Offsets>(**place) : std::make_shared<Offsets>(Offsets{.after = after});
  std::uint32_t changed = 0;
  for_each_shared_node(*this, stroke.lattice, [&](int own, int theirs) {
    const auto offset = static_cast<std::uint32_t>(sign * stroke.offsets[theirs]);
    sum->nodes[own] += offset;
    changed |= offset;
  });
  if (changed == 0) return;
  sum->bounds = measure_offsets(*sum, cells_per_meter);
  if (exists) place = offsets.erase(place);
  if (sum->bounds.magnitude() > 0.0) offsets.insert(place, sum);
}

void BrushTile::add_paint(const StrokeNodes& nodes, const Grading& stroke) {
  if (nodes.painted.empty()) return;
  std::shared_ptr<Paint> next;
  for_each_shared_node(*this, nodes.lattice, [&](int own, int theirs) {
    const bool has_surface = stroke.surface && (!paint || paint->surfaces[own].sequence < stroke.sequence);
    const bool has_color = stroke.color && (!paint || paint->colors[own].sequence < stroke.sequence);
    if (!nodes.painted[theirs] || !(has_surface || has_color)) return;
    if (!next) next = paint ? std::make_shared<Paint>(*paint) : std::make_shared<Paint>();
    if (has_surface) next->surfaces[own] = {stroke.sequence, *stroke.surface};
    if (has_color) next->colors[own] = {stroke.sequence, *stroke.color * 255.0F + 0.5F};
  });
  if (next) paint = next;
}

void BrushTile::remove_paint(std::uint64_t sequence) {
  if (!paint) return;
  const auto next = std::make_shared<Paint>(*paint);
  bool is_painted = false;
  for (std::size_t k = 0; k < node_count; ++k) {
    if (next->surfaces[k].sequence == sequence) next->surfaces[k] = {};
    if (next->colors[k].sequence == sequence) next->colors[k] = {};
    is_painted |= next->surfaces[k].sequence != 0 || next->colors[k].sequence != 0;
  }
  paint = is_painted ? next : nullptr;
}

std::shared_ptr<const Edit> tile_difference(const Shape& shape, const BrushTile* first, const BrushTile* second) {
  if (first == second) return nullptr;
  const BrushTile& tile = first != nullptr ? *first : *second;
  Aabb<glm::dvec2> changed;
  const auto include = [&](std::size_t k) { changed.include(glm::dvec2(k % BrushTile::side, k / BrushTile::side)); };
  double change = 0.0;
  for (const auto& [own, other] : {std::pair(first, second), {second, first}}) {
    for (std::size_t n = 0; own != nullptr && n < own->offsets.size(); ++n) {
      const BrushTile::Offsets& offsets = *own->offsets[n];
      const BrushTile::Offsets* const twin = offsets_after(other, offsets.after);
      if (twin == &offsets || (twin != nullptr && own == second)) continue;
      double most = 0.0;
      for (std::size_t k = 0; k < BrushTile::node_count; ++k) {
        const auto difference = static_cast<std::int32_t>(offsets.nodes[k] - (twin != nullptr ? twin->nodes[k] : 0));
        if (difference != 0) include(k);
        most = std::max(most, std::abs(difference * meters_per_offset));
      }
      change += most;
    }
  }
  static const auto unpainted = std::make_shared<const BrushTile::Paint>();
  const auto paint_of = [](const BrushTile* own) {
    return own != nullptr && own->paint ? own->paint.get() : unpainted.get();
  };
  const BrushTile::Paint* const before = paint_of(first);
  const BrushTile::Paint* const after = paint_of(second);
  for (std::size_t k = 0; before != after && k < BrushTile::node_count; ++k) {
    if (before->surfaces[k] != after->surfaces[k] || before->colors[k] != after->colors[k]) include(k);
  }
  if (changed.size().x < 0.0) return nullptr;
  const glm::dvec2 middle = (tile.corner + changed.center() - 0.5) / tile.cells_per_meter;
  const Site site = site_over(shape, tile.face, middle);
  const double radius = glm::length(changed.size() / 2.0 + 1.5) / tile.cells_per_meter;
  const double depth = on_face_plane(shape, tile.face, site).z - max_face_stretch * radius;
  const double stretch =
      shape.flat() ? 1.0 : 1.01 * shape.radius() / std::max(depth, shape.radius() / max_face_stretch);
  const auto difference =
      std::make_shared<Edit>(EditKind::brush, shape.position({site, 0.0}), Grading{.radius = radius * stretch});
  difference->amount = change;
  return difference;
}

}  // namespace stillpoint::engine::terrain
