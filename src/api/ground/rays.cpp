#include "api/ground/state.h"
#include "base/checks.h"
#include "base/errors.h"
#include "ground/query/ray_cast.h"
#include "ground/water/water_rays.h"

namespace stillpoint {
namespace {

/// `first` is the index of the first ray in the caller's batch.
void cast_part(const GroundState& state, std::size_t first, std::span<const GroundRay> rays,
               std::span<GroundHit> hits) {
  const engine::Ground& ground = state.body.ground;
  const engine::Shape& shape = ground.shape();
  std::vector<engine::Ray> casts(rays.size());
  for (std::size_t k = 0; k < rays.size(); ++k) {
    try {
      casts[k] = {to_engine(rays[k].origin) - engine::Position{},
                  engine::check_direction("the direction", to_engine(rays[k].direction)),
                  engine::check_range("the range", rays[k].range, 0.0, unlimited), rays[k].tolerance, rays[k].spread};
      engine::check_tolerance(rays[k].tolerance, rays[k].spread);
    } catch (const Error& error) {
      engine::throw_error("ray {}: {}", first + k, error.what());
    }
    if (rays[k].sea) casts[k].range = certain_sea_distance(ground, casts[k], 0.0).value_or(casts[k].range);
  }
  std::vector<std::optional<engine::GroundHit>> found(rays.size());
  cast_rays(ground, casts, found);

  bool complete = true;
  for (std::size_t k = 0; k < rays.size(); ++k) {
    std::optional<engine::GroundHit>& hit = found[k];
    if (hit) casts[k].range = hit->distance;
    const std::optional<engine::WaterHit> water = rays[k].sea ? cast_at_water(ground, casts[k], 0.0) : std::nullopt;
    if (water) hit = {water->distance, shape.locate(casts[k].at(water->distance)), shape.up(water->site)};
    hits[k] = {};
    if (hit) {
      casts[k].range = hit->distance;
      const auto [where, height] = coordinates_of(ground, *hit);
      hits[k] = {hit->distance,
                 water.has_value(),
                 to_public(engine::Position{} + hit->point(shape, casts[k])),
                 to_public(hit->normal),
                 {where, height}};
    }
    if (state.edit_check) complete &= state.edit_check->has_or_requests_along(state.index, shape, casts[k], 0.0);
  }
  if (!complete) EditCheck::throw_pending();
}

}  // namespace

GroundHit Ground::cast(const GroundRay& ray) const {
  GroundHit hit;
  cast({&ray, 1}, {&hit, 1});
  return hit;
}

void Ground::cast(std::span<const GroundRay> rays, std::span<GroundHit> hits) const {
  check_batch(rays.size(), hits.size());
  state_->workers.for_each_part(rays.size(), [&](std::size_t start, std::size_t size) {
    cast_part(*state_, start, rays.subspan(start, size), hits.subspan(start, size));
  });
}

}  // namespace stillpoint
