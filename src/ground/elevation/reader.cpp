#include "ground/elevation/reader.h"

#include "ground/elevation/limited_cubic.h"
#include "ground/noise/lanes.h"

namespace stillpoint::engine::elevation {
namespace {

double weight_of(double cover) { return noise::smooth_step(cover / Tile::full_cover); }
double roughness_of(double root) { return root * root * (1.0 / (Tile::full_roughness * Tile::full_roughness)); }

/// Bounds how fast face coordinates change per layout radius. A plane's 1.5 allows for a slope along the diagonal.
double face_rate(const Summary& summary) { return summary.plane_center ? 1.5 : face_per_radian; }

/// Evaluates the limited cubic. `corner` is the low corner of the place's square, in a grid with 2^`depth` steps along
/// a face.
double limited_height(const std::int32_t* corner, const GridPlace& place, int depth) {
  const std::int64_t within_face = (std::int64_t{1} << depth) - 1;
  const auto knot = [&](int i, int j) {
    const bool on_cube_edge = ((place.square.x + i) & within_face) == 0 || ((place.square.y + j) & within_face) == 0;
    return node_knot(corner + std::ptrdiff_t{j} * Tile::side + i, Tile::side, on_cube_edge);
  };
  return hermite({knot(0, 0), knot(1, 0), knot(0, 1), knot(1, 1)}, place.fraction);
}

}  // namespace

DataBounds data_bounds(const Summary& summary, const Extremes& extremes) {
  if (extremes.most_cover == 0) return {};
  const double steps = std::ldexp(face_rate(summary) * Tile::steps / 2, summary.level);
  const double rise = extremes.rise * summary.unit;
  const double bend = extremes.bend * summary.unit;
  // The plain cubic overshoots its nodes, and the limited one reads diagonal neighbors that the extremes leave out.
  const double overshoot = 0.3 * std::min(bend, 2.0 * rise);
  const double roughness = roughness_of(extremes.roughness);
  return {.least_weight = weight_of(extremes.least_cover),
          .most_weight = weight_of(extremes.most_cover),
          .weight_slope = 2.2 * steps * extremes.cover_rise / Tile::full_cover,
          .low = extremes.low * summary.unit - overshoot,
          .high = extremes.high * summary.unit + overshoot,
          // Flattening the surface at a node makes it steeper and more curved between the nodes.
          .slope = (summary.limited ? 1.25 : 1.0) * cubic_steepening * rise * steps,
          // The second term is the curvature of the cube mapping itself.
          .bend = (summary.limited ? 8.0 : 4.0) * bend * steps * steps + 4.0 * rise * steps,
          .roughness = roughness,
          .roughness_slope = 2.0 * roughness * steps};
}

void Reader::open(const std::shared_ptr<const Pyramid>& pyramid) {
  tile_was_missing_ = false;
  if (pyramid_ == pyramid) return;
  pyramid_ = pyramid;
  slots_.fill({});
}

const Tile* Reader::find(const Cell& cell) {
  Slot& slot = slots_[(cell.i + 5 * cell.j + 23 * cell.level + 11 * cell.face) % slots_.size()];
  if (slot.cell != cell) slot = {cell, pyramid_->find(cell)};
  return slot.tile.get();
}

Sample Reader::interpolate(const CubePoint& point, int level, bool cubic, Accuracy mode) {
  // A node has the same values in every tile that contains it, and the coarsest such tile is the likeliest to be
  // loaded.
  if (const int coarsest = std::max(point.node_depth() - Tile::depth, 0); coarsest < level) {
    level = coarsest;
    cubic = false;
  }
  GridPlace place(point, level + Tile::depth);
  const Cell cell{point.face, level, static_cast<int>(place.square.x >> Tile::depth),
                  static_cast<int>(place.square.y >> Tile::depth)};
  const Tile* const tile = find(cell);
  if (tile == nullptr) return {};
  if (tile->head.cell.level < level) {
    if (mode != Accuracy::rough) pyramid_->report_missing(cell, mode == Accuracy::urgent);
    tile_was_missing_ |= mode != Accuracy::rough;
    place = {point, tile->head.cell.level + Tile::depth};
    cubic = false;
  }

  const int index =
      Tile::index(static_cast<int>(place.square.x % Tile::steps), static_cast<int>(place.square.y % Tile::steps));
  const double unit = pyramid_->summary().unit;
  const bool covered = tile->head.extremes.least_cover == Tile::full_cover;
  const double roughness = roughness_of(bilinear(&tile->roughness[index], Tile::side, place.fraction));
  if (cubic || covered) {
    const double weight = covered ? 1.0 : weight_of(bilinear(&tile->cover[index], Tile::side, place.fraction));
    const std::int32_t* const corner = &tile->heights[index];
    const double height = !cubic                        ? bilinear(corner, Tile::side, place.fraction)
                          : pyramid_->summary().limited ? limited_height(corner, place, level + Tile::depth)
                                                        : bicubic(corner, Tile::side, place.fraction);
    return {weight, weight * height * unit + 0.0, weight * roughness};
  }
  // The height of a node with no cover is meaningless, so the heights are weighted before they are interpolated.
  std::array<double, 4> weights{};
  std::array<double, 4> heights{};
  for (int k = 0; k < 4; ++k) {
    const int node = index + k / 2 * Tile::side + k % 2;
    weights[k] = weight_of(tile->cover[node]);
    heights[k] = weights[k] * tile->heights[node];
  }
  const double weight = bilinear(weights.data(), 2, place.fraction);
  return {weight, bilinear(heights.data(), 2, place.fraction) * unit + 0.0, weight * roughness};
}

Sample Reader::at(const CubePoint& point, int level, Accuracy mode) {
  return interpolate(point, level, level == pyramid_->summary().level, mode);
}

DataBounds Reader::around(const Site& site, double angle) {
  const Summary& summary = pyramid_->summary();
  Extremes all;
  int faces = 0;
  bool smooth = true;
  // Past a face's edge, its coordinates change faster.
  const double face_radius = summary.plane_center ? angle
                             : angle > 0.15       ? HUGE_VAL
                                                  : (face_per_radian + 4.0 * angle) * angle;
  const int level = std::clamp(face_radius >= 1.0 ? 0 : -1 - std::ilogb(face_radius + 1e-30), 0, summary.level);
  const double half = std::ldexp(0.5, level);
  for (int face = 0; face < (summary.plane_center ? 1 : 6); ++face) {
    glm::dvec2 point(0.0);
    if (summary.plane_center) {
      point = (glm::dvec2(site.at) - *summary.plane_center) / summary.radius;
      if (std::max(std::abs(point.x), std::abs(point.y)) - face_radius >= 1.0) return {};
    } else if (face_radius < HUGE_VAL) {
      const glm::dvec3 along = face_axes(face).components(site.at);
      if (std::max(std::abs(along.x), std::abs(along.y)) >= along.z * (1.0 + 1e-9 + 2.0 * face_radius)) continue;
      point = face_from_cube(glm::dvec2(along) / along.z);
    }
    ++faces;
    const glm::ivec2 low(glm::clamp((point - face_radius + 1.0) * half, 0.0, 2.0 * half - 1.0));
    const glm::ivec2 high(glm::clamp((point + face_radius + 1.0) * half, 0.0, 2.0 * half - 1.0));
    for (int j = low.y; j <= high.y; ++j) {
      for (int i = low.x; i <= high.x; ++i) {
        const Tile* const tile = find({face, level, i, j});
        all.include(tile != nullptr ? tile->head.extremes : Extremes{.least_cover = 0});
        smooth &= tile == nullptr || tile->head.cell.level == level;
      }
    }
  }
  DataBounds bounds = data_bounds(summary, all);
  if (faces > 1 || !smooth) bounds.bend = HUGE_VAL;
  return bounds;
}

}  // namespace stillpoint::engine::elevation
