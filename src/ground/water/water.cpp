#include "ground/water/water.h"

#include "ground/query/sampler.h"
#include "ground/water/pits.h"
#include "ground/water/ponds.h"

namespace stillpoint::engine {

Water water_over(const Ground& ground, const Site& site, double height, InlandWater inland) {
  if (ground.program().drainage && !ground.edits().empty()) inland = ground.ponds().apply(ground, site, inland);
  Water water{.ground = height, .level = ground.sea_at(site), .kind = WaterKind::sea};
  if (is_in_dry_basin(ground, site) || (height < water.level && ground.pits().is_dry(ground, site)))
    water.level = -HUGE_VAL;
  if (inland.level > water.level) {
    water.level = inland.level;
    water.kind = inland.is_lake ? WaterKind::lake : WaterKind::river;
    water.flow = inland.flow;
  }
  for (const WaterArea& area : ground.definition().water) {
    if (!area.level || !area.contains(site)) continue;
    if (const double level = *area.level + ground.geoid_at(site); level > water.level)
      water = {.ground = height, .level = level, .kind = WaterKind::lake};
  }
  if (water.level > height) return water;
  water.kind = WaterKind::none;
  water.cover = inland.cover;
  return water;
}

glm::dvec2 local_flow(const Shape& shape, const Coordinates& where, const Water& water) {
  return water.flow == glm::vec3(0.0F) ? glm::dvec2(0.0)
                                       : glm::dvec2(glm::dvec3(water.flow) * shape.body_from_local(where));
}

bool is_in_dry_basin(const Ground& ground, const Site& site) {
  return std::ranges::any_of(ground.definition().water,
                             [&](const WaterArea& area) { return !area.level && area.contains(site); });
}

double flooded_below(const Ground& ground) {
  const GroundDefinition& definition = ground.definition();
  const bool has_dry_basin = std::ranges::any_of(definition.water, [](const WaterArea& area) { return !area.level; });
  if (!definition.sea_level || has_dry_basin) return -HUGE_VAL;
  return std::min(*definition.sea_level - ground.max_geoid_offset(),
                  ground.edits().heights().low + ground.brushes().bounds().offsets.low);
}

bool Ground::has_inland_water() const {
  return program_->drainage || !definition_->water.empty() || may_have_pits(*this);
}

void Ground::waters(std::span<const Site> sites, std::span<Water> waters) const {
  Sampler(*this).waters(sites, waters);
}

Water Ground::water(const Site& site) const {
  Water result;
  waters({&site, 1}, {&result, 1});
  return result;
}

}  // namespace stillpoint::engine
