#include "graphics/cpu/gbuffer.h"

#include <glm/exponential.hpp>

#include "graphics/cpu/ground_cast.h"
#include "ground/batches.h"

namespace stillpoint::engine::raycast {
namespace {

/// Water deeper than this many meters hides its floor.
constexpr float opaque_depth = 150.0F;

/// Fills in the normal, albedo and ambient occlusion of the samples that show the ground.
void shade_ground(const DrawList& list, const ImageTile& tile, std::span<GBufferSample> gbuffer) {
  const Ground& ground = list.ground.value();
  const glm::dvec3 origin = tile.eye.position - Position{};
  std::vector<int> shown = first_numbers(gbuffer.size());
  std::erase_if(shown, [&](int k) {
    return gbuffer[k].kind != GBufferSample::Kind::ground ||
           (gbuffer[k].sea < HUGE_VAL && gbuffer[k].water_depth > opaque_depth);
  });
  // The level is dithered. Otherwise, each change of level would show as an arc across the picture.
  const auto level = [&](int k) {
    return footprint_level(gbuffer[k].solid * tile.spread * (0.8 + 0.8 * tile.noise(k)));
  };
  Sampler sampler(ground);
  std::vector<Site> sites;
  for_each_batch(std::move(shown), level, [&](int batch_level, std::span<const int> batch) {
    sites.clear();
    for (const int k : batch)
      sites.push_back(ground.shape().locate(origin + gbuffer[k].direction * gbuffer[k].solid).site);
    const Shading shading = shade_sites(sampler, sites, level_spacing(batch_level));
    for (std::size_t n = 0; n < batch.size(); ++n) {
      GBufferSample& sample = gbuffer[batch[n]];
      // Slopes averaged over kilometers are too gentle to show the relief of real ridges, so they are steepened.
      const double pixel = sample.solid / tile.eye.lens.focal_length();
      const double max_relief = glm::mix(4.0, 1.0, std::sqrt(list.body.appearance.regolith));
      const double relief = pixel > 80.0 ? std::min(std::pow(pixel / 80.0, 0.35), max_relief) : 1.0;
      sample.normal =
          glm::normalize(ground.shape().up(sites[n]) + relief * (glm::dvec3(shading.tilt[n]) - 128.0) / 127.0);
      sample.albedo = glm::pow(glm::vec3(shading.color[n]) / 255.0F, glm::vec3(2.2F));
      sample.occlusion = static_cast<float>(shading.color[n].a) / 255.0F;
    }
  });
}

}  // namespace

std::vector<GBufferSample> trace_primary_rays(const DrawList& list, const InstanceBvh& models, const ImageTile& tile) {
  Sampler sampler(list.ground.value());
  const std::vector<RayCone> cones = cast_ground(sampler, tile);
  std::vector<GBufferSample> gbuffer(cones.size());
  for (int k = 0; k < tile.count(); ++k) {
    GBufferSample& sample = gbuffer[k];
    sample.direction = cones[k].ray.direction;
    sample.solid = cones[k].distance;
    if (sample.solid < HUGE_VAL) sample.kind = GBufferSample::Kind::ground;
    const auto range = static_cast<float>(sample.solid);
    const auto spread = static_cast<float>(cones[k].spread);
    ModelBvh::Query query{glm::vec3(0.0F), sample.direction, range, 0.0F, spread, tile.noise(k), false};
    ModelBvh::Query depth_query = query;
    depth_query.for_depth = true;
    const std::optional<ModelBvh::Surface> surface = models.nearest(query);
    sample.depth = surface ? query.range : sample.solid;
    if (query.hit_dithered) sample.depth = models.nearest(depth_query) ? depth_query.range : sample.solid;
    if (!surface) continue;
    sample.kind = surface->material->foliage ? GBufferSample::Kind::foliage : GBufferSample::Kind::matte;
    sample.solid = query.range;
    std::tie(sample.normal, sample.albedo, sample.emission) =
        std::tie(surface->normal, surface->color, surface->emission);
  }
  return gbuffer;
}

void add_surfaces(const DrawList& list, double sea_range, const ImageTile& tile, std::span<GBufferSample> gbuffer) {
  const Ground& ground = list.ground.value();
  const glm::dvec3 origin = tile.eye.position - Position{};
  for (GBufferSample& sample : gbuffer) {
    const Ray ray{origin, sample.direction, std::min(sample.solid, sea_range)};
    sample.sea = sea_distance(ground, ray, 0.0).value_or(HUGE_VAL);
    if (sample.distance() == HUGE_VAL) continue;
    sample.location = ground.shape().locate(ray.at(sample.distance()));
    sample.footprint = sample.distance() * tile.spread;
    if (sample.sea == HUGE_VAL || sample.solid == HUGE_VAL) continue;
    // A ray can dip under the sea and come out again before it hits dry land, which is then not the sea floor.
    const Location floor = ground.shape().locate(ray.at(sample.solid));
    if (glm::dot(sample.direction, ground.shape().up(floor.site)) >= 0.0) continue;
    // A wide sample is never entirely shallow water. From orbit, such samples would be bright specks along coasts.
    sample.water_depth =
        static_cast<float>(std::max(sample.location.height - floor.height, 0.0) + 0.003 * sample.footprint);
  }
  shade_ground(list, tile, gbuffer);
}

void add_shadows(const DrawList& list, const InstanceBvh& models, const ImageTile& tile,
                 std::span<GBufferSample> gbuffer) {
  const Ground& ground = list.ground.value();
  std::vector<ShadowReceiver> receivers;
  std::vector<GBufferSample*> lit;
  for (int k = 0; k < tile.count(); ++k) {
    GBufferSample& sample = gbuffer[k];
    if (sample.distance() == HUGE_VAL) continue;
    const bool leaf = sample.kind == GBufferSample::Kind::foliage && sample.sea == HUGE_VAL;
    const glm::dvec3 normal = leaf                    ? list.sun
                              : sample.sea < HUGE_VAL ? ground.shape().up(sample.location.site)
                                                      : glm::dvec3(sample.normal);
    const glm::dvec3 offset = sample.direction * sample.distance();
    const glm::vec3 start = offset + (normal + list.sun) * sample.footprint;
    const auto width = static_cast<float>(sample.footprint);
    const ModelBvh::Query query{start, list.sun, HUGE_VALF, width, 0.0F, tile.noise(k), true};
    if (glm::dot(normal, list.sun) <= 0.0 || models.is_occluded(query)) {
      sample.sun_visibility = 0.0F;
      continue;
    }
    receivers.push_back({(tile.eye.position - Position{}) + offset, normal, sample.footprint});
    lit.push_back(&sample);
  }
  Sampler sampler(ground);
  const std::vector<float> visibilities = sun_visibilities(sampler, receivers, list.sun);
  for (std::size_t k = 0; k < lit.size(); ++k) lit[k]->sun_visibility = visibilities[k];
}

}  // namespace stillpoint::engine::raycast
