#include "graphics/cpu/gbuffer.h"

#include <glm/exponential.hpp>

#include "graphics/cpu/cone_march.h"
#include "ground/batches.h"

namespace stillpoint::engine::raycast {
namespace {

/// Water deeper than this many meters hides its floor.
constexpr float opaque_depth = 150.0F;
/// The width of the first cones, in samples.
constexpr int widest_cone = 16;
/// A wide cone stops this many of its own widths from the ground: half its diagonal, and as much again for a slope.
constexpr double wide_margin = 1.3;
/// The spread of a shadow cone is a few times the angular width of Earth's sun, because each halving adds an octave and
/// doubles the steps near a crest.
constexpr double sun_spread = 0.03;
/// Receivers within this many footprints of each other share one shadow cone, from where the cone is that wide.
constexpr double sharing_radius = 3.5;

/// Returns one cone for each sample of a tile, in row order, marched to the ground. Wide cones go first, and each
/// divides into four narrower cones that start where it stopped.
std::vector<RayCone> cast_ground(const Ground& ground, const ImageTile& tile) {
  const glm::dvec3 origin = tile.eye.position - Position{};
  std::vector<RayCone> wider;
  int wider_columns = 0;
  for (int width = widest_cone; width > 0; width /= 2) {
    const glm::ivec2 size = (tile.size + width - 1) / width;
    std::vector<RayCone> cones;
    cones.reserve(static_cast<std::size_t>(size.x) * size.y);
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        const glm::dvec3 direction = tile.direction((glm::dvec2(x, y) + 0.5) * (1.0 * width));
        cones.push_back({.ray = {origin, direction},
                         .spread = width * tile.spread * tile.depth_factor(direction),
                         .start = wider.empty() ? 0.0 : wider[y / 2 * wider_columns + x / 2].distance});
      }
    }
    march_cones(ground, cones, width > 1 ? wide_margin : 0.0);
    wider = std::move(cones);
    wider_columns = size.x;
  }
  return wider;
}

/// A surface point that is tested for the ground's shadow.
struct ShadowReceiver {
  GBufferSample* sample;
  glm::dvec3 point;  ///< Relative to the body's center.
  glm::dvec3 normal;
};

/// Sets each receiver's `sun_visibility` to the fraction of the sun that the ground lets through. The fraction falls as
/// the shadow cone passes closer to the ground, which gives soft edges.
void add_ground_shadows(const Ground& ground, std::span<const ShadowReceiver> receivers, const glm::dvec3& sun) {
  // Each receiver marches the first part of its path alone. A run of nearby receivers shares the rest.
  std::vector<RayCone> cones;
  std::vector<std::pair<std::size_t, std::size_t>> parts;
  const ShadowReceiver* leader = nullptr;
  std::size_t shared = 0;
  for (const ShadowReceiver& receiver : receivers) {
    const double footprint = receiver.sample->footprint;
    const double own_length = sharing_radius * footprint / sun_spread;
    RayCone cone{.ray = {receiver.point + receiver.normal * footprint, sun},
                 .width = footprint,
                 .spread = sun_spread,
                 .start = 0.8 * own_length};
    if (leader == nullptr || glm::distance(receiver.point, leader->point) > sharing_radius * footprint) {
      leader = &receiver;
      shared = cones.size();
      cones.push_back(cone);
    }
    cone.start = 2.0 * footprint;
    cone.ray.range = own_length;
    parts.emplace_back(cones.size(), shared);
    cones.push_back(cone);
  }
  march_cones(ground, cones);
  const auto visibility_of = [&](std::size_t k) {
    return cones[k].distance < HUGE_VAL ? 0.0 : glm::smoothstep(0.0, 0.6, cones[k].clearance);
  };
  for (std::size_t k = 0; k < receivers.size(); ++k) {
    const auto [first, rest] = parts[k];
    receivers[k].sample->sun_visibility = static_cast<float>(std::min(visibility_of(first), visibility_of(rest)));
  }
}

/// Fills in the normal, albedo and ambient occlusion of the samples that show the ground.
void shade_ground(const DrawList& list, const ImageTile& tile, std::span<GBufferSample> gbuffer) {
  const Ground& ground = list.ground.value();
  const glm::dvec3 origin = tile.eye.position - Position{};
  std::vector<int> shown = all_indices(gbuffer.size());
  std::erase_if(shown, [&](int k) {
    return gbuffer[k].kind != GBufferSample::Kind::ground ||
           (gbuffer[k].sea < HUGE_VAL && gbuffer[k].water_depth > opaque_depth);
  });
  // The level is dithered. Otherwise, each change of level would show as an arc across the picture.
  const auto level = [&](int k) {
    return footprint_level(gbuffer[k].solid * tile.spread * (0.8 + 0.8 * tile.noise(k)));
  };
  std::vector<Site> sites;
  for_each_batch(std::move(shown), level, [&](int batch_level, std::span<const int> batch) {
    sites.clear();
    for (const int k : batch)
      sites.push_back(ground.shape().locate(origin + gbuffer[k].direction * gbuffer[k].solid).site);
    const Shading shading = shade_sites(ground, sites, level_spacing(batch_level));
    for (std::size_t n = 0; n < batch.size(); ++n) {
      GBufferSample& sample = gbuffer[batch[n]];
      // Slopes averaged over kilometers are too gentle to show the relief of real ridges, so they are steepened.
      const double pixel = sample.solid / tile.eye.lens.focal_length();
      const double max_relief = glm::mix(4.0, 1.0, std::sqrt(list.body.appearance.regolith));
      const double relief = pixel > 80.0 ? std::min(std::pow(pixel / 80.0, 0.35), max_relief) : 1.0;
      sample.normal =
          glm::normalize(ground.shape().up(sites[n]) + relief * (glm::dvec3(shading.tilt[n]) - 128.0) / 127.0);
      sample.albedo = decode_gamma(glm::vec3(shading.color[n]) / 255.0F);
      sample.occlusion = static_cast<float>(shading.color[n].a) / 255.0F;
    }
  });
}

}  // namespace

std::vector<GBufferSample> trace_primary_rays(const DrawList& list, const InstanceBvh& models, const ImageTile& tile) {
  const std::vector<RayCone> cones = cast_ground(list.ground.value(), tile);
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
    receivers.push_back({&sample, (tile.eye.position - Position{}) + offset, normal});
  }
  add_ground_shadows(ground, receivers, list.sun);
}

}  // namespace stillpoint::engine::raycast
