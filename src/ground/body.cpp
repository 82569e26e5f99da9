#include "ground/body.h"

#include <algorithm>

#include "base/errors.h"
#include "ground/layers/program.h"
#include "ground/water/water.h"

namespace stillpoint::engine {

double Body::base_height(const Location& on_ground, Above above) const {
  if (above == Above::surface) {
    const Water water =
        ground.program().drainage ? ground.water(on_ground.site) : water_over(ground, on_ground.site, on_ground.height);
    return std::max(on_ground.height, water.level);
  }
  if (above != Above::sea) return above == Above::ground ? on_ground.height : 0.0;
  const std::optional<double>& sea = ground.definition().sea_level;
  if (sea || ground.max_geoid_offset() > 0.0) return sea.value_or(0.0) + ground.geoid_at(on_ground.site);
  throw_error("'{}' has no sea to be above: choose surface or datum, or give it a sea_level", name);
}

Place Body::place(const Coordinates& where, double altitude, Above above) const {
  const Site site = ground.shape().site(where);
  const double height = above == Above::sea || above == Above::datum ? 0.0 : ground.height(site);
  return {ground.shape().position({site, base_height({site, height}, above) + altitude}), where};
}

Place Body::place(const Position& position) const {
  return {position, ground.shape().coordinates(ground.shape().locate(position).site)};
}

double Body::altitude(const Position& position) const {
  Location location = ground.shape().locate(position);
  const double limit = ground.shape().radius();
  location.site.at = glm::clamp(location.site.at, -limit, limit);
  return location.height - base_height({location.site, ground.height(location.site)}, Above::surface);
}

}  // namespace stillpoint::engine
