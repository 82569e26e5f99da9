#include "world/site/catalogs.h"

#include "base/checks.h"
#include "base/space/trigonometry.h"
#include "ground/features/craters.h"
#include "ground/features/stones.h"
#include "ground/scatter/scatter_search.h"

namespace stillpoint::engine {
namespace {

/// Checks a search's numbers, and returns the distance between sites that is `radius` along the ground.
double checked_reach(const SiteGround& site, double radius, double min_diameter) {
  check_range("the radius", radius, 0.0, HUGE_VAL);
  check_range("the least diameter", min_diameter, 0.0, 1e9);
  const Shape& shape = site.ground.shape();
  if (shape.flat()) return std::min(radius, 3.0 * shape.radius());
  const double angle = radius / (shape.radius() + site.ground.height(shape.site(site.frame.where)));
  return angle >= pi ? 3.0 * shape.radius() : 2.0 * shape.radius() * sin_cos(angle / 2 / radians_per_degree).sin;
}

template <class Feature>
Feature feature_at(const SiteGround& site, std::uint64_t id, const Location& location) {
  return {id, site.point_of(location), {site.ground.shape().coordinates(location.site), location.height}};
}

template <class Feature>
std::vector<Feature> largest_first(std::vector<Feature> features) {
  std::ranges::sort(features, std::greater(),
                    [](const Feature& feature) { return std::pair(feature.diameter, feature.id); });
  return features;
}

}  // namespace

std::vector<Crater> list_craters(const SiteGround& site, const EastNorth& center, double radius, double min_diameter) {
  const double reach = checked_reach(site, radius, min_diameter);
  std::vector<Crater> craters;
  for (const auto& [disc, profile] : craters_around(site.ground, site.site_at(center), reach, min_diameter)) {
    Crater& crater = craters.emplace_back(feature_at<Crater>(site, disc.id(site.body), {disc.site, disc.ground}));
    std::tie(crater.diameter, crater.depth, crater.age) = std::tuple(2.0 * disc.radius, profile.depth, profile.age);
  }
  return largest_first(std::move(craters));
}

std::vector<Boulder> list_boulders(const SiteGround& site, const EastNorth& center, double radius,
                                   double min_diameter) {
  const double reach = checked_reach(site, radius, min_diameter);
  const Site middle = site.site_at(center);
  std::vector<Boulder> boulders;
  const auto add = [&](std::uint64_t id, const Location& base, double diameter, double height, bool scatter) {
    Boulder& boulder = boulders.emplace_back(feature_at<Boulder>(site, id, base));
    std::tie(boulder.diameter, boulder.height, boulder.scatter) = std::tie(diameter, height, scatter);
  };
  for (const ListedStone& stone : stones_around(site.ground, middle, reach, min_diameter))
    add(stone.disc.id(site.body), {stone.disc.site, stone.base}, stone.diameter, stone.height, false);
  for (const ScatterInstance& rock : scatter_around(site.ground, middle, reach, {min_diameter, HUGE_VAL})) {
    if (rock.rock_diameter() >= min_diameter)
      add(scatter_id(site.body, rock.rule, rock.slot), {rock.site, rock.height}, rock.rock_diameter(),
          rock.rock_height(), true);
  }
  return largest_first(std::move(boulders));
}

}  // namespace stillpoint::engine
