#include "ground/water/pits.h"

#include <algorithm>
#include <unordered_set>

#include "base/space/rotation.h"
#include "base/space/trigonometry.h"
#include "ground/water/water.h"

namespace stillpoint::engine {
namespace {

using terrain::Piece;

/// A piece is searched for the sea at this many points on each of this many circles.
constexpr int circle_points = 24;
constexpr int circles = 5;

bool is_pit(const Ground& ground, const Piece& piece) {
  const std::optional<double>& sea = ground.definition().sea_level;
  return sea && piece.heights.low < *sea + ground.max_geoid_offset();
}

/// Calls `visit(center, radius)` for discs that cover the parts of an edit that are below sea level.
template <class Visit>
void for_each_disc(const Ground& ground, const std::shared_ptr<const Edit>& edit, const Visit& visit) {
  const std::function<void(const Piece&)> walk = [&](const Piece& piece) {
    if (!is_pit(ground, piece)) return;
    std::ranges::for_each(piece.parts, walk);
    const double radius = edit->grading.reach();
    const int steps = static_cast<int>(std::min(std::ceil(piece.length / std::max(radius, 0.1)), 64.0));
    for (int k = 0; piece.parts.empty() && k <= steps; ++k)
      visit(piece.from + piece.direction * (piece.length * k / std::max(steps, 1)), radius);
  };
  std::ranges::for_each(terrain::pieces_of(ground.shape(), edit), walk);
}

/// Returns whether an edit covers ground that is under the sea both with and without the edits.
bool touches_sea(const Ground& ground, const Ground& unedited, const std::shared_ptr<const Edit>& edit) {
  const Shape& shape = ground.shape();
  bool touches = false;
  for_each_disc(ground, edit, [&](const glm::dvec3& center, double radius) {
    if (touches) return;
    std::vector<Site> sites{shape.locate(center).site};
    const glm::dmat3 axes = axes_around(shape.up(sites[0]));
    for (int k = 0; k < circles * circle_points; ++k) {
      const SinCos angle = sin_cos(360.0 * k / (circles * circle_points));
      sites.push_back(
          shape.moved(sites[0], axes * glm::dvec3(angle.cos, angle.sin, 0.0) * (radius * (k % circles + 1) / circles)));
    }
    const std::vector<double> before = unedited.heights(sites);
    for (std::size_t k = 0; k < sites.size() && !touches; ++k) {
      const double sea = ground.sea_at(sites[k]);
      touches = before[k] < sea && !is_in_dry_basin(ground, sites[k]) && ground.height(sites[k]) < sea;
    }
  });
  return touches;
}

}  // namespace

bool may_have_pits(const Ground& ground) {
  const std::optional<double>& sea = ground.definition().sea_level;
  return sea && ground.edits().heights().low < *sea + ground.max_geoid_offset();
}

std::vector<std::shared_ptr<const Edit>> joined_pits(const Ground& ground,
                                                     std::vector<std::shared_ptr<const Edit>> edits) {
  std::unordered_set<std::uint64_t> seen;
  for (const auto& edit : edits) seen.insert(edit->id);
  std::vector<const Piece*> pieces;
  for (std::size_t next = 0; next < edits.size(); ++next) {
    for_each_disc(ground, std::shared_ptr(edits[next]), [&](const glm::dvec3& center, double radius) {
      pieces.clear();
      ground.edits().find({center, radius}, pieces);
      for (const Piece* piece : pieces) {
        const Grading& grading = piece->edit->grading;
        if (!seen.contains(piece->edit->id) && is_pit(ground, *piece) &&
            piece->distance_to(center) < radius + grading.radius + grading.falloff) {
          seen.insert(piece->edit->id);
          edits.push_back(piece->edit);
        }
      }
    });
  }
  return edits;
}

bool Pits::is_flooded(const Ground& ground, const std::shared_ptr<const Edit>& edit) {
  const std::scoped_lock lock(mutex_);
  auto& answers = flooded_[ground.requires_tiles() ? 1 : 0];
  if (const auto known = answers.find(edit->id); known != answers.end()) return known->second;
  const std::vector pits = joined_pits(ground, {edit});
  const Ground unedited = ground.without_edits();
  const bool flooded = std::ranges::any_of(pits, [&](const auto& pit) { return touches_sea(ground, unedited, pit); });
  for (const auto& pit : pits) answers[pit->id] = flooded;
  return flooded;
}

bool Pits::is_dry(const Ground& ground, const Site& site) {
  if (!may_have_pits(ground)) return false;
  const glm::dvec3 point = ground.shape().point({site, 0.0});
  std::vector<const Piece*> pieces;
  ground.edits().find({point, 0.0}, pieces);
  const auto pit = std::ranges::find_if(pieces, [&](const Piece* piece) {
    return is_pit(ground, *piece) && piece->distance_to(point) < piece->edit->grading.reach();
  });
  return pit != pieces.end() && !is_flooded(ground, (*pit)->edit);
}

}  // namespace stillpoint::engine
