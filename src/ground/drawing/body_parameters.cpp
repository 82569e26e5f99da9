#include "ground/drawing/body_parameters.h"

namespace stillpoint::engine {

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
  return body;
}

}  // namespace stillpoint::engine
