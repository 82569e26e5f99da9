#include "graphics/cpu/gbuffer.h"

#include "graphics/cpu/material_textures.h"
#include "ground/batches.h"
#include "ground/query/ray_cast.h"
#include "world/query/horizon_search.h"

namespace stillpoint::engine::raycast {
namespace {

/// Water deeper than this many meters hides its floor.
constexpr float opaque_depth = 150.0F;
/// A penumbra has 2 to this power levels of light.
constexpr int penumbra_rounds = 6;

/// Fills a sample with the material of a model. `footprint` is in meters, and `tint` is sRGB.
void set_model_surface(const ModelBvh& model, const ModelBvh::Hit& hit, const glm::mat3& model_from_body,
                       const glm::vec3& scale, double footprint, const glm::vec3& tint, GBufferSample& sample) {
  const ModelBvh::Surface surface =
      model.surface(hit, 3.0F * static_cast<float>(footprint) / (scale.x + scale.y + scale.z));
  const Material& material = *surface.material;
  sample.kind = material.foliage ? GBufferSample::Kind::foliage
                : material.stone ? GBufferSample::Kind::stone
                                 : GBufferSample::Kind::model;
  sample.normal = surface.normal * model_from_body;
  sample.normal /= glm::length(sample.normal) + 1e-20F;
  sample.face_normal = model.face_normal(hit, model_from_body);
  // As in the OpenGL renderer, there is one color for both reflection and emission, and the brighter of the two wins.
  const auto brightest = [](const glm::vec3& color) { return std::max({color.r, color.g, color.b}); };
  const float emitted = brightest(surface.emission);
  sample.albedo = glm::max(surface.color * (material.tinted ? decode_gamma(tint) : glm::vec3(1.0F)) * (1.0F - emitted),
                           surface.emission);
  sample.material = {surface.roughness_and_metalness,
                     material.unlit ? 1.0F : emitted / (brightest(sample.albedo) + 1e-6F)};
}

}  // namespace

TileTrace::TileTrace(const DrawList& list, const ObjectBvh& objects, const ImageTile& tile, bool with_scatter)
    : list_(list),
      ground_(list.ground.value()),
      objects_(objects),
      tile_(tile),
      with_scatter_(with_scatter && !ground_.definition().scatter.empty()),
      rays_(tile.count()),
      on_ground_(rays_.size()),
      on_scatter_(with_scatter_ ? rays_.size() : 0) {
  const glm::dvec3 origin = tile.eye.position - Position{};
  for (int k = 0; k < tile.count(); ++k) {
    const std::optional<glm::dvec3> direction = tile.direction(k);
    const glm::dvec3 way = direction.value_or(-tile.eye.body_from_eye[2]);
    rays_[k] = {origin, way, direction ? HUGE_VAL : -1.0, 0.0,
                tile_.tolerance * tile.spread() * tile.depth_factor(way)};
  }
  cast_rays(ground_, rays_, on_ground_);
  if (ground_.definition().sea_level) settle_shores();
  for (int k = 0; k < tile.count(); ++k) {
    std::optional<GroundHit>& hit = on_ground_[k];
    // The side of a plane is not drawn.
    if (hit && ground_.shape().flat() && hit->normal.z == 0.0) hit.reset();
    if (hit) rays_[k].range = hit->distance;
  }
  if (!with_scatter_) return;
  // Rocks and plants count from three times the tolerance. A steep ray passes few, so it can afford smaller ones too.
  const glm::dvec3 up = ground_.shape().up(ground_.shape().locate(origin).site);
  for (Ray& ray : rays_) ray.spread /= std::clamp(2.0 * std::abs(glm::dot(ray.direction, up)), 1.0 / 3, 1.0);
  cast_at_scatter(ground_, rays_, on_scatter_);
  for (int k = 0; k < tile.count(); ++k) {
    if (const std::optional<ScatterHit>& hit = on_scatter_[k]) rays_[k].range = hit->distance;
  }
}

/// From far above, the tolerance is more than the height of most land, so the triangles cannot tell land from water. A
/// ray that ends within its tolerance of the sea takes the exact height where it comes down to the sea instead.
void TileTrace::settle_shores() {
  std::vector<std::pair<std::size_t, double>> crossings;
  std::vector<Site> sites;
  for (std::size_t k = 0; k < rays_.size(); ++k) {
    const std::optional<GroundHit>& hit = on_ground_[k];
    const double tolerance = hit ? rays_[k].tolerance_at(hit->distance) : 0.0;
    if (!hit || tolerance < 10.0 || std::abs(hit->location.height - ground_.sea_at(hit->location.site)) > tolerance)
      continue;
    const std::optional<double> distance = certain_sea_distance(ground_, rays_[k], 0.0);
    if (!distance || glm::dot(rays_[k].direction, ground_.shape().up(hit->location.site)) > -0.15) continue;
    crossings.emplace_back(k, *distance);
    sites.push_back(ground_.shape().locate(rays_[k].at(*distance)).site);
  }
  const std::vector<double> heights = ground_.heights(sites);
  for (std::size_t n = 0; n < sites.size(); ++n) {
    const auto [k, to_sea] = crossings[n];
    const double descent = -glm::dot(rays_[k].direction, ground_.shape().up(sites[n]));
    const double distance = to_sea + (ground_.sea_at(sites[n]) - heights[n]) / descent;
    std::optional<GroundHit>& hit = on_ground_[k];
    if (hit && (hit->distance < to_sea) != (distance < to_sea)) hit = {distance, {sites[n], heights[n]}, hit->normal};
  }
}

std::vector<SensorHit> TileTrace::hits(bool water) const {
  std::vector<Ray> rays = rays_;
  std::vector<SensorHit> found(rays.size());
  for (std::size_t k = 0; k < rays.size(); ++k) {
    if (rays[k].range < 0.0) continue;
    if (const std::optional<GroundHit>& hit = on_ground_[k])
      found[k] = {hit->distance, hit->normal, 0, CastHit::What::ground};
    if (with_scatter_) {
      if (const std::optional<ScatterHit>& hit = on_scatter_[k]) found[k] = sensor_hit(list_.body_index, *hit);
    }
    ModelBvh::Query query{glm::vec3(0.0F), rays[k].direction, static_cast<float>(rays[k].range)};
    if (const std::optional<ObjectBvh::Hit> hit = objects_.empty() ? std::nullopt : objects_.cast(query)) {
      const ObjectBvh::Entry& entry = *hit->entry;
      found[k] = {query.range, entry.model_bvh->face_normal(hit->on_model, entry.model_from_body),
                  entry.placed->id.serial, CastHit::What::object};
      rays[k].range = query.range;
    }
  }
  std::vector<std::optional<WaterHit>> on_water(rays.size());
  if (water) cast_at_water(ground_, rays, 0.0, on_water);
  for (std::size_t k = 0; k < rays.size(); ++k) {
    if (const std::optional<WaterHit>& hit = on_water[k]) found[k] = sensor_hit(ground_.shape(), *hit);
  }
  return found;
}

void TileTrace::set_scatter_surface(const ScatterHit& hit, double footprint, GBufferSample& sample) {
  const PlacedInstance& instance = hit.instance;
  set_model_surface(*instance.bvh, hit.on_model, instance.model_from_body, instance.scale, footprint, instance.color,
                    sample);
}

void TileTrace::add_model_surface(int index, GBufferSample& sample) const {
  const auto spread = static_cast<float>(tile_.spread());
  ModelBvh::Query query{
      glm::vec3(0.0F), sample.direction, static_cast<float>(sample.solid), false, true, tile_.noise(index), 0.0F,
      spread};
  if (const std::optional<ObjectBvh::Hit> hit = objects_.cast(query)) {
    const ObjectBvh::Entry& entry = *hit->entry;
    const Instance& instance = entry.placed->instance;
    sample.solid = query.range;
    set_model_surface(*entry.model_bvh, hit->on_model, entry.model_from_body, instance.scale, sample.solid * spread,
                      glm::vec3(instance.tint) / 255.0F, sample);
  } else if (with_scatter_) {
    if (const std::optional<ScatterHit>& met = on_scatter_[index])
      set_scatter_surface(*met, sample.solid * spread, sample);
  }
}

void TileTrace::add_ground_surfaces(bool physical, std::span<GBufferSample> gbuffer) const {
  std::vector<int> shown = all_indices(gbuffer.size());
  std::erase_if(shown, [&](int k) {
    return gbuffer[k].kind != GBufferSample::Kind::ground ||
           (gbuffer[k].water < HUGE_VAL && gbuffer[k].water_depth > opaque_depth);
  });
  // Samples are shaded together if their footprints round down to the same power of two. The rounding is dithered.
  // Otherwise, each change of level would show as an arc across the picture.
  const auto level = [&](int k) {
    return std::ilogb(std::max(gbuffer[k].solid * tile_.spread() * (0.8 + 0.8 * tile_.noise(k)), 1e-4));
  };
  std::vector<Site> sites;
  for_each_batch(std::move(shown), level, [&](int batch_level, std::span<const int> batch) {
    sites.clear();
    for (const int k : batch) sites.push_back(on_ground_[k].value_or(GroundHit{}).location.site);
    const Shading shading = shade_sites(ground_, sites, std::ldexp(1.0, batch_level));
    for (std::size_t n = 0; n < batch.size(); ++n) {
      GBufferSample& sample = gbuffer[batch[n]];
      const double relief = physical ? 1.0 : drawn_relief(list_, sample.solid / tile_.camera.focal_length());
      sample.normal =
          glm::normalize(ground_.shape().up(sites[n]) + relief * (glm::dvec3(shading.tilt[n]) - 128.0) / 127.0);
      const double facing = std::max(std::abs(glm::dot(sample.direction, sample.face_normal)), 0.01);
      set_ground_color(ground_.shape(), shading, n, rays_[batch[n]].at(sample.solid),
                       sample.solid * tile_.spread() / std::sqrt(facing), sample);
      sample.occlusion = static_cast<float>(shading.color[n].a) / 255.0F;
      add_shaded_water(shading.water[n], sample);
    }
  });
}

std::vector<GBufferSample> TileTrace::gbuffer(const Lighting& lighting, bool physical) const {
  std::vector<GBufferSample> gbuffer(rays_.size());
  for (int k = 0; k < tile_.count(); ++k) {
    GBufferSample& sample = gbuffer[k];
    sample.direction = rays_[k].direction;
    if (rays_[k].range < 0.0) continue;
    sample.solid = rays_[k].range;
    if (const std::optional<GroundHit>& hit = on_ground_[k]) {
      sample.kind = GBufferSample::Kind::ground;
      sample.face_normal = hit->normal;
    }
    add_model_surface(k, sample);
  }
  add_water(lighting.sea_range(), gbuffer);
  add_ground_surfaces(physical, gbuffer);
  add_reflections(lighting, gbuffer);
  return gbuffer;
}

void TileTrace::add_shadows(std::span<GBufferSample> gbuffer) const {
  const glm::dvec3 eye = tile_.eye.position - Position{};
  std::vector<Ray> to_sun;
  std::vector<GBufferSample*> receivers;
  for (GBufferSample& sample : gbuffer) {
    if (sample.distance() == HUGE_VAL) continue;
    const bool is_water = sample.water < HUGE_VAL;
    const bool leaf = sample.kind == GBufferSample::Kind::foliage && !is_water;
    if (!leaf && glm::dot(is_water ? sample.face_normal : glm::dvec3(sample.normal), list_.sun) <= 0.0) {
      sample.sun_visibility = 0.0F;
      continue;
    }
    // The ray must not meet the triangles that it starts on. It skips their width toward the sun, and is lifted only a
    // little, because under a low sun any lift shortens a shadow many times as much.
    const double width = sample.footprint;
    const double lift = std::max(-glm::dot(sample.face_normal, list_.sun), 0.0) * width + 0.004 * width;
    const glm::dvec3 start =
        sample.direction * sample.distance() + list_.sun * width + (leaf ? glm::dvec3(0.0) : sample.face_normal * lift);
    to_sun.push_back(
        {eye + start, list_.sun, HUGE_VAL, tile_.tolerance * width, std::clamp(list_.sun_radius / 2, 0.002, 0.01)});
    receivers.push_back(&sample);
  }
  std::vector<std::optional<GroundHit>> on_ground;
  std::vector<std::optional<ScatterHit>> on_scatter;
  const auto test = [&](std::span<Ray> rays, std::span<std::uint8_t> blocked) {
    on_ground.resize(rays.size());
    cast_rays(ground_, rays, on_ground);
    for (std::size_t k = 0; k < rays.size(); ++k) {
      const glm::vec3 start = rays[k].origin - eye;
      const auto noise =
          static_cast<float>(glm::fract(43758.5453 * glm::fract(glm::dot(start, glm::vec3(12.9F, 78.2F, 37.7F)))));
      ModelBvh::Query query{start,
                            rays[k].direction,
                            HUGE_VALF,
                            true,
                            true,
                            noise,
                            static_cast<float>(rays[k].tolerance / tile_.tolerance)};
      blocked[k] = on_ground[k] || objects_.cast(query) ? 1 : 0;
      if (blocked[k] != 0) rays[k].range = -1.0;
      // A rock or a plant casts no shadow if it is too small to be drawn, or is smaller than the sun's disc.
      rays[k].tolerance *= 3.0;
      rays[k].spread *= 4.0;
    }
    if (!with_scatter_) return;
    on_scatter.resize(rays.size());
    cast_at_scatter(ground_, rays, on_scatter, ScatterQuery::shadow);
    for (std::size_t k = 0; k < rays.size(); ++k) blocked[k] |= on_scatter[k] ? 1 : 0;
  };
  const std::vector<double> shares =
      visible_shares(ground_.shape(), to_sun, list_.sun_radius, 1, penumbra_rounds, test);
  for (std::size_t k = 0; k < shares.size(); ++k) receivers[k]->sun_visibility = static_cast<float>(shares[k]);
}

}  // namespace stillpoint::engine::raycast
