#include "world/world.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "noise/random.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

template <class Named>
std::size_t find_named(const std::vector<Named>& things, std::string_view name, std::string_view what) {
  constexpr std::size_t most_listed = 20;
  std::string known;
  for (std::size_t index = 0; index < things.size(); ++index) {
    if (things[index].name == name) return index;
    if (index < most_listed) known += (index == 0 ? "choose from " : ", ") + things[index].name;
  }
  throw Error(fmt::format("the world has no {} '{}': {}", what, name, things.empty() ? "add one to its file" : known));
}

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

std::size_t World::find_body(std::string_view name) const { return find_named(bodies, name, "body"); }

const Viewpoint& World::find_viewpoint(std::string_view name) const {
  return viewpoints[find_named(viewpoints, name, "viewpoint")];
}

std::uint64_t World::ground_hash() const {
  Digest digest;
  digest.add_bits(format);
  for (const Body& body : bodies) digest.add_bits(body.ground.hash());
  return digest.value();
}

}  // namespace stillpoint::engine
