// Birches, acacias, kapoks, oaks, pines and dry scrub. Each species grows a skeleton of stems with clumps of leaves at
// their ends, and every level of detail is meshed from that one skeleton, so the levels have the same outline.

#include "base/space/rotation.h"
#include "ground/models/plant_models.h"
#include "ground/models/plant_textures.h"
#include "ground/models/scatter_models.h"
#include "ground/models/stem_mesh.h"

namespace stillpoint::engine {
namespace {

using namespace plants;

struct Skeleton {
  /// The trunks, the limbs and the twigs. Each order is left out one level of detail sooner than the one before it.
  std::array<std::vector<Stem>, 3> stems;
  std::vector<glm::vec3> clumps;
  glm::vec3 clump_radii{0.1F};
  int cards_per_clump = 8;
  float card_radius = 0.05F;
  /// Cards face up by this much more than they face outward. If it is zero, they hang with their texture upright.
  float flatness = 0.0F;
  Material leaves;
  Material bark;
  glm::vec2 bark_repeats{2.0F, 14.0F};

  /// Adds a stem that leaves `from` along `way` and curves toward `to`.
  Arch add(int order, const glm::vec3& from, const glm::vec3& way, const glm::vec3& to, float radius,
           float end_radius) {
    const Arch path{from, from + glm::normalize(way) * (0.5F * glm::distance(from, to)), to};
    stems.at(order).push_back({path, radius, end_radius});
    return path;
  }
};

/// A slender trunk with rising limbs all the way up. The odd variants have a second, shorter trunk.
Skeleton grow_birch(int variant, PlantRandom& random) {
  Skeleton tree{.clump_radii = {0.05F, 0.05F, 0.06F},
                .cards_per_clump = 7,
                .card_radius = 0.052F,
                .leaves = foliage_material(PlantTexture::hanging_twigs),
                .bark = bark_material(PlantTexture::birch_bark, {0.62F, 0.6F, 0.54F}),
                .bark_repeats = {1.0F, 11.0F}};
  const glm::vec3 lean = random.horizontal();
  for (int trunk = 0; trunk <= variant % 2; ++trunk) {
    const float height = trunk == 0 ? 0.93F : 0.72F;
    const glm::vec3 side = lean * (trunk == 0 ? 0.04F : -0.13F);
    const Arch path =
        tree.add(0, -0.06F * upward, upward + side * 1.6F, side + upward * height, 0.0125F * height, 0.002F);
    tree.stems[0].back().flare = 0.6F;
    tree.clumps.push_back(path.end);
    const int limbs = trunk == 0 ? 19 : 8;
    const float lowest = trunk == 0 ? random.between(0.3F, 0.45F) : 0.55F;
    for (int k = 0; k < limbs; ++k) {
      const float up = fraction_of(k, limbs);
      const glm::vec3 outward = horizontal_direction(golden_angle * k + random.between(-30.0F, 30.0F));
      const float reach = height * (0.03F + 0.2F * std::sqrt((1.0F - up) * std::min(0.45F + 2.0F * up, 1.0F))) *
                          random.between(0.65F, 1.1F);
      const glm::vec3 from = path.at(glm::mix(lowest, 0.93F, up));
      const Arch limb = tree.add(k % 3 == 0 ? 1 : 2, from, outward + 1.6F * upward,
                                 from + (outward + 0.7F * upward) * reach, 0.0035F, 0.001F);
      tree.clumps.push_back(limb.end);
      if (reach > 0.1F) tree.clumps.push_back(limb.at(0.6F) + 0.03F * random.direction());
    }
  }
  return tree;
}

/// Adds a limb to `center`, and twigs from it to a level plate of clumps around that point.
void add_plate(Skeleton& tree, const glm::vec3& from, const glm::vec3& way, const glm::vec3& center, float plate_radius,
               int clumps, float limb_radius, PlantRandom& random) {
  const Arch limb = tree.add(1, from, way, center - 0.02F * upward, limb_radius, 0.25F * limb_radius);
  tree.clumps.push_back(center + 0.15F * plate_radius * upward);
  for (int k = 1; k < clumps; ++k) {
    const glm::vec3 outward = horizontal_direction(360.0 * k / (clumps - 1) + random.between(-30.0F, 30.0F));
    const glm::vec3 end = center + outward * (plate_radius * random.between(0.7F, 1.1F));
    const float fork = random.between(0.45F, 0.75F);
    tree.add(2, limb.at(fork), limb.tangent(fork) + 0.5F * outward, end, 0.4F * limb_radius, 0.12F * limb_radius);
    tree.clumps.push_back(end);
  }
}

/// A short trunk that forks into a wide, flat umbrella.
Skeleton grow_acacia(int variant, PlantRandom& random) {
  Skeleton tree{.clump_radii = {0.11F, 0.11F, 0.035F},
                .cards_per_clump = 9,
                .card_radius = 0.105F,
                .flatness = 1.7F,
                .leaves = foliage_material(PlantTexture::fine_leaves),
                .bark = bark_material(PlantTexture::furrowed_bark, {0.2F, 0.155F, 0.11F}),
                .bark_repeats = {2.0F, 8.0F}};
  const glm::vec3 lean = random.horizontal() * 0.04F;
  const glm::vec3 fork = lean + upward * random.between(0.22F, 0.42F);
  tree.add(0, -0.08F * upward, upward - 3.0F * lean, fork, 0.032F, 0.025F);
  tree.stems[0].back().flare = 0.7F;
  const int limbs = 5 + variant % 2;
  for (int k = 0; k < limbs; ++k) {
    const glm::vec3 outward = horizontal_direction(360.0 * k / (limbs - 1) + random.between(-20.0F, 20.0F));
    const float reach = k == 0 ? 0.06F : random.between(0.3F, 0.44F);
    // Two of the variants have a lower tier on one side.
    const float height = variant >= 2 && k == 1 ? 0.66F : 0.93F - 0.2F * reach - random.between(0.0F, 0.04F);
    add_plate(tree, fork - 0.03F * upward, upward + outward * (1.2F * reach), outward * reach + upward * height, 0.17F,
              6, 0.018F, random);
  }
  return tree;
}

/// A buttressed column that branches only at the top, with lianas that hang from its limbs.
Skeleton grow_kapok(int variant, PlantRandom& random) {
  Skeleton tree{.clump_radii = {0.06F, 0.06F, 0.04F},
                .cards_per_clump = 8,
                .card_radius = 0.058F,
                .flatness = 0.7F,
                .leaves = foliage_material(PlantTexture::leaf_whorls),
                .bark = bark_material(PlantTexture::furrowed_bark, {0.3F, 0.29F, 0.21F}),
                .bark_repeats = {4.0F, 16.0F}};
  const glm::vec3 lean = random.horizontal() * 0.015F;
  const Arch trunk = tree.add(0, -0.04F * upward, upward - 3.0F * lean, lean + 0.74F * upward, 0.0135F, 0.009F);
  tree.stems[0].back().flare = 4.5F;
  tree.stems[0].back().buttressed = true;
  constexpr int limbs = 8;
  for (int k = 0; k < limbs; ++k) {
    const float down = fraction_of(k, limbs - 1);
    const glm::vec3 outward = horizontal_direction(golden_angle * k + random.between(-20.0F, 20.0F));
    const float reach = 0.02F + 0.23F * std::sqrt(down) * random.between(0.8F, 1.05F);
    const float drop = down * (0.14F + 0.06F * static_cast<float>(variant));
    add_plate(tree, trunk.at(0.99F - 1.3F * drop), outward * down + 0.7F * upward,
              outward * reach + upward * (0.92F - drop), 0.085F, 5, 0.007F, random);
    if (k % 2 == 0) continue;
    const glm::vec3 top = tree.stems[1].back().path.at(random.between(0.4F, 0.8F));
    const glm::vec3 foot = random.horizontal() * 0.1F - 0.04F * upward;
    tree.add(2, top, 0.1F * outward - upward, foot, 0.0012F, 0.0016F);
  }
  return tree;
}

/// A stout, bent trunk. Its limbs leave it one above another, and the lowest spread almost level before they rise.
Skeleton grow_oak(int variant, PlantRandom& random) {
  Skeleton tree{.clump_radii = {0.075F, 0.075F, 0.08F},
                .cards_per_clump = 7,
                .card_radius = 0.064F,
                .flatness = 0.3F,
                .leaves = foliage_material(PlantTexture::leaf_cluster),
                .bark = bark_material(PlantTexture::furrowed_bark, {0.18F, 0.15F, 0.105F}),
                .bark_repeats = {2.0F, 9.0F}};
  const glm::vec3 lean = random.horizontal() * 0.05F;
  const Arch trunk = tree.add(0, -0.06F * upward, upward - 2.2F * lean, lean + 0.84F * upward, 0.023F, 0.004F);
  tree.stems[0].back().flare = 0.9F;
  // The higher variants grew among other trees, so they are narrower and branch higher up.
  const float lowest = 0.27F + 0.05F * static_cast<float>(variant);
  const float spread = 0.33F - 0.025F * static_cast<float>(variant);
  constexpr int limbs = 13;
  for (int k = 0; k < limbs; ++k) {
    const float up = fraction_of(k, limbs - 1);
    const glm::vec3 outward = horizontal_direction(golden_angle * k + random.between(-35.0F, 35.0F));
    const glm::vec3 from = trunk.at(glm::mix(lowest, 0.95F, up));
    const float reach = spread * std::sqrt(1.02F - up * up) * random.between(0.6F, 1.05F);
    const float rise = random.between(0.1F, 0.24F) * (1.0F - 0.45F * up);
    const glm::vec3 way = outward + 0.7F * random.horizontal() + upward * (0.4F + up);
    add_plate(tree, from, way, from + outward * reach + upward * rise, 0.09F, 5, 0.011F - 0.0075F * up, random);
  }
  return tree;
}

/// A tall, bare trunk with a few dead stubs, under an uneven crown of flat tiers.
Skeleton grow_pine(int variant, PlantRandom& random) {
  Skeleton tree{.clump_radii = {0.04F, 0.04F, 0.022F},
                .cards_per_clump = 5,
                .card_radius = 0.046F,
                .flatness = 0.8F,
                .leaves = foliage_material(PlantTexture::needle_tufts),
                .bark = bark_material(PlantTexture::furrowed_bark, {0.3F, 0.175F, 0.1F}),
                .bark_repeats = {2.0F, 22.0F}};
  const glm::vec3 lean = random.horizontal() * 0.035F;
  const Arch trunk = tree.add(0, -0.05F * upward, upward - 1.5F * lean, lean + 0.95F * upward, 0.0155F, 0.003F);
  tree.stems[0].back().flare = 0.6F;
  const float lowest = 0.4F + 0.07F * static_cast<float>(variant);
  const int limbs = 18 - variant;
  for (int k = -6; k < limbs; ++k) {
    const float up = fraction_of(k, limbs - 1);
    const glm::vec3 outward = horizontal_direction(golden_angle * k + random.between(-40.0F, 40.0F));
    const glm::vec3 from = trunk.at(glm::mix(lowest, 0.99F, up));
    const float reach = 0.2F * std::sqrt(1.02F - std::abs(up)) * random.between(0.45F, 1.05F);
    if (k < 0) {
      tree.add(2, from, outward, from + (outward - 0.3F * upward) * (0.45F * reach), 0.002F, 0.0007F);
    } else {
      add_plate(tree, from, outward - 0.2F * upward, from + outward * reach + 0.035F * upward, 0.055F, 4, 0.0045F,
                random);
    }
  }
  return tree;
}

/// Many crooked stems from one root. The higher variants are more open.
Skeleton grow_scrub(int variant, PlantRandom& random) {
  Skeleton bush{.clump_radii = glm::vec3(0.11F),
                .cards_per_clump = 3 - variant / 2,
                .card_radius = 0.19F,
                .flatness = 0.3F,
                .leaves = foliage_material(PlantTexture::fine_leaves),
                .bark = bark_material(PlantTexture::furrowed_bark, {0.26F, 0.22F, 0.17F}),
                .bark_repeats = {1.0F, 3.0F}};
  const int stems = 12 - variant;
  for (int k = 0; k < stems; ++k) {
    const float out = std::sqrt(fraction_of(k, stems));
    const glm::vec3 outward = horizontal_direction(golden_angle * k + random.between(-30.0F, 30.0F));
    const glm::vec3 end = (outward * (0.58F * out) + upward * (0.8F - 0.55F * out * out)) * random.between(0.7F, 1.0F);
    const Arch stem = bush.add(1, -0.1F * upward, end + 0.25F * random.direction(), end, 0.018F, 0.005F);
    const glm::vec3 twig = stem.at(0.7F) + 0.2F * random.horizontal();
    bush.add(2, stem.at(0.45F), stem.tangent(0.45F), twig, 0.009F, 0.003F);
    bush.clumps.insert(bush.clumps.end(), {end, twig});
  }
  return bush;
}

class SkeletonMesher {
 public:
  SkeletonMesher(Skeleton skeleton, PlantRandom& random)
      : skeleton_(std::move(skeleton)), random_(random), leaves_{skeleton_.leaves}, wood_{skeleton_.bark} {
    Aabb<glm::vec3> bounds;
    for (const glm::vec3& clump : skeleton_.clumps) bounds.include(clump);
    center_ = (bounds.low + bounds.high) / 2.0F;
    radii_ = bounds.high - center_ + skeleton_.clump_radii + 0.3F * skeleton_.card_radius;
    for (int level = 0; level < scatter_levels; ++level) {
      leaves_.levels.emplace_back();
      wood_.levels.emplace_back();
      add_wood(level);
      level + 1 < scatter_levels ? add_clumps(level) : add_whole_crown();
    }
  }

  Model model() && { return plant_of(std::move(leaves_), std::move(wood_)); }

 private:
  void add_wood(int level) {
    for (int order = 0; order + level < 3; ++order) {
      for (Stem stem : skeleton_.stems.at(order)) {
        const int coarseness = order + level;
        if (level > 0) stem.flare = 0.0F;
        // A limb has fewer sides than a trunk that is one level coarser, because there are many.
        add_stem(wood_, stem, std::array{12, 4, 3}.at(coarseness),
                 level == 0 ? std::array{7, 4, 2}.at(order) : 3 - level, skeleton_.bark_repeats);
      }
    }
    // The coarser levels keep one stem from the ground to the crown, or a high crown would float.
    if (level < 2 || skeleton_.stems[0].empty()) return;
    const Stem& trunk = skeleton_.stems[0].front();
    const glm::vec3 from = level == 2 ? trunk.path.end : trunk.path.start;
    for (int side = 0; side < 3 && from.z < center_.z; ++side) {
      const auto corner = [&](int k) {
        const glm::vec3 outward = horizontal_direction(120.0 * k);
        return shaded(from + outward * ((level == 2 ? 1.2F : 2.4F) * trunk.radius), outward, {}, 0.7F);
      };
      add_fan(wood_, {corner(side), corner(side + 1), shaded(center_, upward, {}, 0.7F)});
    }
  }

  /// The normals point away from the centers of the clump and of the crown, which makes flat cards shade like a volume.
  void add_card(const glm::vec3& center, const glm::vec3& right, const glm::vec3& down, const glm::vec3& clump) {
    const float tone = random_.between(0.85F, 1.15F);
    const auto at = [&](float x, float y) {
      const glm::vec3 position = center + right * x + down * y;
      const glm::vec3 outward = (position - center_) / radii_;
      const glm::vec3 from_clump = (position - clump) / glm::length(right);
      const float light = glm::clamp(
          0.68F + 0.25F * std::min(glm::length(outward), 1.1F) + 0.2F * outward.z + 0.15F * from_clump.z, 0.4F, 1.3F);
      return shaded(position, 0.7F * outward + 0.4F * from_clump + 0.9F * upward, glm::vec2(x, y) * 0.5F + 0.5F,
                    tone * light);
    };
    add_fan(leaves_, {at(-1.0F, -1.0F), at(1.0F, -1.0F), at(1.0F, 1.0F), at(-1.0F, 1.0F)});
  }

  void add_clumps(int level) {
    const int cards = level == 0 ? skeleton_.cards_per_clump : 3 - level;
    const std::size_t stride = level == 2 ? 2 : 1;
    const float radius = skeleton_.card_radius * std::array{1.0F, 1.5F, 2.3F}.at(level);
    for (std::size_t index = 0; index < skeleton_.clumps.size(); index += stride) {
      const glm::vec3& clump = skeleton_.clumps[index];
      for (int k = 0; k < cards; ++k) {
        const glm::vec3 away = random_.direction();
        const glm::vec3 center = clump + away * skeleton_.clump_radii * std::array{0.9F, 0.4F, 0.0F}.at(level);
        const glm::vec3 facing = glm::normalize(random_.horizontal() + upward * (skeleton_.flatness + 0.4F * away.z));
        const glm::vec3 turn = skeleton_.flatness > 0.0F ? random_.direction() : upward;
        const glm::vec3 right = glm::normalize(glm::cross(facing, turn)) * radius;
        add_card(center, right, glm::cross(facing, right), clump);
      }
    }
  }

  void add_whole_crown() {
    const glm::mat3 axes(1.15F * radii_.x, 0.0F, 0.0F, 0.0F, 1.15F * radii_.y, 0.0F, 0.0F, 0.0F, -1.1F * radii_.z);
    add_card(center_, axes[0], axes[2], center_);
    add_card(center_, axes[1], axes[2], center_);
    add_card(center_ - 0.2F * axes[2], axes[0], axes[1], center_ + axes[2]);
  }

  Skeleton skeleton_;
  PlantRandom& random_;
  ModelPart leaves_;
  ModelPart wood_;
  glm::vec3 center_{0.0F};
  glm::vec3 radii_{1.0F};  ///< The crown's radius along each axis.
};

Model branching_model(Skeleton (*grow)(int, PlantRandom&), int variant) {
  PlantRandom random(100 + variant);
  return SkeletonMesher(grow(variant, random), random).model();
}

}  // namespace

Model scrub_model(int variant) { return branching_model(grow_scrub, variant); }
Model acacia_model(int variant) { return branching_model(grow_acacia, variant); }
Model birch_model(int variant) { return branching_model(grow_birch, variant); }
Model kapok_model(int variant) { return branching_model(grow_kapok, variant); }
Model oak_model(int variant) { return branching_model(grow_oak, variant); }
Model pine_model(int variant) { return branching_model(grow_pine, variant); }

}  // namespace stillpoint::engine
