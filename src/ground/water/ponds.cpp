#include "ground/water/ponds.h"

#include <algorithm>

#include "base/space/rotation.h"
#include "base/space/trigonometry.h"
#include "ground/drainage/network.h"
#include "ground/query/sampler.h"
#include "ground/water/water.h"

namespace stillpoint::engine {
namespace {

using terrain::Piece;
using Pads = std::vector<std::shared_ptr<const Edit>>;

/// A larger group of pads makes no pond, so that a query in a town does not survey all of it.
constexpr std::size_t max_joined_pads = 32;
constexpr int max_rim_samples = 8192;
/// Over the level part of a pad, a river's own surface lies this many meters under the ground.
constexpr double sunken = 0.1;

glm::dvec3 center_of(const Edit& pad) { return pad.nodes.front().center - Position{}; }

/// Adds the pads that reach into an area, unless they are listed already or the list is longer than `limit`.
void add_pads(const Ground& ground, const terrain::Area& area, std::size_t limit, Pads& pads) {
  std::vector<const Piece*> pieces;
  ground.edits().find(area, pieces);
  for (const Piece* piece : pieces) {
    if (pads.size() <= limit && is_pad(*piece) &&
        piece->distance_to(area.center) < area.radius + piece->edit->grading.reach() &&
        std::ranges::find(pads, piece->edit) == pads.end())
      pads.push_back(piece->edit);
  }
}

/// Returns a pad and all those that it is joined to, or the first of them if they are too many.
Pads joined_pads(const Ground& ground, const std::shared_ptr<const Edit>& pad) {
  Pads pads{pad};
  for (std::size_t next = 0; next < pads.size() && pads.size() <= max_joined_pads; ++next)
    add_pads(ground, {center_of(*pads[next]), pads[next]->grading.reach()}, max_joined_pads, pads);
  return pads;
}

/// Returns sites around the outside of some pads, close enough together to find the narrowest river.
std::vector<Site> rim_of(const Ground& ground, const Pads& pads) {
  const Shape& shape = ground.shape();
  const double spacing = ground.program().drainage->unit();
  std::vector<Site> sites;
  for (const auto& pad : pads) {
    const Site middle = shape.locate(center_of(*pad)).site;
    const glm::dmat3 axes = axes_around(shape.up(middle));
    const int count = static_cast<int>(std::clamp(6.3 * pad->grading.reach() / spacing, 32.0, 1.0 * max_rim_samples));
    for (int k = 0; k < count; ++k) {
      const SinCos angle = sin_cos(360.0 * k / count);
      const Site site = shape.moved(middle, axes * glm::dvec3(angle.cos, angle.sin, 0.0) * pad->grading.reach());
      const auto covers = [&, point = shape.point({site, 0.0})](const auto& other) {
        return other != pad && glm::distance(point, center_of(*other)) < 0.999 * other->grading.reach();
      };
      if (shape.contains(site) && std::ranges::none_of(pads, covers)) sites.push_back(site);
    }
  }
  return sites;
}

double pond_level(const Ground& ground, const Pads& pads) {
  const std::vector<Site> rim = rim_of(ground, pads);
  Grid grid;
  grid.resize(static_cast<int>(rim.size()), 1);
  for (int k = 0; k < grid.columns; ++k) grid.set_site(k, 0, rim[k]);
  Sampler(ground).sample(grid, 0.0);
  double level = HUGE_VAL;
  bool is_fed = false;
  for (int k = 0; k < grid.columns; ++k) {
    const double sea = is_in_dry_basin(ground, rim[k]) ? -HUGE_VAL : ground.sea_at(rim[k]);
    level = std::min(level, std::max({grid.height[k], grid.inland_water[k].level, sea}));
    is_fed = is_fed || grid.inland_water[k].level > std::max(grid.height[k], sea);
  }
  return is_fed ? level : -HUGE_VAL;
}

}  // namespace

double Ponds::level_of(const Ground& ground, const std::shared_ptr<const Edit>& pad) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = levels_.find(pad->id); known != levels_.end()) return known->second;
  const Pads pads = joined_pads(ground, pad);
  const double level = pads.size() > max_joined_pads ? -HUGE_VAL : pond_level(ground, pads);
  for (const auto& joined : pads) levels_[joined->id] = level;
  return level;
}

InlandWater Ponds::apply(const Ground& ground, const Site& site, InlandWater water) {
  const glm::dvec3 point = ground.shape().point({site, 0.0});
  std::vector<const Piece*> pieces;
  ground.edits().find({point, 0.0}, pieces);
  double pond = -HUGE_VAL;
  for (const Piece* piece : pieces) {
    const double inside = piece->edit->grading.reach() - piece->distance_to(point);
    if (!is_pad(*piece) || inside <= 0.0) continue;
    pond = level_of(ground, piece->edit);
    if (pond == -HUGE_VAL) return water;
    // A river goes down the side of the pad with its bed, and thins out as the bed is leveled.
    const double floor = piece->height - sunken * ground.program().drainage->unit();
    const double weight = noise::smooth_step(inside / piece->edit->grading.falloff);
    if (water.level <= floor) continue;
    water.level += (floor - water.level) * weight;
    water.flow *= static_cast<float>(1.0 - 0.9 * weight);
  }
  if (pond > water.level) std::tie(water.level, water.is_lake) = std::pair(pond, true);
  return water;
}

Pads pads_around(const Ground& ground, std::span<const std::shared_ptr<const Edit>> edits) {
  Pads touched;
  for (const auto& edit : edits) {
    for (const Piece& piece : terrain::pieces_of(ground.shape(), edit)) {
      const glm::dvec3 middle = (piece.from + piece.to()) / 2.0;
      add_pads(ground, {middle, piece.length / 2 + piece.deviation + edit->grading.reach()}, SIZE_MAX, touched);
    }
  }
  Pads all;
  for (const auto& pad : touched) {
    const Pads joined = joined_pads(ground, pad);
    if (joined.size() <= max_joined_pads) all.insert(all.end(), joined.begin(), joined.end());
  }
  std::ranges::sort(all, {}, &Edit::id);
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

}  // namespace stillpoint::engine
