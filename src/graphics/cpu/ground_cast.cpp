#include "graphics/cpu/ground_cast.h"

namespace stillpoint::engine::raycast {
namespace {

/// In samples.
constexpr int widest_beam = 16;
/// In its own widths, how near the ground a wide beam may go: half its diagonal, and as much again for a slope.
constexpr double wide_margin = 1.3;
/// A few times the width of the Earth's sun, since each halving adds an octave and doubles the steps near a crest.
constexpr double sun_spread = 0.03;
/// In footprints: once their beams toward the sun are this wide, spots that are this close need only one.
constexpr double sharing = 3.5;

}  // namespace

std::vector<Beam> cast_ground(Sampler& sampler, const Tile& tile) {
  const glm::dvec3 origin = tile.eye.position - Position{};
  std::vector<Beam> wider;
  int wider_columns = 0;
  for (int width = widest_beam; width > 0; width /= 2) {
    const glm::ivec2 size = (tile.size + width - 1) / width;
    std::vector<Beam> beams;
    beams.reserve(static_cast<std::size_t>(size.x) * size.y);
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        const glm::dvec3 direction = tile.direction((glm::dvec2(x, y) + 0.5) * (1.0 * width));
        beams.push_back({.ray = {origin, direction},
                         .spread = width * tile.spread * tile.depth_share(direction),
                         .start = wider.empty() ? 0.0 : wider[y / 2 * wider_columns + x / 2].distance});
      }
    }
    march(sampler, beams, width > 1 ? wide_margin : 0.0);
    wider = std::move(beams);
    wider_columns = size.x;
  }
  return wider;
}

std::vector<float> sun_shares(Sampler& sampler, std::span<const Spot> spots, const glm::dvec3& sun) {
  // Each spot has the first of its way to itself, and a run of close ones shares the rest.
  std::vector<Beam> beams;
  std::vector<std::pair<std::size_t, std::size_t>> parts;
  const Spot* leader = nullptr;
  std::size_t shared = 0;
  for (const Spot& spot : spots) {
    const double own_way = sharing * spot.footprint / sun_spread;
    Beam beam{.ray = {spot.point + spot.normal * spot.footprint, sun},
              .width = spot.footprint,
              .spread = sun_spread,
              .start = 0.8 * own_way};
    if (leader == nullptr || glm::distance(spot.point, leader->point) > sharing * spot.footprint) {
      leader = &spot;
      shared = beams.size();
      beams.push_back(beam);
    }
    beam.start = 2.0 * spot.footprint;
    beam.ray.range = own_way;
    parts.emplace_back(beams.size(), shared);
    beams.push_back(beam);
  }
  march(sampler, beams);
  const auto share_of = [&](std::size_t k) {
    return beams[k].distance < HUGE_VAL ? 0.0 : glm::smoothstep(0.0, 0.6, beams[k].clearance);
  };
  std::vector<float> shares;
  shares.reserve(parts.size());
  for (const auto& [first, rest] : parts)
    shares.push_back(static_cast<float>(std::min(share_of(first), share_of(rest))));
  return shares;
}

}  // namespace stillpoint::engine::raycast
