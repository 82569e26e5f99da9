#include "graphics/scene/cover_placement.h"

#include <algorithm>

#include "base/random.h"
#include "base/space/trigonometry.h"
#include "ground/drawing/instance_batcher.h"
#include "ground/edits/brush_reader.h"
#include "ground/layers/bounds.h"

namespace stillpoint::engine {
namespace {

/// The ground is sampled without the relief that is finer than this many meters.
constexpr double cover_spacing = 0.06;
/// Cover grows at least this many meters above the water.
constexpr double cover_clearance = 0.08;
/// Roots keep this many meters from a pad or an object.
constexpr double cover_margin = 0.25;
/// Nothing grows on ground that is steeper than about 50 degrees.
constexpr double min_cover_cosine = 0.64;

/// How well each group of trees would grow at a place, from 0 to 1. It stands for the climate, which a world file has
/// no key for.
struct Flora {
  float tropical = 0.0F;
  float boreal = 0.0F;
  float temperate = 0.0F;
  float savanna = 0.0F;
  float treeless = 0.0F;
};

/// Returns the product of a rule's masks, without those that read the slope, which says nothing of the climate.
float climate_factor(const ScatterRule& rule, std::span<const Signal> signals, std::span<const double> values) {
  double product = 1.0;
  for (const Mask& mask : rule.masks) {
    double sum = 0.0;
    bool known = true;
    for (const Term& term : mask.of) {
      const auto found = std::ranges::find(signals, term.signal);
      known &= found != signals.end();
      if (known) sum += term.weight * values[found - signals.begin()];
    }
    if (known) product *= terrain::mask_factor(mask, sum);
  }
  return static_cast<float>(product);
}

Flora flora_at(const Ground& ground, const Site& site) {
  const std::vector<ScatterRule>& rules = ground.definition().scatter;
  std::vector<Signal> signals{Signal{}};
  for (const ScatterRule& rule : rules) {
    for (const Mask& mask : rule.masks) {
      for (const Term& term : mask.of) {
        if (term.signal.source != Signal::Source::slope && std::ranges::count(signals, term.signal) == 0)
          signals.push_back(term.signal);
      }
    }
  }
  const std::vector<double> values = Sampler(ground).signals(signals, {&site, 1}, cover_spacing);
  Flora flora;
  std::optional<float> any_plant;
  for (const ScatterRule& rule : rules) {
    if (rule.kind == ScatterKind::rock || rule.kind == ScatterKind::model) continue;
    const float factor = climate_factor(rule, signals, values);
    any_plant = std::max(any_plant.value_or(0.0F), factor);
    if (rule.kind == ScatterKind::palm || rule.kind == ScatterKind::kapok)
      flora.tropical = std::max(flora.tropical, factor);
    if (rule.kind == ScatterKind::conifer || rule.kind == ScatterKind::spruce)
      flora.boreal = std::max(flora.boreal, factor);
    if (rule.kind == ScatterKind::broadleaf || rule.kind == ScatterKind::oak)
      flora.temperate = std::max(flora.temperate, factor);
    if (rule.kind == ScatterKind::acacia) flora.savanna = std::max(flora.savanna, factor);
  }
  flora.treeless = 1.0F - any_plant.value_or(1.0F);
  return flora;
}

/// Returns value noise from 0 to 1, whose features are about `size` meters wide.
float patchiness(const Site& site, double size) {
  const glm::dvec3 corner = glm::floor(site.at / size);
  const glm::dvec3 weight = glm::smoothstep(0.0, 1.0, site.at / size - corner);
  double sum = 0.0;
  for (int k = 0; k < 8; ++k) {
    const glm::dvec3 side(k & 1, k >> 1 & 1, k >> 2);
    const glm::dvec3 share = glm::mix(1.0 - weight, weight, side);
    const std::uint64_t bits =
        Hasher().add_number(glm::dot(corner + side, glm::dvec3(1.0, 1031.0, 1062961.0)) + size).value();
    sum += share.x * share.y * share.z * static_cast<double>(bits >> 11) * 0x1p-53;
  }
  return static_cast<float>(sum);
}

/// What the ground is like under one slot.
struct Habitat {
  float grass;
  float forest;
  float soil;
  float dryness;  ///< It is 0 for green ground and 1 for the color of straw.
  float vigor;    ///< Noise, which makes some patches taller and denser than others.
};

/// Returns the probability of each kind in a slot. The sum may be under 1, which leaves slots empty.
std::array<float, cover_kinds> chances_in(const Habitat& habitat, const Flora& flora, const Site& site) {
  std::array<float, cover_kinds> chances{};
  const auto chance = [&](CoverKind kind) -> float& { return chances.at(static_cast<int>(kind)); };
  const float grass = habitat.grass * habitat.grass;
  const float mild = grass * (1.0F - flora.treeless);
  const float hot = std::max(flora.savanna, flora.tropical);
  const float steppe = habitat.dryness * (1.0F - hot);
  const float taiga = habitat.forest * flora.boreal * (1.0F - flora.temperate);
  // Dry woods are open and grassy.
  const float open_woods = habitat.forest * habitat.dryness * (1.0F - flora.tropical);
  const float thicket =
      std::max(habitat.forest - 0.85F * (taiga + open_woods), 0.0F) * glm::smoothstep(0.25F, 0.7F, habitat.vigor);
  const float moor = taiga + (0.6F * habitat.grass + 0.3F * habitat.soil) * flora.treeless;

  // Each kind of flower grows in drifts of its own.
  const float drift = patchiness(site, 7.3);
  const CoverKind flower = drift < 0.36F   ? CoverKind::daisy
                           : drift > 0.64F ? CoverKind::buttercup
                           : steppe > 0.4F ? CoverKind::poppy
                                           : CoverKind::lupine;
  const float bloom = glm::smoothstep(0.5F, 0.8F, patchiness(site, 3.1)) + 0.04F;
  chance(flower) = bloom * (0.2F * grass * (1.0F - hot) * (1.0F - 0.85F * habitat.dryness) +
                            0.02F * habitat.forest * (1.0F - flora.tropical) * (1.0F - flora.boreal));

  chance(CoverKind::bluebell) = 0.5F * (habitat.forest - open_woods) * flora.temperate * (1.0F - flora.tropical) *
                                glm::smoothstep(0.5F, 0.15F, flora.boreal) * glm::smoothstep(0.42F, 0.7F, drift);
  chance(CoverKind::heather) = 0.45F * moor * bloom;
  chance(CoverKind::lichen) = 0.6F * moor * glm::smoothstep(0.5F, 0.25F, habitat.vigor);
  chance(CoverKind::fallen_branch) = 0.0022F * habitat.forest;
  chance(CoverKind::fern) = thicket * (0.085F - 0.04F * flora.boreal);
  chance(CoverKind::broad_herb) = habitat.forest * flora.tropical * (0.02F + 0.06F * habitat.vigor);
  chance(CoverKind::heath) = 0.3F * (habitat.forest - thicket) * (0.25F + flora.boreal) +
                             0.3F * habitat.grass * flora.treeless * habitat.vigor;
  chance(CoverKind::pebbles) = 0.12F * habitat.soil * (1.2F - habitat.vigor) + 0.06F * habitat.grass * flora.treeless;
  chance(CoverKind::bunch_grass) =
      (mild * steppe + open_woods) * 0.35F * (0.4F + habitat.vigor) + 0.1F * grass * flora.treeless +
      0.25F * habitat.grass * (1.0F - habitat.grass) +
      (0.008F + 0.3F * flora.boreal * habitat.vigor * habitat.vigor) * habitat.soil * habitat.vigor;
  chance(CoverKind::tall_grass) =
      mild * (hot * (0.3F + 0.7F * habitat.vigor) + 0.12F * glm::smoothstep(0.55F, 0.8F, habitat.vigor));
  chance(CoverKind::meadow_grass) = mild * (1.0F - 0.7F * hot) * (1.0F - 0.6F * steppe) +
                                    0.45F * grass * flora.treeless +
                                    0.3F * habitat.forest * (1.0F - flora.tropical) * (1.0F - drift);
  return chances;
}

/// Picks a kind by a roll from 0 to 1. The rarer kinds come last in `CoverKind`, and have the first claim.
std::optional<CoverKind> pick_cover(const std::array<float, cover_kinds>& chances, float roll) {
  for (int kind = cover_kinds - 1; kind >= 0; --kind) {
    roll -= chances.at(kind);
    if (roll < 0.0F) return static_cast<CoverKind>(kind);
  }
  return std::nullopt;
}

/// Whether a few samples find only snow, sand, rock and water in a cell, which saves sampling every slot.
bool is_barren(const Ground& ground, const Cell& cell) {
  std::vector<Site> sites;
  for (const double j : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    for (const double i : {0.0, 0.25, 0.5, 0.75, 1.0})
      sites.push_back(ground.shape().site(cell.face, cell.face_point(i, j)));
  }
  const Shading shading = shade_sites(ground, sites, cover_spacing);
  for (std::size_t k = 0; k < sites.size(); ++k) {
    if (shading.cover[k].y + shading.cover[k].z + shading.tilt[k].a > 0 && shading.water[k].depth() < 1.0) return false;
  }
  return true;
}

/// Whether a site is on a pad, a road or a stroke that painted a material.
bool is_worked(const Ground& ground, const Site& site) {
  if (!ground.brushes().empty()) {
    std::vector<terrain::BrushReader::Coat> coats;
    terrain::BrushReader(ground.shape(), ground.brushes(), {site.at, site.at}).paint(site, coats);
    if (std::ranges::any_of(coats, [](const auto& coat) { return coat.surface && coat.opacity > 0.3F; })) return true;
  }
  if (ground.edits().empty()) return false;
  const terrain::Area area{ground.shape().point({site, 0.0}), cover_margin};
  std::vector<const terrain::Piece*> pieces;
  ground.edits().find(area, pieces);
  return std::ranges::any_of(pieces, [&](const terrain::Piece* piece) {
    return piece->distance_to(area.center) < piece->edit->grading.radius + area.radius;
  });
}

/// Whether a tuft's root is in a cleared area or in a fixed object. Felling one tree clears no cover.
bool is_root_cleared(const Ground& ground, const Location& root) {
  if (ground.clearings().empty()) return false;
  const auto holds_root = [point = ground.shape().point(root)](const Edit::Obstacle& obstacle) {
    return obstacle.box.gap((point - obstacle.center) * obstacle.axes).distance < cover_margin;
  };
  std::vector<const terrain::Piece*> pieces;
  ground.clearings().find({ground.shape().point({root.site, 0.0}), 0.0}, pieces);
  return std::ranges::any_of(pieces, [&](const terrain::Piece* piece) {
    const Edit& edit = *piece->edit;
    return edit.obstacles.empty() ? edit.instance == 0 : std::ranges::any_of(edit.obstacles, holds_root);
  });
}

}  // namespace

bool has_ground_cover(const GroundDefinition& definition) {
  const auto is_green = [&](const MaterialLayer& layer) {
    if (!layer.type) return false;
    const SurfaceType pattern = (*definition.materials)[static_cast<int>(*layer.type)].pattern;
    return pattern == SurfaceType::grass || pattern == SurfaceType::forest;
  };
  return std::ranges::any_of(definition.surface.empty() ? default_materials(definition) : definition.surface, is_green);
}

CoverChunk place_cover(const Ground& ground, const Cell& cell, int side) {
  const Shape& shape = ground.shape();
  Random random(cell.id());
  const auto between = [&](double low, double high) { return static_cast<float>(random.between(low, high)); };
  if (is_barren(ground, cell)) return {};
  // The slots are shuffled, and those that come first get the longest ranges.
  std::vector<Site> sites;
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i) {
      const glm::dvec2 within = glm::dvec2{i + random.between(0, 1), j + random.between(0, 1)} / (1.0 * side);
      sites.push_back(shape.site(cell.face, cell.face_point(within.x, within.y)));
      std::swap(sites.back(), sites[random.bits() % sites.size()]);
    }
  }
  const Shading shading = shade_sites(ground, sites, cover_spacing);
  const Site middle = shape.site(cell.face, cell.face_point(0.5, 0.5));
  const Flora flora = flora_at(ground, middle);
  const glm::dvec3 up = shape.up(middle);

  CoverChunk chunk{shape.position({middle, ground.height(middle)})};
  for (int k = 0; k < std::ssize(sites); ++k) {
    // Every slot draws the same numbers whether it is filled or not, so an edit leaves the other slots as they were.
    const std::array<float, 4> rolls{between(0, 1), between(0, 1), between(0, 1), between(0, 1)};
    const auto [kind_roll, size_roll, turn_roll, tone_roll] = rolls;
    const Water& water = shading.water[k];
    const glm::dvec3 normal = shading.normal(k, up);
    if (water.depth() > -cover_clearance || glm::dot(normal, up) < min_cover_cosine) continue;
    const glm::vec4 shares = glm::vec4(shading.cover[k]) / 255.0F;
    const glm::vec3 color = glm::vec3(shading.color[k]) / 255.0F;
    const float soil = static_cast<float>(shading.tilt[k].a) / 255.0F;
    // A canopy is greener than grass that has as little rain.
    const float redness = color.r / (color.g + 1e-3F) + 0.08F * shares.z;
    const Habitat habitat{shares.y, shares.z, soil, glm::smoothstep(0.9F, 1.06F, redness), patchiness(sites[k], 2.3)};
    const std::optional<CoverKind> kind = pick_cover(chances_in(habitat, flora, sites[k]), kind_roll);
    if (!kind || is_root_cleared(ground, {sites[k], water.ground}) ||
        (habitat.grass < 0.5F && is_worked(ground, sites[k])))
      continue;

    const bool stone = kind == CoverKind::pebbles;
    const float size =
        stone ? 0.5F + 1.8F * size_roll * size_roll * size_roll : (0.45F + 0.45F * size_roll + 0.75F * habitat.vigor);
    const float stunting = stone ? 1.0F : 1.0F - 0.5F * flora.treeless;
    // A forest has the color of its canopy from above, which includes the shadows between the crowns.
    glm::vec3 tint =
        color * (1.0F + habitat.forest * glm::vec3(0.2F, 0.24F, 0.25F)) *
        (1.0F - (0.7F * tone_roll + habitat.vigor + patchiness(sites[k], 9.7) - 1.35F) * glm::vec3(0.3F, 0.16F, 0.18F));
    // Where bare soil pales the ground's color, the plants on it are still green.
    if (!stone) tint *= 1.0F - habitat.soil * glm::vec3(0.2F, 0.1F, 0.35F);
    // Likewise, a pebble among plants is not green.
    if (stone) tint.g = std::min(tint.g, 0.96F * tint.r);
    const glm::dquat rotation = glm::quat_cast(axes_around(normal)) * rotation_by({0.0, 0.0, 2.0 * pi * turn_roll});
    const Instance& instance = chunk.instances.emplace_back(
        Instance{.offset = shape.position({sites[k], water.ground}) - chunk.anchor,
                 .range = 1.0F / std::sqrt(0.25F + 0.75F * static_cast<float>(k) / static_cast<float>(sites.size())),
                 .rotation = vector_of(rotation),
                 .scale = glm::vec3(1.0F, 1.0F, stunting) * size,
                 .tint = texel_of(glm::min(tint, 1.0F))});
    chunk.kinds.push_back(*kind);
    chunk.radius = std::max(chunk.radius, glm::length(instance.offset));
  }
  return chunk;
}

}  // namespace stillpoint::engine
