#include "world/body.h"

#include <algorithm>

#include <fmt/core.h>

#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

double surface_height(const Ground& ground, const Site& site) {
  return std::max(ground.height(site), ground.recipe().sea_level.value_or(-HUGE_VAL));
}

}  // namespace

Place Body::place(const Coordinates& where, double altitude, Above above) const {
  const Site site = ground.shape().site(where);
  const std::optional<double>& sea = ground.recipe().sea_level;
  if (above == Above::sea && !sea) {
    throw Error(fmt::format("'{}' has no sea to be above: choose surface or datum, or give it a sea_level", name));
  }
  const double base = above == Above::surface ? surface_height(ground, site) : 0.0;
  return {ground.shape().position({site, base + (above == Above::sea ? sea.value_or(0.0) : 0.0) + altitude}), where};
}

Place Body::place(const Position& position) const {
  return {position, ground.shape().coordinates(ground.shape().locate(position).site)};
}

double Body::altitude(const Position& position) const {
  Location location = ground.shape().locate(position);
  const double reach = ground.shape().radius();
  location.site.at = glm::clamp(location.site.at, -reach, reach);
  return location.height - surface_height(ground, location.site);
}

}  // namespace stillpoint::engine
