#include "api/ground/state.h"
#include "base/checks.h"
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
  std::vector<engine::Ray> own(rays.size());
  std::vector<std::optional<double>> to_sea(rays.size());
  for (std::size_t k = 0; k < rays.size(); ++k) {
    try {
      own[k] = {in(rays[k].origin) - engine::Position{},
                engine::check_direction("the direction", in(rays[k].direction)),
                engine::check_range("the range", rays[k].range, 0.0, unlimited)};
    } catch (const Error& error) {
      throw Error(fmt::format("ray {}: {}", k, error.what()));
    }
    if (rays[k].sea) to_sea[k] = sea_distance(ground, own[k], 0.0);
    own[k].range = to_sea[k].value_or(own[k].range);
  }
  std::vector<std::optional<engine::GroundHit>> found(rays.size());
  cast_rays(ground, own, found);

  bool complete = true;
  for (std::size_t k = 0; k < rays.size(); ++k) {
    std::optional<engine::GroundHit>& hit = found[k];
    const bool sea = to_sea[k] && (!hit || hit->distance >= own[k].range);
    if (sea) {
      const engine::Location location = shape.locate(own[k].at(own[k].range));
      hit = {own[k].range, location, shape.up(location.site)};
    }
    hits[k] = {};
    if (hit) {
      own[k].range = hit->distance;
      hits[k] = {hit->distance,
                 sea,
                 out(shape.position(hit->location)),
                 out(hit->normal),
                 {out(shape.coordinates(hit->location.site)), hit->location.height}};
    }
    if (state_->edit_check) complete &= state_->edit_check->has_or_requests_along(state_->index, shape, own[k], 0.0);
  }
  if (!complete) EditCheck::throw_pending();
}

}  // namespace stillpoint
