#include "ground/models/plant_textures.h"

#include "ground/models/plant_geometry.h"

namespace stillpoint::engine {
namespace {

using namespace plants;

/// Paints a foliage texture in mid grays, which an instance's tint then colors. Transparent texels are gray too,
/// because black ones would darken the mipmaps.
class FoliagePainter {
 public:
  /// Paints a pointed leaf or needle from `from` to `from + axis`. Coordinates run from 0 to 1 across the texture.
  void paint_leaf(const glm::vec2& from, const glm::vec2& axis, float width, float tone) {
    const glm::ivec2 low(glm::max((glm::min(from, from + axis) - width) * float{plant_texture_side}, 0.0F));
    const glm::ivec2 high(
        glm::min((glm::max(from, from + axis) + width) * float{plant_texture_side}, plant_texture_side - 1.0F));
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const glm::vec2 offset = (glm::vec2(x, y) + 0.5F) / float{plant_texture_side} - from;
        const float along = glm::dot(offset, axis) / glm::dot(axis, axis);
        const float across = (offset.x * axis.y - offset.y * axis.x) / glm::length(axis) / width;
        if (std::abs(across) > 4.0F * along * (1.0F - along)) continue;
        const float gray = 186.0F * tone * (0.92F + 0.12F * along + 0.06F * across);
        image_.texels[y * plant_texture_side + x] = {glm::min(gray * glm::vec3(0.6F + 0.4F * tone, 1.0F, 1.0F), 255.0F),
                                                     255};
      }
    }
  }

  [[nodiscard]] Texture texture() const {
    return {std::make_shared<Image>(image_), {Texture::Wrap::clamp, Texture::Wrap::clamp}};
  }

 private:
  Image image_{plant_texture_side, plant_texture_side,
               std::vector<Texel>(std::size_t{plant_texture_side} * plant_texture_side, {180, 180, 180, 0})};
};

/// Paints a round cluster of leaves. Its twigs lie on a spiral.
Texture leaf_cluster() {
  PlantRandom random(1);
  FoliagePainter foliage;
  constexpr int twigs = 46;
  for (int twig = 0; twig < twigs; ++twig) {
    const glm::vec2 outward(horizontal_direction(golden_angle * twig));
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

/// Paints a birch's twigs, which hang from the top of the texture.
Texture hanging_twigs() {
  PlantRandom random(4);
  FoliagePainter foliage;
  constexpr int twigs = 15;
  for (int twig = 0; twig < twigs; ++twig) {
    const float side = 2.0F * fraction_of(twig * 7 % twigs, twigs - 1) - 1.0F;
    const float top = 0.06F + 0.25F * side * side + random.between(0.0F, 0.2F);
    const Arch path{{0.5F + 0.2F * side, top, 0.0F},
                    {0.5F + 0.42F * side, top, 0.0F},
                    {0.5F + 0.42F * side, random.between(0.7F, 0.94F) - 0.15F * side * side, 0.0F}};
    const float light = random.between(0.85F, 1.15F);
    for (int k = 0; k < 34; ++k) {
      const glm::vec2 axis = glm::normalize(glm::vec2(random.horizontal()) + glm::vec2(0.0F, 0.7F));
      const glm::vec2 from(path.at(fraction_of(k, 34)) + 0.015F * random.direction());
      foliage.paint_leaf(from, axis * 0.042F, 0.013F, light * random.between(0.8F, 1.2F));
    }
  }
  return foliage.texture();
}

/// Paints the thin twigs and tiny leaves of a dry climate, which spread from the middle.
Texture fine_leaves() {
  PlantRandom random(5);
  FoliagePainter foliage;
  constexpr int twigs = 52;
  for (int twig = 0; twig < twigs; ++twig) {
    const glm::vec2 outward(horizontal_direction(golden_angle * twig));
    const glm::vec2 from = 0.5F + outward * (0.3F * std::sqrt(fraction_of(twig, twigs)));
    const glm::vec2 axis = glm::normalize(outward + 0.8F * glm::vec2(random.horizontal())) * 0.16F;
    const float light = random.between(0.8F, 1.2F);
    foliage.paint_leaf(from - 0.5F * axis, 1.5F * axis, 0.004F, 0.55F);
    for (int k = 0; k < 22; ++k) {
      const glm::vec2 leaf = glm::vec2(random.horizontal()) * 0.032F;
      foliage.paint_leaf(from + axis * fraction_of(k, 22), leaf, 0.007F, light * random.between(0.85F, 1.15F));
    }
  }
  return foliage.texture();
}

/// Paints the large, palmate leaves of a rain forest.
Texture leaf_whorls() {
  PlantRandom random(6);
  FoliagePainter foliage;
  constexpr int whorls = 60;
  for (int whorl = whorls - 1; whorl >= 0; --whorl) {
    const glm::vec3 jitter = 0.03F * random.direction();
    const glm::vec2 center(
        0.5F + jitter + horizontal_direction(golden_angle * whorl) * (0.39F * std::sqrt(fraction_of(whorl, whorls))));
    const float light = random.between(0.72F, 1.22F);
    for (int k = 0; k < 7; ++k) {
      const glm::vec2 axis(horizontal_direction(47.0 * k + 100.0 * whorl));
      const float length = random.between(0.05F, 0.075F);
      foliage.paint_leaf(center, axis * length, 0.012F, light * random.between(0.9F, 1.1F));
    }
  }
  return foliage.texture();
}

/// Paints a frond with its stalk at the top of the texture and its tip at the bottom.
Texture palm_frond() {
  PlantRandom random(7);
  FoliagePainter foliage;
  constexpr int leaflets = 64;
  for (int k = 0; k < leaflets; ++k) {
    const float along = 0.1F + 0.8F * fraction_of(k, leaflets);
    const float reach =
        std::min({0.2F + 1.3F * along, 0.5F, 0.12F + 1.1F * (0.92F - along)}) * random.between(0.88F, 1.0F);
    const glm::vec2 axis(k % 2 == 0 ? reach : -reach, random.between(0.07F, 0.1F));
    foliage.paint_leaf(glm::vec2(0.5F, along) - 0.2F * axis, 1.2F * axis, 0.0095F, random.between(0.85F, 1.15F));
  }
  foliage.paint_leaf({0.5F, -0.8F}, {0.0F, 1.78F}, 0.026F, 1.25F);
  return foliage.texture();
}

/// Paints a pine's long needles, in brushes at the ends of twigs that spread from the middle.
Texture needle_tufts() {
  PlantRandom random(8);
  FoliagePainter foliage;
  constexpr int tufts = 40;
  for (int tuft = tufts - 1; tuft >= 0; --tuft) {
    const glm::vec2 outward(horizontal_direction(golden_angle * tuft));
    const float reach = 0.37F * std::sqrt(fraction_of(tuft, tufts));
    const glm::vec2 end = 0.5F + outward * reach + 0.03F * glm::vec2(random.direction());
    const float light = random.between(0.8F, 1.2F);
    foliage.paint_leaf(end - 0.16F * outward, 0.2F * outward, 0.004F, 0.55F);
    for (int k = 0; k < 30; ++k) {
      const glm::vec2 needle = glm::normalize(glm::vec2(random.horizontal()) + 0.7F * outward);
      foliage.paint_leaf(end - outward * (0.002F * static_cast<float>(k)), needle * 0.07F, 0.0036F,
                         light * random.between(0.85F, 1.15F));
    }
  }
  return foliage.texture();
}

/// Paints an open spray of a spruce, with its stem at the top of the texture. The new growth at the tips is lighter.
Texture needle_spray() {
  PlantRandom random(10);
  FoliagePainter foliage;
  const auto paint_shoot = [&](const glm::vec2& from, const glm::vec2& axis) {
    const int needles = static_cast<int>(190.0F * glm::length(axis)) + 4;
    for (int k = 0; k < needles; ++k) {
      const float out = fraction_of(k, needles);
      const glm::vec2 needle = glm::normalize(glm::normalize(axis) + 0.9F * glm::vec2(random.horizontal()));
      foliage.paint_leaf(from + axis * out, needle * 0.034F, 0.0045F,
                         (0.78F + 0.45F * out * out) * random.between(0.88F, 1.1F));
    }
  };
  foliage.paint_leaf({0.5F, -0.6F}, {0.0F, 1.5F}, 0.014F, 0.6F);
  paint_shoot({0.5F, 0.15F}, {0.0F, 0.8F});
  constexpr int twigs = 17;
  for (int twig = 0; twig < twigs; ++twig) {
    const float along = 0.06F + 0.8F * fraction_of(twig, twigs);
    const float side = twig % 2 == 0 ? 1.0F : -1.0F;
    const float length = std::min(0.3F + 0.9F * along, 0.8F * (0.98F - along)) * random.between(0.6F, 1.05F);
    const glm::vec2 axis = glm::normalize(glm::vec2(side, random.between(0.55F, 0.95F))) * length;
    paint_shoot({0.5F, along}, axis);
    for (int k = 1; k < 5; ++k) {
      const glm::vec2 way = k % 2 == 0 ? glm::vec2(side, -0.1F) : glm::vec2(0.1F * side, 1.0F);
      paint_shoot(glm::vec2(0.5F, along) + axis * fraction_of(k, 6), way * (length * random.between(0.15F, 0.3F)));
    }
  }
  return foliage.texture();
}

/// Returns value noise from 0 to 1 that tiles a texture with `cells` cells along each axis.
float tiling_noise(int x, int y, const glm::ivec2& cells) {
  const glm::vec2 at = glm::vec2(glm::ivec2(x, y) * cells) / float{plant_texture_side};
  const glm::vec2 weight = glm::smoothstep(0.0F, 1.0F, glm::fract(at));
  const auto corner = [&](int i, int j) {
    const glm::ivec2 cell = (glm::ivec2(at) + glm::ivec2(i, j)) % cells;
    return static_cast<float>(Hasher().add_bits((cell.x * 256 + cell.y) * 256 + cells.x).value() >> 40) * 0x1p-24F;
  };
  return glm::mix(glm::mix(corner(0, 0), corner(1, 0), weight.x), glm::mix(corner(0, 1), corner(1, 1), weight.x),
                  weight.y);
}

/// Makes an opaque, repeating texture from a function of a texel's column and row, which gives sRGB from 0 to 1.
template <class ColorAt>
Texture opaque_texture(const ColorAt& color_at) {
  Image image{plant_texture_side, plant_texture_side};
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x)
      image.texels.emplace_back(glm::clamp(glm::vec3(color_at(x, y)), 0.0F, 1.0F) * 255.0F, 255);
  }
  return {std::make_shared<Image>(std::move(image))};
}

/// Paints four ribs, with tufts of pale spines along their crests.
Texture cactus_skin() {
  return opaque_texture([](int x, int y) {
    const float crest = std::abs(fraction_of(x % 64, 32) - 1.0F);
    const bool spine = crest > 0.8F && y % 32 < 9;
    return spine ? glm::vec3(1.0F, 0.92F, 0.9F)
                 : glm::vec3(0.42F + 0.36F * std::sqrt(crest) + 0.1F * tiling_noise(x, y, {8, 3}));
  });
}

/// The plates of bark are the cells of a stretched Voronoi diagram, and the furrows are its edges. Each plate is
/// lighter on one side, as if it stood out.
Texture furrowed_bark() {
  constexpr glm::ivec2 cells{26, 7};
  PlantRandom random(9);
  std::vector<glm::vec3> plates(std::size_t{cells.x} * cells.y);  // An offset within the cell, and a tone.
  for (glm::vec3& plate : plates) plate = 0.5F + 0.48F * random.direction();
  return opaque_texture([&](int x, int y) {
    const glm::vec2 at = glm::vec2(x, y) * glm::vec2(cells) / float{plant_texture_side} +
                         glm::vec2(0.45F * tiling_noise(x, y, {31, 37}), 0.2F * tiling_noise(x, y, {61, 23})) +
                         glm::vec2(cells);
    glm::vec3 nearest{9.0F, 0.0F, 0.0F};  // The offset from the nearest plate's center, and its tone.
    float second = 9.0F;
    for (int k = 0; k < 9; ++k) {
      const glm::ivec2 cell = glm::ivec2(at) + glm::ivec2(k % 3 - 1, k / 3 - 1);
      const glm::vec3& plate = plates[cell.y % cells.y * cells.x + cell.x % cells.x];
      const glm::vec2 offset = at - glm::vec2(cell) - glm::vec2(plate);
      second = std::min(second, std::max(glm::length(offset), glm::length(glm::vec2(nearest))));
      if (glm::length(offset) < glm::length(glm::vec2(nearest))) nearest = {offset, plate.z};
    }
    const float raised = glm::smoothstep(0.0F, 0.25F, second - glm::length(glm::vec2(nearest)));
    const float lichen = glm::smoothstep(0.55F, 0.8F, tiling_noise(x, y, {5, 3}));
    return glm::mix(glm::vec3(1.0F), glm::vec3(0.96F, 1.06F, 1.02F), lichen) *
           (0.44F + raised * (0.3F + 0.16F * nearest.z + 0.16F * nearest.x) + 0.2F * tiling_noise(x, y, {128, 128}));
  });
}

Texture birch_bark() {
  return opaque_texture([](int x, int y) {
    const float scar =
        glm::smoothstep(0.66F, 0.74F, 0.7F * tiling_noise(x, y, {4, 11}) + 0.3F * tiling_noise(x, y, {23, 41}));
    const float dash = glm::smoothstep(0.72F, 0.85F, tiling_noise(x, y, {13, 100}));
    return (0.85F + 0.15F * tiling_noise(x, y, {3, 17})) * (1.0F - 0.75F * scar) * (1.0F - 0.4F * dash);
  });
}

/// Paints the rings that fallen fronds leave on a palm.
Texture ringed_bark() {
  return opaque_texture([](int x, int y) {
    const float ring = glm::fract(fraction_of(y, 32) + 0.5F * tiling_noise(x, y, {3, 8}));
    return 0.55F + 0.2F * std::min(4.0F * ring, 1.0F) + 0.13F * tiling_noise(x, y, {90, 14}) +
           0.15F * tiling_noise(x, y, {6, 5});
  });
}

}  // namespace

const Texture& plant_texture(PlantTexture texture) {
  static constexpr std::array<Texture (*)(), plant_textures> painters{
      leaf_cluster, fir_bough,    hanging_twigs, fine_leaves,   leaf_whorls, palm_frond,
      needle_tufts, needle_spray, cactus_skin,   furrowed_bark, birch_bark,  ringed_bark};
  static const std::array<Lazy<Texture>, plant_textures> textures;
  const auto index = static_cast<int>(texture);
  return textures.at(index).get([&] { return std::make_shared<Texture>(painters.at(index)()); });
}

Material foliage_material(PlantTexture texture) {
  return {.color = {2.0F, 2.0F, 2.0F, 1.0F},
          .textures = {plant_texture(texture)},
          .alpha = Material::Alpha::mask,
          .cutoff = 0.4F,
          .double_sided = true,
          .foliage = true};
}

Material bark_material(PlantTexture texture, const glm::vec3& color) {
  return {.color = {color, 1.0F}, .textures = {plant_texture(texture)}, .bark = true, .tinted = false};
}

}  // namespace stillpoint::engine
