#include "graphics/cpu/sights.h"

#include <glm/exponential.hpp>

#include "graphics/cpu/ground_cast.h"
#include "ground/batches.h"

namespace stillpoint::engine::raycast {
namespace {

/// In meters. Deeper water hides its floor.
constexpr float opaque_depth = 150.0F;

void shade_ground(const DrawList& list, const Tile& tile, std::span<Sight> sights) {
  const Ground& ground = list.ground.value();
  const glm::dvec3 origin = tile.eye.position - Position{};
  std::vector<int> shown = first_numbers(sights.size());
  std::erase_if(shown, [&](int k) {
    return sights[k].kind != Sight::Kind::ground || (sights[k].sea < HUGE_VAL && sights[k].water_depth > opaque_depth);
  });
  // Dithered, or each change of grade would be an arc across the picture.
  const auto grade = [&](int k) { return grade_of(sights[k].solid * tile.spread * (0.8 + 0.8 * tile.noise(k))); };
  Sampler sampler(ground);
  std::vector<Site> sites;
  for_each_batch(std::move(shown), grade, [&](int own_grade, std::span<const int> batch) {
    sites.clear();
    for (const int k : batch)
      sites.push_back(ground.shape().locate(origin + sights[k].direction * sights[k].solid).site);
    const Shading shading = shade_sites(sampler, sites, spacing_of(own_grade));
    for (std::size_t n = 0; n < batch.size(); ++n) {
      Sight& sight = sights[batch[n]];
      // Slopes averaged over kilometers are too gentle to show the relief that the shadows of real ridges do.
      const double pixel = sight.solid / tile.eye.lens.focal_length();
      const double most = glm::mix(4.0, 1.0, std::sqrt(list.setting.appearance.regolith));
      const double relief = pixel > 80.0 ? std::min(std::pow(pixel / 80.0, 0.35), most) : 1.0;
      sight.normal =
          glm::normalize(ground.shape().up(sites[n]) + relief * (glm::dvec3(shading.tilt[n]) - 128.0) / 127.0);
      sight.albedo = glm::pow(glm::vec3(shading.color[n]) / 255.0F, glm::vec3(2.2F));
      sight.openness = static_cast<float>(shading.color[n].a) / 255.0F;
    }
  });
}

}  // namespace

std::vector<Sight> find_sights(const DrawList& list, const ModelCast& models, const Tile& tile) {
  Sampler sampler(list.ground.value());
  const std::vector<Beam> beams = cast_ground(sampler, tile);
  std::vector<Sight> sights(beams.size());
  for (int k = 0; k < tile.count(); ++k) {
    Sight& sight = sights[k];
    sight.direction = beams[k].ray.direction;
    sight.solid = beams[k].distance;
    if (sight.solid < HUGE_VAL) sight.kind = Sight::Kind::ground;
    ModelShape::Probe probe{glm::vec3(0.0F),
                            sight.direction,
                            static_cast<float>(sight.solid),
                            0.0F,
                            static_cast<float>(beams[k].spread),
                            tile.noise(k),
                            false};
    ModelShape::Probe depth_probe = probe;
    depth_probe.for_depth = true;
    const std::optional<ModelShape::Face> face = models.nearest(probe);
    sight.depth = face ? probe.range : sight.solid;
    if (probe.met_dithered) sight.depth = models.nearest(depth_probe) ? depth_probe.range : sight.solid;
    if (!face) continue;
    sight.kind = face->material->foliage ? Sight::Kind::foliage : Sight::Kind::matte;
    sight.solid = probe.range;
    std::tie(sight.normal, sight.albedo, sight.glow) = std::tie(face->normal, face->color, face->glow);
  }
  return sights;
}

void add_surfaces(const DrawList& list, double sea_range, const Tile& tile, std::span<Sight> sights) {
  const Ground& ground = list.ground.value();
  const glm::dvec3 origin = tile.eye.position - Position{};
  for (Sight& sight : sights) {
    const Ray ray{origin, sight.direction, std::min(sight.solid, sea_range)};
    sight.sea = sea_distance(ground, ray, 0.0).value_or(HUGE_VAL);
    if (sight.distance() == HUGE_VAL) continue;
    sight.location = ground.shape().locate(ray.at(sight.distance()));
    sight.footprint = sight.distance() * tile.spread;
    if (sight.sea == HUGE_VAL || sight.solid == HUGE_VAL) continue;
    // Dry land is behind the sea too, where the ray has dipped under the surface and come out again.
    const Location floor = ground.shape().locate(ray.at(sight.solid));
    if (glm::dot(sight.direction, ground.shape().up(floor.site)) >= 0.0) continue;
    // A wide sample is never all shallows, which from orbit would be bright specks along the coasts.
    sight.water_depth =
        static_cast<float>(std::max(sight.location.height - floor.height, 0.0) + 0.003 * sight.footprint);
  }
  shade_ground(list, tile, sights);
}

void add_shadows(const DrawList& list, const ModelCast& models, const Tile& tile, std::span<Sight> sights) {
  const Ground& ground = list.ground.value();
  std::vector<Spot> spots;
  std::vector<Sight*> lit;
  for (int k = 0; k < tile.count(); ++k) {
    Sight& sight = sights[k];
    if (sight.distance() == HUGE_VAL) continue;
    const bool leaf = sight.kind == Sight::Kind::foliage && sight.sea == HUGE_VAL;
    const glm::dvec3 normal = leaf                   ? list.sun
                              : sight.sea < HUGE_VAL ? ground.shape().up(sight.location.site)
                                                     : glm::dvec3(sight.normal);
    const glm::dvec3 offset = sight.direction * sight.distance();
    const ModelShape::Probe probe{offset + (normal + list.sun) * sight.footprint,
                                  list.sun,
                                  HUGE_VALF,
                                  static_cast<float>(sight.footprint),
                                  0.0F,
                                  tile.noise(k),
                                  true};
    if (glm::dot(normal, list.sun) <= 0.0 || models.blocks(probe)) {
      sight.sun_share = 0.0F;
      continue;
    }
    spots.push_back({(tile.eye.position - Position{}) + offset, normal, sight.footprint});
    lit.push_back(&sight);
  }
  Sampler sampler(ground);
  const std::vector<float> shares = sun_shares(sampler, spots, list.sun);
  for (std::size_t k = 0; k < lit.size(); ++k) lit[k]->sun_share = shares[k];
}

}  // namespace stillpoint::engine::raycast
