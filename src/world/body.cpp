#include "world/body.h"

#include <algorithm>

#include <fmt/core.h>

#include "stillpoint/error.h"

namespace stillpoint::engine {

double Body::base_height(double ground_height, Above above) const {
  const std::optional<double>& sea = ground.recipe().sea_level;
  if (above == Above::surface) return std::max(ground_height, sea.value_or(-HUGE_VAL));
  if (above != Above::sea) return above == Above::ground ? ground_height : 0.0;
  if (sea) return *sea;
  throw Error(fmt::format("'{}' has no sea to be above: choose surface or datum, or give it a sea_level", name));
}

Place Body::place(const Coordinates& where, double altitude, Above above) const {
  const Site site = ground.shape().site(where);
  const double height = above == Above::sea || above == Above::datum ? 0.0 : ground.height(site);
  return {ground.shape().position({site, base_height(height, above) + altitude}), where};
}

Place Body::place(const Position& position) const {
  return {position, ground.shape().coordinates(ground.shape().locate(position).site)};
}

double Body::altitude(const Position& position) const {
  Location location = ground.shape().locate(position);
  const double reach = ground.shape().radius();
  location.site.at = glm::clamp(location.site.at, -reach, reach);
  return location.height - base_height(ground.height(location.site), Above::surface);
}

}  // namespace stillpoint::engine
