#include "world/site/terrain.h"

#include "base/checks.h"
#include "ground/materials/shading.h"

namespace stillpoint::engine {

void check_terrain_options(const TerrainOptions& options) {
  check_range("the resolution", options.resolution, 1e-3, 1e7);
  check_range("the treatment of rocks", static_cast<int>(options.rocks.value_or(Rocks::none)), 0,
              static_cast<int>(Rocks::none));
  check_range("the least size", options.min_size.value_or(0.0), 0.0, 1e6);
}

Terrain make_terrain(const SiteGround& site, const Ephemeris& ephemeris, const SiteGrid& grid,
                     const TerrainOptions& options, HullOwner owner) {
  const Rocks rocks = options.rocks.value_or(owner == HullOwner::tile ? Rocks::baked : Rocks::hulls);
  Terrain terrain{grid};
  HullSet set = rocks == Rocks::hulls ? make_hulls(site, grid, options.min_size, owner) : HullSet{{}, HUGE_VALF};
  terrain.hulls = std::move(set.hulls);
  terrain.heights = site.heights(grid, rocks != Rocks::none, set.min_size);

  const Ground colored = rocks != Rocks::none ? site.ground : site.ground.without_stones();
  terrain.colors.resize(3 * terrain.heights.size());
  site.workers.for_each_part(terrain.heights.size(), [&](std::size_t start, std::size_t size) {
    std::vector<Site> sites;
    for (std::size_t k = start; k < start + size; ++k)
      sites.push_back(site.location_of({grid_point(grid, k), terrain.heights[k]}).site);
    for (std::size_t k = start; const Texel& texel : shade_sites(colored, sites, grid.spacing).color) {
      for (int channel = 0; channel < 3; ++channel) terrain.colors[3 * k + channel] = texel[channel];
      ++k;
    }
  });

  const std::size_t middle = static_cast<std::size_t>(grid.rows / 2) * grid.columns + grid.columns / 2;
  const glm::dvec3 point = site.frame.to_body(glm::dvec3(grid_point(grid, middle), terrain.heights[middle]));
  const glm::dvec3 gravity =
      ephemeris.acceleration({static_cast<int>(site.body), true}, point, glm::dvec3(0.0)) * site.frame.body_from_site;
  terrain.gravity = {gravity.x, gravity.y, gravity.z};
  return terrain;
}

}  // namespace stillpoint::engine
