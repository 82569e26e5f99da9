#include "graphics/cpu/ground_cast.h"

namespace stillpoint::engine::raycast {
namespace {

/// The width of the first cones, in samples.
constexpr int widest_cone = 16;
/// A wide cone stops this many of its own widths from the ground: half its diagonal, and as much again for a slope.
constexpr double wide_margin = 1.3;
/// The spread of a shadow cone is a few times the angular width of Earth's sun, because each halving adds an octave and
/// doubles the steps near a crest.
constexpr double sun_spread = 0.03;
/// Receivers within this many footprints of each other share one shadow cone, from where the cone is that wide.
constexpr double sharing_radius = 3.5;

}  // namespace

std::vector<RayCone> cast_ground(Sampler& sampler, const ImageTile& tile) {
  const glm::dvec3 origin = tile.eye.position - Position{};
  std::vector<RayCone> wider;
  int wider_columns = 0;
  for (int width = widest_cone; width > 0; width /= 2) {
    const glm::ivec2 size = (tile.size + width - 1) / width;
    std::vector<RayCone> cones;
    cones.reserve(static_cast<std::size_t>(size.x) * size.y);
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        const glm::dvec3 direction = tile.direction((glm::dvec2(x, y) + 0.5) * (1.0 * width));
        cones.push_back({.ray = {origin, direction},
                         .spread = width * tile.spread * tile.depth_factor(direction),
                         .start = wider.empty() ? 0.0 : wider[y / 2 * wider_columns + x / 2].distance});
      }
    }
    march_cones(sampler, cones, width > 1 ? wide_margin : 0.0);
    wider = std::move(cones);
    wider_columns = size.x;
  }
  return wider;
}

std::vector<float> sun_visibilities(Sampler& sampler, std::span<const ShadowReceiver> receivers,
                                    const glm::dvec3& sun) {
  // Each receiver marches the first part of its path alone. A run of nearby receivers shares the rest.
  std::vector<RayCone> cones;
  std::vector<std::pair<std::size_t, std::size_t>> parts;
  const ShadowReceiver* leader = nullptr;
  std::size_t shared = 0;
  for (const ShadowReceiver& receiver : receivers) {
    const double own_length = sharing_radius * receiver.footprint / sun_spread;
    RayCone cone{.ray = {receiver.point + receiver.normal * receiver.footprint, sun},
                 .width = receiver.footprint,
                 .spread = sun_spread,
                 .start = 0.8 * own_length};
    if (leader == nullptr || glm::distance(receiver.point, leader->point) > sharing_radius * receiver.footprint) {
      leader = &receiver;
      shared = cones.size();
      cones.push_back(cone);
    }
    cone.start = 2.0 * receiver.footprint;
    cone.ray.range = own_length;
    parts.emplace_back(cones.size(), shared);
    cones.push_back(cone);
  }
  march_cones(sampler, cones);
  const auto visibility_of = [&](std::size_t k) {
    return cones[k].distance < HUGE_VAL ? 0.0 : glm::smoothstep(0.0, 0.6, cones[k].clearance);
  };
  std::vector<float> visibilities;
  visibilities.reserve(parts.size());
  for (const auto& [first, rest] : parts)
    visibilities.push_back(static_cast<float>(std::min(visibility_of(first), visibility_of(rest))));
  return visibilities;
}

}  // namespace stillpoint::engine::raycast
