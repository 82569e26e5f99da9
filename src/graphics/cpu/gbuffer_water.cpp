// The part of `TileTrace` that finds water, and what it reflects.

#include "graphics/cpu/gbuffer.h"
#include "ground/batches.h"
#include "ground/query/ray_cast.h"

namespace stillpoint::engine::raycast {
namespace {

/// Water reflects only the sky where a sample is wider than this many meters.
constexpr double widest_reflecting_sample = 60.0;
/// Ripples blur a reflection, so its rays may be this many times as coarse as those from the eye.
constexpr double reflection_coarseness = 4.0;

/// A wide sample is never entirely shallow water. From orbit, such samples would be bright specks along coasts.
float apparent_depth(double depth, double footprint) {
  return static_cast<float>(std::max(depth, 0.0) + 0.003 * footprint);
}

}  // namespace

void TileTrace::add_water(double sea_range, std::span<GBufferSample> gbuffer) const {
  const Shape& shape = ground_.shape();
  std::vector<Ray> rays(gbuffer.size(), Ray{.range = -1.0});
  for (std::size_t k = 0; k < gbuffer.size(); ++k) {
    GBufferSample& sample = gbuffer[k];
    if (rays_[k].range < 0.0) continue;
    const Ray ray{rays_[k].origin, sample.direction, std::min(sample.solid, sea_range)};
    sample.water = certain_sea_distance(ground_, ray, 0.0).value_or(HUGE_VAL);
    // The rivers and lakes over ground come with its shading, which leaves out what would shimmer.
    if (sample.water == HUGE_VAL && sample.kind != GBufferSample::Kind::ground) rays[k] = ray;
  }
  std::vector<std::optional<WaterHit>> hits(rays.size());
  if (ground_.has_inland_water()) cast_at_water(ground_, rays, 0.0, hits);
  for (std::size_t k = 0; k < gbuffer.size(); ++k) {
    GBufferSample& sample = gbuffer[k];
    if (const std::optional<WaterHit>& hit = hits[k]) {
      sample.water = hit->distance;
      sample.is_fresh = true;
      sample.flow = hit->water.flow;
    }
    if (sample.distance() == HUGE_VAL) continue;
    sample.location = shape.locate(rays_[k].at(sample.distance()));
    sample.footprint = sample.distance() * tile_.spread();
    if (sample.water == HUGE_VAL) continue;
    sample.face_normal = shape.up(sample.location.site);
    if (sample.solid == HUGE_VAL) continue;
    // A ray can dip under the water and come out again before it hits dry land, which is then not the water's floor.
    const Location floor = shape.locate(rays_[k].at(sample.solid));
    if (glm::dot(sample.direction, shape.up(floor.site)) >= 0.0) continue;
    sample.water_depth = apparent_depth(sample.location.height - floor.height, sample.footprint);
  }
}

void TileTrace::add_shaded_water(const Water& water, GBufferSample& sample) const {
  if (sample.water < HUGE_VAL || list_.body.eye_depth > 0.0) return;
  if (water.kind == WaterKind::sea) {
    // A wide sample can hit a speck of land in what is mostly sea, and would then have the sea floor's bright color.
    if (sample.footprint < 30.0 || sample.location.height <= water.level - 1.0) return;
    sample.water = sample.solid;
    sample.water_depth = apparent_depth(water.depth(), sample.footprint);
    return;
  }
  sample.is_fresh = true;
  sample.flow = water.flow;
  sample.water_cover = water.cover;
  if (!water.is_wet()) return;
  sample.face_normal = ground_.shape().up(sample.location.site);
  // Fast water slopes, so a level ray goes through less of it. inland_water.glsl has the same formula.
  const double descent = std::hypot(std::max(-glm::dot(sample.direction, sample.face_normal), 0.0),
                                    0.02 + 0.04 * glm::dot(water.flow, water.flow));
  sample.water = std::max(sample.solid - water.depth() / descent, 0.0);
  sample.water_depth = static_cast<float>(water.depth());
  sample.location = ground_.shape().locate((tile_.eye.position - Position{}) + sample.direction * sample.water);
}

void TileTrace::add_reflections(const Lighting& lighting, std::span<GBufferSample> gbuffer) const {
  if (!ground_.has_inland_water()) return;
  std::vector<Ray> rays;
  std::vector<GBufferSample*> mirrors;
  for (GBufferSample& sample : gbuffer) {
    if (sample.water == HUGE_VAL || sample.footprint > widest_reflecting_sample) continue;
    const glm::dvec3 start = (tile_.eye.position - Position{}) + sample.direction * sample.water;
    const double spread = reflection_coarseness * tile_.spread();
    rays.push_back({start + sample.face_normal * (2.0 * sample.footprint), lighting.mirrored(sample), HUGE_VAL,
                    sample.footprint, spread});
    mirrors.push_back(&sample);
  }
  std::vector<std::optional<GroundHit>> on_ground(rays.size());
  cast_rays(ground_, rays, on_ground);
  for (std::size_t k = 0; k < rays.size(); ++k) {
    if (const std::optional<GroundHit>& hit = on_ground[k]) rays[k].range = hit->distance;
  }
  std::vector<std::optional<ScatterHit>> on_scatter(rays.size());
  if (with_scatter_) cast_at_scatter(ground_, rays, on_scatter);

  std::vector<int> banks = all_indices(rays.size());
  std::erase_if(banks, [&](int k) {
    const std::optional<ScatterHit>& hit = on_scatter[k];
    if (!hit) return !on_ground[k];
    GBufferSample seen;
    set_scatter_surface(*hit, rays[k].tolerance_at(hit->distance), seen);
    mirrors[k]->reflection = {hit->distance, seen.normal, seen.albedo, seen.kind == GBufferSample::Kind::foliage};
    return true;
  });
  const auto level = [&](int k) { return std::ilogb(std::max(rays[k].tolerance_at(rays[k].range), 1e-4)); };
  for_each_batch(std::move(banks), level, [&](int batch_level, std::span<const int> batch) {
    std::vector<Site> sites;
    for (const int k : batch) sites.push_back(on_ground[k].value_or(GroundHit{}).location.site);
    const Shading shading = shade_sites(ground_, sites, std::ldexp(1.0, batch_level));
    for (int n = 0; n < std::ssize(batch); ++n) {
      mirrors[batch[n]]->reflection = {rays[batch[n]].range, shading.normal(n, ground_.shape().up(sites[n])),
                                       decode_gamma(glm::vec3(shading.color[n]) / 255.0F)};
    }
  });
}

}  // namespace stillpoint::engine::raycast
