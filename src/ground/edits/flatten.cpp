#include "ground/edits/flatten.h"

#include <algorithm>

namespace stillpoint::engine::terrain {
namespace {

using noise::smooth_step;
using Run = std::span<const Piece* const>;

/// An area with more pieces than this is taken to have any height that an edit has.
constexpr std::size_t crowd = 256;
/// Over which a pad's or a road's surface gives way to the ground's.
constexpr double verge = 0.3;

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

double nearest_of(Run run, const glm::dvec3& point) {
  if (run.size() == 1) return run.front()->distance_to(point);
  // Once the likeliest has been searched, the others are mostly ruled out at once.
  const Piece* const likeliest =
      std::ranges::min(run, {}, [&](const Piece* piece) { return piece->least_distance_to(point); });
  double nearest = likeliest->distance_to(point);
  for (const Piece* piece : run) {
    if (piece != likeliest) nearest = piece->nearest_to(point, nearest).distance;
  }
  return nearest;
}

/// Calls `visit(piece, distance)` for the pieces within `reach` of a point, in the order of the path. It goes down to
/// the straight pieces, except under those that `is_enough` accepts, whose distance is then a lower bound.
template <class IsEnough, class Visit>
void for_each_within(std::span<const Piece> pieces, const glm::dvec3& point, double reach, const IsEnough& is_enough,
                     const Visit& visit) {
  for (const Piece& piece : pieces) {
    const double distance = piece.least_distance_to(point);
    if (distance > reach) continue;
    if (piece.parts.empty() || is_enough(piece)) {
      visit(piece, distance);
    } else {
      for_each_within(piece.parts, point, reach, is_enough, visit);
    }
  }
}

double weight_at(const Grading& grading, double distance) {
  return smooth_step((grading.radius + grading.falloff - distance) / grading.falloff);
}

/// The nearest piece's alone would step where two are equally near, inside every bend of a road that climbs.
double height_of(Run run, const glm::dvec3& point, double nearest) {
  const double reach = blend_reach(nearest);
  // The mean of equal heights is that height to the bit, so a level road's pieces need no visit.
  Range heights = Range::none();
  const auto settles_it = [&](const Piece& piece) { return piece.heights.span() == 0.0 || heights.span() > 0.0; };
  const auto include = [&](const Piece& piece, double /*distance*/) { heights.include(piece.heights); };
  for (const Piece* piece : run) {
    if (heights.span() <= 0.0) for_each_within({piece, 1}, point, reach, settles_it, include);
  }
  if (heights.span() == 0.0) return heights.low + 0.0;

  double mean = 0.0;
  double total = 0.0;
  const auto never = [](const Piece& /*piece*/) { return false; };
  const auto add = [&](const Piece& piece, double distance) {
    const double say = smooth_step((reach - distance) / (reach - nearest));
    if (say == 0.0) return;
    total += say;
    mean += (piece.height_at(point) - mean) * (say / total);
  };
  for (const Piece* piece : run) for_each_within({piece, 1}, point, reach, never, add);
  return mean;
}

/// The heights that one edit aims for in an area.
Unevenness target_of(Run run, const Area& area, double nearest, double reach) {
  Range heights = Range::none();
  Range grades = Range::none();
  Unevenness target;
  int count = 0;
  // A tree's own range of heights will do where it is level, or is small beside the area, or is both small beside its
  // distance and about as tight as its pieces' ranges would be.
  const auto is_enough = [&](const Piece& piece) {
    const double size = piece.length + 2.0 * piece.slack;
    return piece.heights.span() == 0.0 || 64.0 * size < area.radius ||
           (16.0 * size < nearest && piece.heights.span() <= 4.0 * piece.grade * size);
  };
  const auto include = [&](const Piece& piece, double /*distance*/) {
    grades.include(std::abs(piece.grade));
    count += piece.parts.empty() ? 1 : 2;
    if (!piece.parts.empty()) return heights.include(piece.heights);
    const double height = piece.height_at(area.center);
    const Range own = Range{height, height}.widened(std::abs(piece.grade) * area.radius);
    heights.include({std::max(own.low, piece.heights.low), std::min(own.high, piece.heights.high)});
    if (own.low < piece.heights.low || own.high > piece.heights.high) target.miss = grades.high * reach;
  };
  for (const Piece* piece : run)
    for_each_within({piece, 1}, area.center, blend_reach(nearest + area.radius) + area.radius, is_enough, include);
  target.heights = heights;
  if (count > 1) {
    const double least = std::max(nearest - area.radius, 0.0);
    const double steepness = grades.high + 4.0 * heights.span() / (blend_reach(least) - least);
    target.miss = std::min(heights.span(), steepness * reach);
  }
  return target;
}

/// Calls `visit(i, point, pieces)` for each of `count` sites that an edit may reach.
template <class SiteAt, class Visit>
void for_each_edited(const Shape& shape, const EditIndex& edits, int count, const SiteAt& site_at, const Visit& visit) {
  glm::dvec3 low(HUGE_VAL);
  glm::dvec3 high(-HUGE_VAL);
  for (int i = 0; i < count; ++i) {
    low = glm::min(low, site_at(i).at);
    high = glm::max(high, site_at(i).at);
  }
  // Sites that lie together mostly have no edit near, which one search tells.
  std::vector<const Piece*> pieces;
  if (edits.find({shape.point({site_at(0), 0.0}), 1.02 * glm::distance(low, high)}, pieces, 0)) return;
  std::vector<glm::dvec3> points(count);
  for (int i = 0; i < count; ++i) points[i] = shape.point({site_at(i), 0.0});
  for (const int i : edits.reached(points)) {
    edits.find({points[i]}, pieces);
    visit(i, points[i], pieces);
  }
}

}  // namespace

void level(const Program& program, int after, Wanted wanted, Block& block) {
  const auto site_at = [&](int i) { return Site{{block.site[0][i], block.site[1][i], block.site[2][i]}}; };
  const auto apply = [&](int i, const glm::dvec3& point, const std::vector<const Piece*>& pieces) {
    for_each_edit(pieces, [&](const Grading& grading, Run run) {
      if (grading.after != after) return;
      const double nearest = nearest_of(run, point);
      const double kept = 1.0 - weight_at(grading, nearest);
      if (kept == 1.0) return;
      const double target = height_of(run, point, nearest);
      block.height[i] = target + (block.height[i] - target) * kept;
      block.broad_height[i] = target + (block.broad_height[i] - target) * kept;
      if (wanted == Wanted::heights || after < std::ssize(program.stages)) return;
      // Or the surface would paint the stones and gullies that are gone.
      for (LayerPlanes& planes : block.layers) planes.output_mark[i] *= kept;
    });
  };
  for_each_edited(program.shape, *block.edits, block.used, site_at, apply);
}

void pave(const Ground& ground, const Grid& grid, int start, int count, Paint& paint) {
  const auto site_at = [&](int i) {
    return Site{{grid.site[0][start + i], grid.site[1][start + i], grid.site[2][start + i]}};
  };
  const auto apply = [&](int i, const glm::dvec3& point, const std::vector<const Piece*>& pieces) {
    for_each_edit(pieces, [&](const Grading& grading, Run run) {
      if (!grading.color && !grading.surface) return;
      const double nearest = nearest_of(run, point);
      if (nearest > run.front()->reach) return;
      const auto cover = static_cast<float>(smooth_step((grading.radius + verge - nearest) / verge));
      for (int channel = 0; grading.color && channel < 3; ++channel) {
        paint.color[channel][i] += ((*grading.color)[channel] - paint.color[channel][i]) * cover;
      }
      for (int type = 0; grading.surface && type < std::ssize(paint.share); ++type) {
        const float own = static_cast<int>(*grading.surface) == type ? 1.0F : 0.0F;
        paint.share[type][i] += (own - paint.share[type][i]) * cover;
      }
    });
  };
  for_each_edited(ground.shape(), ground.edits(), count, site_at, apply);
}

Unevenness leveled(const EditIndex& edits, int after, const Area& area, double reach, Unevenness ground) {
  std::vector<const Piece*> pieces;
  // Many edits on one spot cannot be parted by looking closer.
  if (!edits.find(area, pieces, area.radius > 1.0 ? crowd : SIZE_MAX)) {
    ground.heights.include(edits.heights());
    return {ground.heights, ground.heights.span()};
  }
  for_each_edit(pieces, [&](const Grading& grading, Run run) {
    const double nearest = nearest_of(run, area.center);
    const Range weights{weight_at(grading, nearest + area.radius), weight_at(grading, nearest - area.radius)};
    if (grading.after != after || weights.high == 0.0) return;
    const Unevenness target = target_of(run, area, nearest, reach);
    const double drop = std::max(target.heights.high - ground.heights.low, ground.heights.high - target.heights.low);

    const double change = std::min(weights.span(), 3.0 * reach / grading.falloff);
    double weight_miss = std::min(weights.span(), 1.5 * reach / grading.falloff);
    if (run.front()->edit->nodes.size() == 1 && nearest > area.radius) {
      const double bend = (6.0 / grading.falloff + 1.5 / (nearest - area.radius)) / grading.falloff;
      weight_miss = std::min(weight_miss, 0.5 * bend * reach * reach);
    }
    const double miss = (1.0 - weights.low) * ground.miss + weights.high * target.miss + drop * weight_miss +
                        change * (ground.heights.span() + target.heights.span()) / 4;
    Range heights = Range::none();
    for (const double weight : {weights.low, weights.high}) {
      heights.include(glm::mix(ground.heights.low, target.heights.low, weight));
      heights.include(glm::mix(ground.heights.high, target.heights.high, weight));
    }
    ground = {heights, std::min(miss, heights.span())};
  });
  return ground;
}

}  // namespace stillpoint::engine::terrain
