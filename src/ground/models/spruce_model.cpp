// A spruce's boughs sag from the trunk and turn up at their tips, and sprays of needles hang from them. A coarser level
// has fewer and broader boughs, around a dark core that stands in for the inner foliage.

#include "ground/models/plant_models.h"
#include "ground/models/plant_textures.h"
#include "ground/models/scatter_models.h"
#include "ground/models/stem_mesh.h"

namespace stillpoint::engine {
namespace {

using namespace plants;

class SpruceGenerator {
 public:
  explicit SpruceGenerator(int variant)
      : foot_(std::array{0.25F, 0.33F, 0.22F, 0.38F}.at(variant)),
        width_(std::array{0.22F, 0.2F, 0.15F, 0.175F}.at(variant)) {
    for (level_ = 0; level_ < scatter_levels; ++level_) {
      needles_.levels.emplace_back();
      wood_.levels.emplace_back();
      random_ = PlantRandom(200 + variant);
      add_trunk();
      if (level_ > 0) add_core();
      add_boughs();
    }
  }

  Model model() && { return plant_of(std::move(needles_), std::move(wood_)); }

 private:
  static constexpr glm::vec2 bark_repeats{2.0F, 20.0F};

  void add_trunk() {
    if (level_ == 3) return;
    const Arch path{-0.05F * upward, glm::vec3(0.004F, 0.002F, 0.45F), 0.97F * upward};
    add_stem(wood_, {path, 0.0155F, 0.001F, level_ == 0 ? 0.8F : 0.0F}, std::array{14, 5, 3}.at(level_),
             level_ == 0 ? 7 : 1, bark_repeats);
    // The boughs that the crown has shaded out stay on as bare sticks.
    for (int k = 0; level_ == 0 && k < 16; ++k) {
      const glm::vec3 root = upward * glm::mix(0.17F, foot_ + 0.08F, fraction_of(k, 16));
      const glm::vec3 way = horizontal_direction(golden_angle * k) * random_.between(0.03F, 0.1F);
      add_stem(wood_, {{root, root + 0.5F * way, root + way - 0.02F * upward}, 0.0014F, 0.0004F}, 3, 2, bark_repeats);
    }
  }

  void add_core() {
    const int sides = level_ == 3 ? 4 : 5;
    const float radius = width_ * std::array{0.0F, 0.22F, 0.55F, 0.92F}.at(level_);
    const float light = std::array{0.0F, 0.7F, 0.95F, 1.3F}.at(level_);
    constexpr glm::vec2 on_stem{0.5F, 0.4F};
    for (int side = 0; side < sides; ++side) {
      const auto corner = [&](int k) {
        const glm::vec3 outward = horizontal_direction(360.0 * k / sides);
        return shaded(outward * radius + upward * foot_, outward + 0.5F * upward, on_stem, 0.55F * light);
      };
      const glm::vec3 normal = corner(side).normal + corner(side + 1).normal;
      add_fan(needles_, {corner(side), corner(side + 1),
                         shaded(upward * (level_ == 1 ? 0.9F : 1.0F), normal, on_stem, 1.2F * light)});
    }
  }

  /// Adds a card with the spray's stem from `root` to `tip`. `across` is half of its width.
  void add_spray(const glm::vec3& root, const glm::vec3& tip, const glm::vec3& across, float tone) {
    const auto at = [&](const glm::vec3& position, const glm::vec2& uv) {
      // The normals point out of the crown, and the inside of the crown is darker.
      const glm::vec3 outward = position * glm::vec3(1.0F, 1.0F, 0.0F) / (width_ * (1.1F - position.z));
      return shaded(position, outward + 0.7F * upward, uv,
                    tone * (0.5F + 0.65F * std::min(glm::length(outward), 1.0F)));
    };
    add_fan(needles_, {at(root - across, {0.0F, 0.0F}), at(root + across, {1.0F, 0.0F}), at(tip + across, {1.0F, 1.0F}),
                       at(tip - across, {0.0F, 1.0F})});
  }

  void add_boughs() {
    const int boughs = std::array{125, 66, 14, 0}.at(level_);
    for (int k = 0; k < boughs; ++k) {
      const float up = fraction_of(k + 1, boughs);
      const glm::vec3 outward = horizontal_direction(golden_angle * k + random_.between(-35.0F, 35.0F));
      const glm::vec3 across = glm::cross(upward, outward);
      const float length = (width_ * (1.0F - up) + 0.022F) * random_.between(0.6F, 1.15F);
      // The top boughs rise, and the lowest sag most.
      const float sag = (0.65F - 1.2F * up * up * up * up) * random_.between(0.7F, 1.2F);
      const glm::vec3 root = upward * (foot_ + 0.1F + (0.88F - foot_) * up);
      const Arch bough{root, root + (0.55F * outward - sag * upward) * length,
                       root + (outward - 0.75F * sag * upward) * length};
      const float tone = random_.between(0.85F, 1.15F) * (0.9F + 0.3F * up);
      const float breadth = length * std::array{0.3F, 0.5F, 0.9F}.at(level_);
      add_spray(root, bough.end, (across + upward * random_.between(-0.6F, 0.6F)) * breadth, tone);
      add_spray(root, bough.end - upward * (0.5F * breadth), upward * breadth, 0.9F * tone);
      for (int spray = 0; level_ == 0 && spray < 3; ++spray) {
        const glm::vec3 from = bough.at(0.3F + 0.2F * static_cast<float>(spray));
        const glm::vec3 way =
            0.6F * outward + across * (spray == 1 ? -0.6F : 0.5F) - upward * random_.between(0.3F, 0.9F);
        add_spray(from, from + way * (0.5F * length),
                  glm::normalize(glm::cross(way, outward + upward)) * (0.2F * length), tone);
      }
    }
  }

  float foot_;   ///< The height of the crown's base.
  float width_;  ///< The crown's radius there.
  int level_ = 0;
  PlantRandom random_{0};
  ModelPart needles_{foliage_material(PlantTexture::needle_spray)};
  ModelPart wood_{bark_material(PlantTexture::furrowed_bark, {0.19F, 0.14F, 0.1F})};
};

}  // namespace

Model spruce_model(int variant) { return SpruceGenerator(variant).model(); }

}  // namespace stillpoint::engine
