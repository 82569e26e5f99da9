#include "ground/water/water_rays.h"

#include <algorithm>

#include "ground/water/water.h"

namespace stillpoint::engine {
namespace {

/// A hit is within this many meters of the water's level, or of where the ray crosses it.
constexpr double precision = 1e-5;
constexpr int max_rounds = 60;

/// The search along one ray for the point at which it goes under the level of the water.
struct Search {
  std::size_t ray = 0;
  double next = 0.0;        ///< The distance to try.
  double under = HUGE_VAL;  ///< The nearest distance that is known to be under the level,
  double depth = 0.0;       ///< and by how much.
  double over = -HUGE_VAL;  ///< The farthest distance before that which is known to be over the level,
  double clearance = 0.0;   ///< and by how much.
};

/// Returns the distance at which a ray is lowest. A ray that skims a large lake is under water there, and may come out
/// again before it ends.
double lowest_distance(const Shape& shape, const Ray& ray) {
  if (shape.flat()) return ray.direction.z < 0.0 ? ray.range : 0.0;
  return std::clamp(-glm::dot(ray.origin, ray.direction), 0.0, ray.range);
}

/// Takes in how far under the level the ray is at `search.next`. Returns false if there is nothing more to try.
bool advance(const Shape& shape, const Ray& ray, const Location& location, double depth, int round, Search& search) {
  if (depth > 0.0) {
    if (search.next == 0.0) return false;
    std::tie(search.under, search.depth) = std::pair(search.next, depth);
  } else if (search.under == HUGE_VAL) {
    const double lowest = lowest_distance(shape, ray);
    return std::exchange(search.next, lowest) > lowest && lowest > 0.0;
  } else {
    std::tie(search.over, search.clearance) = std::pair(search.next, -depth);
  }
  if (search.over < 0.0) {
    // Level water would be met here. Each further round goes farther back, for water that slopes as the ray does.
    const double level = distance_to_level(shape, ray, location.height + depth);
    const double back = level >= 0.0 && level < search.under ? search.under - level : depth;
    search.next = std::max(search.under - back * (round < 2 ? 1.0 : std::ldexp(1.0, round - 1)), 0.0);
    return true;
  }
  const double share =
      round % 3 == 2 || search.clearance == HUGE_VAL ? 0.5 : search.clearance / (search.clearance + search.depth);
  search.next = search.over + (search.under - search.over) * share;
  return true;
}

}  // namespace

std::optional<double> certain_sea_distance(const Ground& ground, const Ray& ray, double radius) {
  const std::optional<double> distance = sea_distance(ground, ray, radius);
  if (!distance || !ground.has_inland_water()) return distance;
  const Site site = ground.shape().locate(ray.at(*distance)).site;
  const bool is_wet = water_over(ground, site, ground.sea_at(site) - 1.0).is_wet();
  return is_wet ? distance : std::nullopt;
}

void cast_at_water(const Ground& ground, std::span<const Ray> rays, double radius,
                   std::span<std::optional<WaterHit>> hits) {
  const Shape& shape = ground.shape();
  std::vector<Search> searches;
  for (std::size_t k = 0; k < rays.size(); ++k) {
    hits[k].reset();
    Ray ray = rays[k];
    if (const std::optional<double> distance = certain_sea_distance(ground, ray, radius)) {
      const Site site = shape.locate(ray.at(*distance)).site;
      hits[k] = {*distance, site, {.ground = -HUGE_VAL, .level = ground.sea_at(site), .kind = WaterKind::sea}};
      ray.range = *distance;
    }
    const double end = ray.range < HUGE_VAL ? ray.range : lowest_distance(shape, ray);
    if (ground.has_inland_water() && end > 0.0 && end < 1e14) searches.push_back({k, end});
  }

  std::vector<Location> locations;
  std::vector<Site> sites;
  std::vector<Water> waters;
  for (int round = 0; !searches.empty(); ++round) {
    locations.clear();
    sites.clear();
    std::erase_if(searches, [&](Search& search) {
      Location location = shape.locate(rays[search.ray].at(search.next));
      if (round == 0 && location.height - radius > ground.height_bounds().high) {
        search.next = lowest_distance(shape, rays[search.ray]);
        location = shape.locate(rays[search.ray].at(search.next));
        if (location.height - radius > ground.height_bounds().high) return true;
      }
      sites.push_back(locations.emplace_back(location).site);
      return false;
    });
    waters.resize(sites.size());
    ground.waters(sites, waters);
    std::size_t index = 0;
    std::erase_if(searches, [&](Search& search) {
      const Location& location = locations[index];
      const Water& water = waters[index++];
      std::optional<WaterHit>& hit = hits[search.ray];
      if (water.kind == WaterKind::sea && hit && round == 0) {
        hit->water = water;
        return true;
      }
      const double depth = shape.contains(location.site) ? water.level + radius - location.height : -HUGE_VAL;
      if ((round > 0 && std::abs(depth) < precision) || search.under - search.over < precision || round == max_rounds) {
        // A ray with a tolerance may end a little way into a dry bank.
        if (water.is_wet() && (!hit || search.next < hit->distance)) hit = {search.next, location.site, water};
        return true;
      }
      return !advance(shape, rays[search.ray], location, depth, round, search);
    });
  }
}

std::optional<WaterHit> cast_at_water(const Ground& ground, const Ray& ray, double radius) {
  std::optional<WaterHit> hit;
  cast_at_water(ground, {&ray, 1}, radius, {&hit, 1});
  return hit;
}

}  // namespace stillpoint::engine
