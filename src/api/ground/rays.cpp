#include "api/ground/state.h"
#include "base/checks.h"
#include "base/errors.h"
#include "ground/query/ray_march.h"

namespace stillpoint {

GroundHit Ground::cast(const GroundRay& ray) const {
  GroundHit hit;
  cast({&ray, 1}, {&hit, 1});
  return hit;
}

void Ground::cast(std::span<const GroundRay> rays, std::span<GroundHit> hits) const {
  check_batch(rays.size(), hits.size());
  const engine::Ground& ground = state_->body.ground;
  const engine::Shape& shape = ground.shape();
  std::vector<engine::Ray> casts(rays.size());
  std::vector<std::optional<double>> to_sea(rays.size());
  for (std::size_t k = 0; k < rays.size(); ++k) {
    try {
      casts[k] = {to_engine(rays[k].origin) - engine::Position{},
                  engine::check_direction("the direction", to_engine(rays[k].direction)),
                  engine::check_range("the range", rays[k].range, 0.0, unlimited)};
    } catch (const Error& error) {
      engine::throw_error("ray {}: {}", k, error.what());
    }
    if (rays[k].sea) to_sea[k] = sea_distance(ground, casts[k], 0.0);
    casts[k].range = to_sea[k].value_or(casts[k].range);
  }
  std::vector<std::optional<engine::GroundHit>> found(rays.size());
  cast_rays(ground, casts, found);

  bool complete = true;
  for (std::size_t k = 0; k < rays.size(); ++k) {
    std::optional<engine::GroundHit>& hit = found[k];
    const bool sea = to_sea[k] && (!hit || hit->distance >= casts[k].range);
    if (sea) {
      const engine::Location location = shape.locate(casts[k].at(casts[k].range));
      hit = {casts[k].range, location, shape.up(location.site)};
    }
    hits[k] = {};
    if (hit) {
      casts[k].range = hit->distance;
      const Location location{shape.coordinates(hit->location.site), hit->location.height};
      hits[k] = {hit->distance, sea, to_public(shape.position(hit->location)), to_public(hit->normal), location};
    }
    if (state_->edit_check) complete &= state_->edit_check->has_or_requests_along(state_->index, shape, casts[k], 0.0);
  }
  if (!complete) EditCheck::throw_pending();
}

}  // namespace stillpoint
