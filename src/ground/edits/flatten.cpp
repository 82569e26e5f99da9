#include "ground/edits/flatten.h"

#include <algorithm>
#include <utility>

#include "ground/edits/brush_reader.h"

namespace stillpoint::engine::terrain {
namespace {

using noise::smooth_step;
/// The consecutive pieces of one edit, among those that a search found.
using Run = std::span<const Piece* const>;

/// An area with more pieces than this is assumed to have any height that an edit has.
constexpr std::size_t max_bounded_pieces = 256;
/// The distance in meters over which the material of a pad or a road fades into that of the ground.
constexpr double edge_width = 0.3;

/// Calls `visit(grading, run)` for the pieces of each edit in turn.
template <class Visit>
void for_each_edit(const std::vector<const Piece*>& pieces, const Visit& visit) {
  for (auto first = pieces.begin(); first != pieces.end();) {
    const auto& edit = (*first)->edit;
    const auto end = std::find_if(first, pieces.end(), [&](const Piece* piece) { return piece->edit != edit; });
    visit(edit->grading, Run(first, end));
    first = end;
  }
}

/// Returns the distance from a point to the nearest piece of an edit.
double nearest_of(Run run, const glm::dvec3& point) {
  if (run.size() == 1) return run.front()->distance_to(point);
  // Once the likeliest piece has been searched, most of the others are ruled out at once.
  const Piece* const likeliest =
      std::ranges::min(run, {}, [&](const Piece* piece) { return piece->least_distance_to(point); });
  double nearest = likeliest->distance_to(point);
  for (const Piece* piece : run) {
    if (piece != likeliest) nearest = piece->nearest_to(point, nearest).distance;
  }
  return nearest;
}

/// Calls `visit(piece, distance)` for the pieces within `radius` of a point, in the order of the path. It descends to
/// the straight pieces, but stops at a tree that `is_enough` accepts, whose distance is then a lower bound.
template <class IsEnough, class Visit>
void for_each_within(std::span<const Piece> pieces, const glm::dvec3& point, double radius, const IsEnough& is_enough,
                     const Visit& visit) {
  for (const Piece& piece : pieces) {
    const double distance = piece.least_distance_to(point);
    if (distance > radius) continue;
    if (piece.parts.empty() || is_enough(piece)) {
      visit(piece, distance);
    } else {
      for_each_within(piece.parts, point, radius, is_enough, visit);
    }
  }
}

double weight_at(const Grading& grading, double distance) {
  return smooth_step((grading.reach() - distance) / grading.falloff);
}

/// Returns an edit's target height at a point, as a weighted mean over the nearby pieces. The nearest piece alone would
/// leave a step where two are equally near, which happens inside every bend of a road that climbs.
double height_of(Run run, const glm::dvec3& point, double nearest) {
  const double radius = blend_radius(nearest);
  // The mean of equal heights is exactly that height, so the pieces of a level road need not be visited.
  Range heights = Range::none();
  const auto is_decisive = [&](const Piece& piece) { return piece.heights.span() == 0.0 || heights.span() > 0.0; };
  const auto include = [&](const Piece& piece, double /*distance*/) { heights.include(piece.heights); };
  for (const Piece* piece : run) {
    if (heights.span() <= 0.0) for_each_within({piece, 1}, point, radius, is_decisive, include);
  }
  if (heights.span() == 0.0) return heights.low + 0.0;

  double mean = 0.0;
  double total = 0.0;
  const auto never = [](const Piece& /*piece*/) { return false; };
  const auto add = [&](const Piece& piece, double distance) {
    const double weight = smooth_step((radius - distance) / (radius - nearest));
    if (weight == 0.0) return;
    total += weight;
    mean += (piece.height_at(point) - mean) * (weight / total);
  };
  for (const Piece* piece : run) for_each_within({piece, 1}, point, radius, never, add);
  return mean;
}

/// Returns bounds on one edit's target height in an area.
HeightBounds target_of(Run run, const Area& area, double nearest, double radius) {
  Range heights = Range::none();
  Range grades = Range::none();
  double error = 0.0;
  int count = 0;
  // A tree's own range of heights is good enough if the tree is level, if it is small compared with the area, or if it
  // is small compared with its distance and its range is about as tight as those of its pieces would be.
  const auto is_enough = [&](const Piece& piece) {
    const double size = piece.length + 2.0 * piece.deviation;
    return piece.heights.span() == 0.0 || 64.0 * size < area.radius ||
           (16.0 * size < nearest && piece.heights.span() <= 4.0 * piece.grade * size);
  };
  const auto include = [&](const Piece& piece, double /*distance*/) {
    grades.include(std::abs(piece.grade));
    count += piece.parts.empty() ? 1 : 2;
    if (!piece.parts.empty()) return heights.include(piece.heights);
    const double height = piece.height_at(area.center);
    const Range own = Range{height, height}.widened(std::abs(piece.grade) * area.radius);
    heights.include(own.clipped_to(piece.heights));
    if (own.low < piece.heights.low || own.high > piece.heights.high) error = grades.high * radius;
  };
  for (const Piece* piece : run)
    for_each_within({piece, 1}, area.center, blend_radius(nearest + area.radius) + area.radius, is_enough, include);
  if (count <= 1) return {heights, error};
  const double least = std::max(nearest - area.radius, 0.0);
  const double steepness = grades.high + 4.0 * heights.span() / (blend_radius(least) - least);
  return {heights, std::min(heights.span(), steepness * radius)};
}

template <class SiteAt>
Aabb<glm::dvec3> box_around(int count, const SiteAt& site_at) {
  Aabb<glm::dvec3> bounds;
  for (int i = 0; i < count; ++i) bounds.include(site_at(i).at);
  return bounds;
}

/// Calls `visit(i, point, grading, run)` for each of `count` sites, with each edit that may reach it in turn.
template <class SiteAt, class Visit>
void for_each_edited(const Shape& shape, const EditIndex& edits, int count, const SiteAt& site_at, const Visit& visit) {
  if (edits.empty()) return;
  const Aabb<glm::dvec3> bounds = box_around(count, site_at);
  // Sites that lie close together mostly have no edit nearby, and one search shows that.
  std::vector<const Piece*> pieces;
  if (edits.find({shape.point({site_at(0), 0.0}), 1.02 * glm::length(bounds.size())}, pieces, 0)) return;
  std::vector<glm::dvec3> points(count);
  for (int i = 0; i < count; ++i) points[i] = shape.point({site_at(i), 0.0});
  for (const int i : edits.reached(points)) {
    edits.find({points[i]}, pieces);
    for_each_edit(pieces, [&](const Grading& grading, Run run) { visit(i, points[i], grading, run); });
  }
}

}  // namespace

void apply_flattening(const Program& program, int after, Wanted wanted, Block& block) {
  const auto site_at = [&](int i) { return block.site_at(i); };
  std::optional<BrushReader> brushes;
  if (after == std::ssize(program.layers) && !block.brushes->empty())
    brushes.emplace(program.shape, *block.brushes, box_around(block.used, site_at));
  if (brushes && brushes->empty()) brushes.reset();
  // For each site, the sequence number of the last pad or road that has been applied to it.
  std::vector<std::uint64_t> applied(brushes ? block.used : 0);
  const auto add_strokes = [&](int i, std::uint64_t until) {
    if (!brushes) return;
    const BrushReader::Offset offset = brushes->offset(site_at(i), std::exchange(applied[i], until), until);
    block.height[i] = std::clamp(block.height[i] + offset.height, -max_height, max_height);
    block.landform_height[i] += offset.landform;
  };
  const auto apply = [&](int i, const glm::dvec3& point, const Grading& grading, Run run) {
    if (grading.after != after) return;
    const double nearest = nearest_of(run, point);
    const double kept = 1.0 - weight_at(grading, nearest);
    if (kept == 1.0) return;
    add_strokes(i, grading.sequence);
    const double target = height_of(run, point, nearest);
    block.height[i] = target + (block.height[i] - target) * kept;
    block.landform_height[i] = target + (block.landform_height[i] - target) * kept;
    if (wanted == Wanted::heights || after < std::ssize(program.layers)) return;
    // The marks fade too, or the materials would show the stones and gullies that the edit has removed.
    for (LayerPlanes& planes : block.layers) planes.output_mark[i] *= kept;
  };
  for_each_edited(program.shape, *block.edits, block.used, site_at, apply);
  for (int i = 0; i < std::ssize(applied); ++i) add_strokes(i, UINT64_MAX);
}

double unedited_share(const EditIndex& edits, int layer, const glm::dvec3& point) {
  std::vector<const Piece*> pieces;
  edits.find({point, 0.0}, pieces);
  double share = 1.0;
  for_each_edit(pieces, [&](const Grading& grading, Run run) {
    if (grading.after > layer) share *= 1.0 - weight_at(grading, nearest_of(run, point));
  });
  return share;
}

void blend_edit_materials(const Ground& ground, const Grid& grid, int start, int count, MaterialBlend& blend) {
  const auto site_at = [&](int i) { return grid.site_at(start + i); };
  BrushReader brushes(ground.shape(), ground.brushes(), box_around(count, site_at));
  std::vector<BrushReader::Coat> coats;
  // For each sample, the sequence number up to which its paint has been applied.
  std::vector<std::uint64_t> applied(brushes.empty() ? 0 : count);
  const auto add_paint = [&](int i, std::uint64_t until) {
    if (applied.empty()) return;
    coats.clear();
    brushes.paint(site_at(i), coats);
    std::ranges::sort(coats, {}, &BrushReader::Coat::sequence);
    for (const BrushReader::Coat& coat : coats) {
      if (coat.sequence > applied[i] && coat.sequence < until) blend.cover(i, coat.surface, coat.color, coat.opacity);
    }
    applied[i] = until;
  };
  const auto apply = [&](int i, const glm::dvec3& point, const Grading& grading, Run run) {
    if (!grading.color && !grading.surface) return;
    const double nearest = nearest_of(run, point);
    if (nearest > run.front()->influence) return;
    add_paint(i, grading.sequence);
    blend.cover(i, grading.surface, grading.color,
                static_cast<float>(smooth_step((grading.radius + edge_width - nearest) / edge_width)));
  };
  for_each_edited(ground.shape(), ground.edits(), count, site_at, apply);
  for (int i = 0; i < std::ssize(applied); ++i) add_paint(i, UINT64_MAX);
}

HeightBounds bound_edits(const Program& program, const Block& block, int after, const Area& area, double radius,
                         HeightBounds ground) {
  const EditIndex& edits = *block.edits;
  const OffsetBounds strokes = after == std::ssize(program.layers) ? block.brushes->bounds(area) : OffsetBounds();
  // Any of the strokes may come before the first pad or after any of them, so all are counted at each of those turns.
  const auto add_strokes = [&] {
    ground.heights = {ground.heights.low + strokes.offsets.low, ground.heights.high + strokes.offsets.high};
    ground.error += std::min({strokes.offsets.span(), strokes.slope * radius, 0.5 * strokes.bend * radius * radius});
  };
  add_strokes();
  std::vector<const Piece*> pieces;
  // Edits on one spot never separate in a smaller area, so the limit is lifted when the area is small.
  if (!edits.find(area, pieces, area.radius > 1.0 ? max_bounded_pieces : SIZE_MAX)) {
    ground.heights.include(edits.heights());
    add_strokes();
    return {ground.heights, ground.heights.span()};
  }
  for_each_edit(pieces, [&](const Grading& grading, Run run) {
    const double nearest = nearest_of(run, area.center);
    const Range weights{weight_at(grading, nearest + area.radius), weight_at(grading, nearest - area.radius)};
    if (grading.after != after || weights.high == 0.0) return;
    const HeightBounds target = target_of(run, area, nearest, radius);
    const double drop = std::max(target.heights.high - ground.heights.low, ground.heights.high - target.heights.low);

    const double change = std::min(weights.span(), 3.0 * radius / grading.falloff);
    double weight_error = std::min(weights.span(), 1.5 * radius / grading.falloff);
    if (run.front()->edit->nodes.size() == 1 && nearest > area.radius) {
      const double bend = (6.0 / grading.falloff + 1.5 / (nearest - area.radius)) / grading.falloff;
      weight_error = std::min(weight_error, 0.5 * bend * radius * radius);
    }
    const double error = (1.0 - weights.low) * ground.error + weights.high * target.error + drop * weight_error +
                         change * (ground.heights.span() + target.heights.span()) / 4;
    Range heights = Range::none();
    for (const double weight : {weights.low, weights.high}) {
      heights.include(glm::mix(ground.heights.low, target.heights.low, weight));
      heights.include(glm::mix(ground.heights.high, target.heights.high, weight));
    }
    ground = {heights, std::min(error, heights.span())};
    add_strokes();
  });
  return ground;
}

}  // namespace stillpoint::engine::terrain
