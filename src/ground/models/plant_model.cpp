// Procedural trees and shrubs. A plant is made of bark-textured branches, and of flat cards with a foliage texture.
// Simplifying the cards would only thin them out, so each coarser level is generated afresh with fewer and larger
// cards.
//
// Compilers evaluate arguments and operands in different orders, so no expression here draws two random numbers.

#include "base/random.h"
#include "base/space/rotation.h"
#include "base/space/trigonometry.h"
#include "ground/models/scatter_models.h"

namespace stillpoint::engine {
namespace {

constexpr int image_side = 256;
constexpr glm::vec3 upward{0.0F, 0.0F, 1.0F};

glm::vec3 horizontal_direction(double degrees) {
  const SinCos angle = sin_cos(degrees);
  return {angle.cos, angle.sin, 0.0};
}

/// Draws random floats and unit vectors from a fixed seed.
class PlantRandom {
 public:
  explicit PlantRandom(int seed) : random_(static_cast<std::uint64_t>(seed)) {}

  float between(float low, float high) { return static_cast<float>(random_.between(low, high)); }
  glm::vec3 direction() {
    const float z = between(-1.0F, 1.0F);
    return horizontal_direction(between(0.0F, 360.0F)) * std::sqrt(1.0F - z * z) + upward * z;
  }

 private:
  Random random_;
};

/// Paints a foliage texture in mid grays, which an instance's tint then colors. Transparent texels are gray too,
/// because black ones would darken the mipmaps.
class FoliagePainter {
 public:
  /// Paints a pointed leaf or needle from `from` to `from + axis`. Coordinates run from 0 to 1 across the texture.
  void paint_leaf(const glm::vec2& from, const glm::vec2& axis, float width, float tone) {
    const glm::ivec2 low(glm::max((glm::min(from, from + axis) - width) * float{image_side}, 0.0F));
    const glm::ivec2 high(glm::min((glm::max(from, from + axis) + width) * float{image_side}, image_side - 1.0F));
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const glm::vec2 offset = (glm::vec2(x, y) + 0.5F) / float{image_side} - from;
        const float along = glm::dot(offset, axis) / glm::dot(axis, axis);
        const float across = (offset.x * axis.y - offset.y * axis.x) / glm::length(axis) / width;
        if (std::abs(across) > 4.0F * along * (1.0F - along)) continue;
        const float gray = 186.0F * tone * (0.92F + 0.12F * along + 0.06F * across);
        image_.texels[y * image_side + x] = {glm::min(gray * glm::vec3(0.6F + 0.4F * tone, 1.0F, 1.0F), 255.0F), 255};
      }
    }
  }

  [[nodiscard]] Texture texture() const {
    return {std::make_shared<Image>(image_), {Texture::Wrap::clamp, Texture::Wrap::clamp}};
  }

 private:
  Image image_{image_side, image_side, std::vector<Texel>(std::size_t{image_side} * image_side, {180, 180, 180, 0})};
};

/// Paints a round cluster of leaves. Its twigs lie on a spiral with the golden angle of 137.5 degrees, which spreads
/// them evenly.
Texture leaf_cluster() {
  PlantRandom random(1);
  FoliagePainter foliage;
  constexpr int twigs = 46;
  for (int twig = 0; twig < twigs; ++twig) {
    const glm::vec2 outward(horizontal_direction(137.5 * twig));
    const glm::vec2 center = 0.5F + outward * (0.36F * std::sqrt((static_cast<float>(twig) + 0.2F) / twigs));
    const float light = random.between(0.82F, 1.15F);
    for (int k = 0; k < 11; ++k) {
      const glm::vec2 axis = glm::normalize(glm::vec2(random.direction()) + 0.5F * outward);
      const float tone = light * random.between(0.8F, 1.15F);
      const float length = random.between(0.045F, 0.07F);
      foliage.paint_leaf(center + glm::vec2(random.direction()) * 0.045F, axis * length, 0.014F, tone);
    }
  }
  return foliage.texture();
}

/// Paints a fir bough with its stem at the top of the texture and its tip at the bottom.
Texture fir_bough() {
  PlantRandom random(2);
  FoliagePainter foliage;
  foliage.paint_leaf({0.5F, -0.3F}, {0.0F, 1.27F}, 0.03F, 0.75F);
  constexpr int twigs = 34;
  for (int twig = 0; twig < twigs; ++twig) {
    const float along = 0.03F + 0.88F * static_cast<float>(twig) / twigs;
    const float length = std::min(0.25F + 1.1F * along, 0.8F * (1.0F - along)) * random.between(0.75F, 1.1F);
    const glm::vec2 axis = glm::normalize(glm::vec2(twig % 2 == 0 ? 1.0F : -1.0F, random.between(0.45F, 0.8F)));
    for (int k = 0; k < 70; ++k) {
      const float out = random.between(0.0F, 1.0F);
      const glm::vec2 needle = glm::normalize(axis + glm::vec2(random.direction()) * 0.95F);
      foliage.paint_leaf(glm::vec2(0.5F, along) + axis * (length * out), needle * 0.055F, 0.006F,
                         (0.8F + 0.35F * out) * random.between(0.85F, 1.12F));
    }
  }
  return foliage.texture();
}

Texture bark() {
  PlantRandom random(3);
  constexpr int side = 64;
  Image image{side, side, std::vector<Texel>(std::size_t{side} * side, {225, 225, 225, 255})};
  for (int furrow = 0; furrow < 260; ++furrow) {
    const glm::ivec3 start{random.between(0, side), random.between(0, side), random.between(130.0F, 255.0F)};
    for (int y = 0; y < 9; ++y) image.texels[(start.y + y) % side * side + start.x] = {glm::ivec3(start.z), 255};
  }
  return {std::make_shared<Image>(std::move(image))};
}

/// Builds one plant with four levels of detail. Every level starts from the same seed, so that the levels have the same
/// proportions.
class PlantGenerator {
 public:
  PlantGenerator(ScatterKind kind, int variant) : seed_(10 * variant + static_cast<int>(kind)) {
    static const Texture cluster = leaf_cluster();
    static const Texture bough = fir_bough();
    static const Texture furrows = bark();
    leaves_.material = {.color = {2.0F, 2.0F, 2.0F, 1.0F},
                        .textures = {kind == ScatterKind::conifer ? bough : cluster},
                        .alpha = Material::Alpha::mask,
                        .cutoff = 0.4F,
                        .double_sided = true,
                        .foliage = true};
    wood_.material = {.color = {0.2F, 0.15F, 0.1F, 1.0F}, .textures = {furrows}, .tinted = false};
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

  Model model() && {
    Model model{{std::move(leaves_), std::move(wood_)}, {0.0F, 1.0F / 150, 1.0F / 48, 1.0F / 18}};
    model.compute_bounds();
    return model;
  }

 private:
  /// Adds a convex polygon to the part's current level, as a triangle fan.
  static void add(ModelPart& part, std::initializer_list<ModelVertex> fan) {
    const auto first = static_cast<std::uint32_t>(part.vertices.size());
    part.vertices.insert(part.vertices.end(), fan);
    for (std::uint32_t k = 2; k < fan.size(); ++k)
      part.levels.back().insert(part.levels.back().end(), {first, first + k - 1, first + k});
  }

  static ModelVertex shaded(const glm::vec3& position, const glm::vec3& normal, const glm::vec2& uv, float light) {
    return {position, glm::normalize(normal), uv, {glm::vec3(light), 1.0F}};
  }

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
      add(wood_, {at(side, false), at(side + 1, false), at(side + 1, true), at(side, true)});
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
      add(leaves_, {shaded(first * core + upward * (foot - 0.02F), first + 0.5F * upward, stem, 0.55F * light),
                    shaded(second * core + upward * (foot - 0.02F), second + 0.5F * upward, stem, 0.55F * light),
                    shaded(upward * (level_ == 1 ? 0.9F : 1.0F), first + second + upward, stem, 1.2F * light)});
    }

    const int boughs = std::array{240, 60, 13, 0}[level_];
    const float breadth = std::array{0.3F, 0.6F, 1.0F, 0.0F}[level_];
    for (int k = 0; k < boughs; ++k) {
      const float up = (static_cast<float>(k) + 1.0F) / static_cast<float>(boughs);
      const glm::vec3 outward = horizontal_direction(137.5 * k + random_.between(-25.0F, 25.0F));
      const float length = (width * (1.0F - up) + 0.02F) * random_.between(0.75F, 1.2F);
      const glm::vec3 root = upward * (foot + 0.08F + (0.92F - foot) * up);
      const glm::vec3 tip = root + (outward - upward * random_.between(0.3F, 0.75F) * (1.0F + 0.6F * up * up)) * length;
      const float tone = random_.between(0.85F, 1.15F) * (0.8F + 0.35F * up);
      // The bough's two halves slope down like a roof, so that it is visible from the side too.
      for (const float side : {-1.0F, 1.0F}) {
        const glm::vec3 across = glm::cross(upward, outward) * side;
        const glm::vec3 eaves = (across - 0.65F * upward) * (length * breadth);
        const glm::vec3 normal = outward + 0.6F * upward;
        add(leaves_, {shaded(root, normal, {0.5F, 0.0F}, 0.55F * tone), shaded(tip, normal, {0.5F, 1.0F}, 1.2F * tone),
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
    add(leaves_, {at(-1.0F, -1.0F), at(1.0F, -1.0F), at(1.0F, 1.0F), at(-1.0F, 1.0F)});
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
          horizontal_direction(137.5 * static_cast<double>(k)) * std::sqrt(1.0F - z * z) + upward * z;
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
