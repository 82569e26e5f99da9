// Conifers, broadleaf trees and bushes. A plant is made of bark-textured branches, and of flat cards with a foliage
// texture. Simplifying the cards would only thin them out, so each coarser level is generated afresh with fewer and
// larger cards.

#include "base/space/rotation.h"
#include "ground/models/plant_geometry.h"
#include "ground/models/plant_textures.h"
#include "ground/models/scatter_models.h"

namespace stillpoint::engine {
namespace {

using namespace plants;

/// Builds one plant with four levels of detail. Every level starts from the same seed, so that the levels have the same
/// proportions.
class PlantGenerator {
 public:
  PlantGenerator(ScatterKind kind, int variant) : seed_(10 * variant + static_cast<int>(kind)) {
    leaves_.material =
        foliage_material(kind == ScatterKind::conifer ? PlantTexture::fir_bough : PlantTexture::leaf_cluster);
    wood_.material = bark_material(PlantTexture::furrowed_bark, {0.19F, 0.15F, 0.1F});
    for (level_ = 0; level_ < scatter_levels; ++level_) {
      leaves_.levels.emplace_back();
      wood_.levels.emplace_back();
      random_ = PlantRandom(seed_);
      if (kind == ScatterKind::conifer) {
        grow_conifer();
      } else {
        grow_crown(kind == ScatterKind::broadleaf);
      }
    }
  }

  Model model() && { return plant_of(std::move(leaves_), std::move(wood_)); }

 private:
  void add_branch(const glm::vec3& from, const glm::vec3& to, float radius, float end_radius) {
    const int sides = level_ == 0 ? 9 : level_ == 1 ? 4 : 3;
    const glm::mat3 axes(axes_around(glm::normalize(to - from)));
    const auto at = [&](int side, bool top) {
      const glm::vec3 outward = axes * horizontal_direction(360.0 * side / sides);
      const glm::vec2 uv(3.0F * static_cast<float>(side) / static_cast<float>(sides),
                         top ? 22.0F * glm::distance(from, to) : 0.0F);
      return shaded(top ? to + outward * end_radius : from + outward * radius, outward, uv, 1.0F);
    };
    for (int side = 0; side < sides; ++side)
      add_fan(wood_, {at(side, false), at(side + 1, false), at(side + 1, true), at(side, true)});
  }

  void grow_conifer() {
    const float foot = random_.between(0.2F, 0.3F);
    const float width = random_.between(0.17F, 0.22F);
    if (level_ < 3)
      add_branch({0.0F, 0.0F, -0.08F}, upward * (level_ < 2 ? 0.96F : 0.4F), 0.018F, level_ < 2 ? 0.001F : 0.01F);

    // In the coarser levels a solid cone stands in for the inner foliage, and in the coarsest it replaces the boughs
    // too.
    const int sides = level_ == 0 ? 0 : level_ == 3 ? 4 : 5;
    const float core = width * std::array{0.0F, 0.4F, 0.62F, 0.98F}[level_];
    const float light = std::array{0.0F, 0.7F, 0.9F, 1.25F}[level_];
    constexpr glm::vec2 stem{0.5F, 0.4F};
    for (int side = 0; side < sides; ++side) {
      const glm::vec3 first = horizontal_direction(360.0 * side / sides);
      const glm::vec3 second = horizontal_direction(360.0 * (side + 1) / sides);
      add_fan(leaves_, {shaded(first * core + upward * (foot - 0.02F), first + 0.5F * upward, stem, 0.55F * light),
                        shaded(second * core + upward * (foot - 0.02F), second + 0.5F * upward, stem, 0.55F * light),
                        shaded(upward * (level_ == 1 ? 0.9F : 1.0F), first + second + upward, stem, 1.2F * light)});
    }

    const int boughs = std::array{240, 60, 13, 0}[level_];
    const float breadth = std::array{0.3F, 0.6F, 1.0F, 0.0F}[level_];
    for (int k = 0; k < boughs; ++k) {
      const float up = (static_cast<float>(k) + 1.0F) / static_cast<float>(boughs);
      const glm::vec3 outward = horizontal_direction(golden_angle * k + random_.between(-25.0F, 25.0F));
      const float length = (width * (1.0F - up) + 0.02F) * random_.between(0.75F, 1.2F);
      const glm::vec3 root = upward * (foot + 0.08F + (0.92F - foot) * up);
      const glm::vec3 tip = root + (outward - upward * random_.between(0.3F, 0.75F) * (1.0F + 0.6F * up * up)) * length;
      const float tone = random_.between(0.85F, 1.15F) * (0.8F + 0.35F * up);
      // The bough's two halves slope down like a roof, so that it is visible from the side too.
      for (const float side : {-1.0F, 1.0F}) {
        const glm::vec3 across = glm::cross(upward, outward) * side;
        const glm::vec3 eaves = (across - 0.65F * upward) * (length * breadth);
        const glm::vec3 normal = outward + 0.6F * upward;
        add_fan(leaves_,
                {shaded(root, normal, {0.5F, 0.0F}, 0.55F * tone), shaded(tip, normal, {0.5F, 1.0F}, 1.2F * tone),
                 shaded(tip + eaves, normal + 0.6F * across, {0.5F + 0.5F * side, 1.0F}, 1.1F * tone),
                 shaded(root + eaves, normal + 0.6F * across, {0.5F + 0.5F * side, 0.0F}, 0.6F * tone)});
      }
    }
  }

  /// Adds a foliage card whose half-width is `half`. Its normals point away from the centers of its lobe and of the
  /// whole crown, which makes flat cards shade like a volume.
  void add_card(const glm::vec3& center, const glm::vec3& facing, float half, const glm::vec3& lobe) {
    const glm::mat3 axes(axes_around(glm::normalize(facing)));
    const glm::vec3 turn = horizontal_direction(random_.between(0.0F, 360.0F));
    const float tone = random_.between(0.88F, 1.12F);
    const auto at = [&](float x, float y) {
      const glm::vec3 position = center + axes * (turn * x + glm::cross(upward, turn) * y) * half;
      const glm::vec3 outward = (position - crown_center_) / crown_radii_;
      const float light =
          glm::clamp(0.55F + 0.3F * std::min(glm::length(outward), 1.1F) + 0.3F * outward.z, 0.35F, 1.3F);
      return shaded(position, outward + (position - lobe) / crown_radii_ + 0.7F * upward, glm::vec2(x, y) * 0.5F + 0.5F,
                    tone * light);
    };
    add_fan(leaves_, {at(-1.0F, -1.0F), at(1.0F, -1.0F), at(1.0F, 1.0F), at(-1.0F, 1.0F)});
  }

  void grow_crown(bool has_trunk) {
    crown_center_ = upward * (has_trunk ? 0.64F : 0.3F);
    crown_radii_ = has_trunk ? glm::vec3(0.33F, 0.33F, 0.35F) : glm::vec3(0.6F, 0.6F, 0.66F);
    const float fork_height = random_.between(0.28F, 0.38F);
    const glm::vec3 fork(glm::vec2(random_.direction()) * 0.012F, fork_height);
    if (has_trunk && level_ < 3) add_branch({0.0F, 0.0F, -0.08F}, level_ < 2 ? fork : crown_center_, 0.028F, 0.018F);
    if (level_ == 3) {
      add_card(crown_center_ - 0.1F * crown_radii_ * upward, {1.0F, 0.0F, 0.0F}, 1.25F * crown_radii_.z, crown_center_);
      add_card(crown_center_ - 0.1F * crown_radii_ * upward, {0.0F, 1.0F, 0.0F}, 1.25F * crown_radii_.z, crown_center_);
      add_card(crown_center_ + 0.2F * crown_radii_ * upward, upward, 1.15F * crown_radii_.x,
               crown_center_ - crown_radii_ * upward);
      return;
    }
    std::array<glm::vec3, 12> lobes{};
    for (std::size_t k = 0; k < lobes.size(); ++k) {
      const float z = 1.0F - 1.65F * (static_cast<float>(k) + 0.3F) / lobes.size();
      const glm::vec3 direction =
          horizontal_direction(golden_angle * static_cast<double>(k)) * std::sqrt(1.0F - z * z) + upward * z;
      const glm::vec3 jitter = random_.direction() * 0.12F;
      lobes[k] = crown_center_ + crown_radii_ * (direction * random_.between(0.5F, 0.75F) + jitter);
      if (has_trunk && level_ < 2 && k % (level_ + 1) == 0) add_branch(fork - 0.03F * upward, lobes[k], 0.012F, 0.003F);
    }
    const int cards = std::array{has_trunk ? 26 : 9, has_trunk ? 6 : 4, 1}[level_];
    const float half = crown_radii_.x * std::array{has_trunk ? 0.2F : 0.3F, has_trunk ? 0.36F : 0.42F, 0.7F}[level_];
    for (const glm::vec3& lobe : lobes) {
      for (int k = 0; k < cards; ++k) {
        const glm::vec3 away = random_.direction();
        const glm::vec3 center = lobe + away * crown_radii_ * (level_ == 2 ? 0.0F : random_.between(0.15F, 0.33F));
        add_card(center, glm::normalize(center - crown_center_) + random_.direction() * (level_ == 2 ? 0.4F : 0.9F),
                 half, lobe);
      }
    }
  }

  int seed_;
  PlantRandom random_{0};
  int level_ = 0;
  glm::vec3 crown_center_{0.0F};
  glm::vec3 crown_radii_{1.0F};  ///< The crown's radius along each axis.
  ModelPart leaves_;
  ModelPart wood_;
};

}  // namespace

Model plant_model(ScatterKind kind, int variant) { return PlantGenerator(kind, variant).model(); }

}  // namespace stillpoint::engine
