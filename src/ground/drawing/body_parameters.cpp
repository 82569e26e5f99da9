#include "ground/drawing/body_parameters.h"

#include "base/space/rotation.h"
#include "ground/materials/shading.h"

namespace stillpoint::engine {
namespace {

/// An eye that is this many meters above the ground is clear of any trees.
constexpr double max_canopy_height = 60.0;

/// Averages the forest over about 50 m, so that the light changes gradually on a walk into it.
double canopy_at(const Ground& ground, const Site& site, double height) {
  const glm::dmat3 axes = axes_around(ground.shape().up(site));
  std::vector<Site> sites{site};
  for (const glm::dvec3& way : {axes[0], axes[1], -axes[0], -axes[1]})
    sites.push_back(ground.shape().moved(site, 20.0 * way));
  const Shading shading = shade_sites(ground, sites, 16.0);
  double forest = 0.0;
  for (const Texel& shares : shading.cover) forest += shares.z / (255.0 * static_cast<double>(sites.size()));
  return forest * (1.0 - glm::smoothstep(10.0, max_canopy_height, height - shading.water.front().ground));
}

}  // namespace

BodyParameters body_parameters(const Body& body) {
  const GroundDefinition& definition = body.ground.definition();
  return {
      definition.shape, definition.sea_level,
      definition.sea_level ? *definition.sea_level - body.ground.max_geoid_offset() : body.ground.sampled_range(32).low,
      body.appearance, definition.seed};
}

BodyParameters seen_from(BodyParameters body, const Ground& ground, const Position& eye, double exaggeration) {
  const auto [site, height] = ground.shape().locate(eye);
  body.geoid = ground.geoid_at(site) * exaggeration;
  if (body.sea_level) *body.sea_level += body.geoid;
  body.has_inland_water = ground.has_inland_water();
  double level = body.sea_level.value_or(-HUGE_VAL);
  if (body.has_inland_water && ground.shape().contains(site) && height < max_height * exaggeration) {
    const Water water = ground.water(site);
    level = water.is_wet() ? water.level * exaggeration : -HUGE_VAL;
    body.eye_in_fresh_water = water.kind != WaterKind::sea;
  }
  body.eye_depth = std::max(level - height, 0.0);
  if (body.appearance.atmosphere && exaggeration == 1.0 && ground.shape().contains(site) &&
      height < ground.height_bounds().high + max_canopy_height)
    body.canopy = canopy_at(ground, site, height);
  return body;
}

}  // namespace stillpoint::engine
