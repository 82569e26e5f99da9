#include "world/query/sensor_rays.h"

#include "ground/features/stones.h"
#include "ground/query/ray_cast.h"

namespace stillpoint::engine {

SensorHit sensor_hit(int body, const ScatterHit& hit) {
  const PlacedInstance& instance = hit.instance;
  return {hit.distance, hit.normal(), scatter_id(body, instance.rule, instance.slot), CastHit::What::scatter,
          instance.kind};
}

SensorHit sensor_hit(const Shape& shape, const WaterHit& hit) {
  return {hit.distance, shape.up(hit.site), 0, CastHit::What::sea};
}

void add_stone_ids(const Ground& ground, int body, const std::function<const Ray&(std::size_t)>& ray,
                   std::span<SensorHit> hits) {
  std::vector<SensorHit*> on_ground;
  std::vector<Site> sites;
  std::vector<double> tolerances;
  for (std::size_t k = 0; k < hits.size(); ++k) {
    if (hits[k].what != CastHit::What::ground) continue;
    on_ground.push_back(&hits[k]);
    sites.push_back(ground.shape().locate(ray(k).at(hits[k].distance)).site);
    tolerances.push_back(ray(k).tolerance_at(hits[k].distance));
  }
  for (std::size_t k = 0; const std::uint64_t id : stone_ids(ground, body, sites, tolerances)) on_ground[k++]->id = id;
}

void sense_objects(const Ephemeris& ephemeris, const Objects& objects, const SensorTargets& targets,
                   std::span<const Ray> rays, std::span<SensorHit> hits) {
  if (!targets.objects || objects.indexes().empty()) return;
  std::vector<Cast> casts;
  casts.reserve(rays.size());
  for (const Ray& ray : rays) {
    casts.push_back({.frame = {targets.body, true},
                     .origin = Position{} + ray.origin,
                     .direction = ray.direction,
                     .range = ray.range,
                     .ignore = targets.ignore,
                     .is_sensor = true,
                     .carrier = targets.carrier});
  }
  std::vector<CastHit> found(rays.size());
  cast_at_objects(ephemeris, objects, casts, found);
  for (std::size_t k = 0; k < rays.size(); ++k) {
    if (found[k].distance < hits[k].distance)
      hits[k] = {found[k].distance, found[k].normal, found[k].id, found[k].what};
  }
}

void sense_ground(const Ground& ground, const SensorTargets& targets, std::span<Ray> rays, std::span<SensorHit> hits) {
  const auto keep = [&](std::size_t k, const SensorHit& hit) {
    if (hit.distance >= hits[k].distance) return;
    hits[k] = hit;
    rays[k].range = hit.distance;
  };
  for (std::size_t k = 0; k < rays.size(); ++k) rays[k].range = std::min(rays[k].range, hits[k].distance);
  std::vector<std::optional<GroundHit>> on_ground(rays.size());
  cast_rays(ground, rays, on_ground);
  for (std::size_t k = 0; k < rays.size(); ++k) {
    if (const std::optional<GroundHit>& hit = on_ground[k])
      keep(k, {hit->distance, hit->normal, 0, CastHit::What::ground});
  }
  std::vector<std::optional<WaterHit>> on_water(targets.sea ? rays.size() : 0);
  cast_at_water(ground, rays.first(on_water.size()), 0.0, on_water);
  for (std::size_t k = 0; k < on_water.size(); ++k) {
    if (const std::optional<WaterHit>& hit = on_water[k]) keep(k, sensor_hit(ground.shape(), *hit));
  }
  if (targets.stone_ids)
    add_stone_ids(ground, targets.body, [&](std::size_t k) -> const Ray& { return rays[k]; }, hits);
  if (!targets.scatter || ground.definition().scatter.empty()) return;
  std::vector<std::optional<ScatterHit>> on_scatter(rays.size());
  cast_at_scatter(ground, rays, on_scatter);
  for (std::size_t k = 0; k < rays.size(); ++k) {
    if (const std::optional<ScatterHit>& hit = on_scatter[k]) keep(k, sensor_hit(targets.body, *hit));
  }
}

}  // namespace stillpoint::engine
