#pragma once

#include <fmt/format.h>

#include "base/space/attitude.h"
#include "base/space/trigonometry.h"
#include "ground/water/rivers.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {

/// The preset `terra`, read once.
inline const Ground& terra() {
  static const Ground ground = preset_body("terra").ground;
  return ground;
}

/// The keys of a small body with hills, a sea and a drainage layer, after its `shape` keys. It is about `size` wide.
inline std::string drained_keys(const std::string& shape, double size, const std::string& drainage = "") {
  return fmt::format(
      "{}\nsea_level = 0\nlayer = [{{ wavelength = {}, amplitude = {}, octaves = 3 }}, {{ kind = 'drainage', name = "
      "'rivers'{} }}, {{ wavelength = {}, amplitude = {} }}]\n",
      shape, size / 2, std::min(size / 40, 2000.0), drainage, std::min(size / 200, 100.0), std::min(size / 1e4, 2.0));
}

/// Returns a site from an even spread over a body.
inline Site even_site(const Shape& shape, Random& random) {
  if (shape.flat()) return shape.site(random_coordinates(shape, random));
  return shape.site({std::asin(random.between(-1, 1)) / radians_per_degree, random.between(-180, 180)});
}

inline Site random_land(const Ground& ground, Random& random) {
  for (;;) {
    const Site site = even_site(ground.shape(), random);
    if (!ground.water(site).is_wet()) return site;
  }
}

/// Returns the site that is `distance` from another in a random direction.
inline Site site_near(const Shape& shape, const Site& site, double distance, Random& random) {
  return shape.moved(
      site, shape.body_from_local(shape.coordinates(site)) * local_direction(random.between(0, 360), 0) * distance);
}

/// Returns a site in the middle of a random river, in a square of this `extent` around random land.
inline Site random_river(const Ground& ground, Random& random, double extent = 4000.0) {
  for (;;) {
    const Coordinates middle = ground.shape().coordinates(random_land(ground, random));
    const double room = ground.shape().radius() - extent;
    if (ground.shape().flat() && std::max(std::abs(middle.lat), std::abs(middle.lon)) > room) continue;
    const std::vector<RiverLine> rivers = rivers_in(ground, Region::square(ground.shape(), middle, extent), 0.0);
    if (rivers.empty()) continue;
    const std::vector<Location>& points = rivers[random.bits() % rivers.size()].points;
    const Site site = points[random.bits() % points.size()].site;
    if (ground.water(site).kind == WaterKind::river) return site;
  }
}

}  // namespace stillpoint::engine::test
