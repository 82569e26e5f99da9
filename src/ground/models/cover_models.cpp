// Every blade, petal and leaflet is made of opaque triangles. Unlike alpha-tested cards, these keep their shape at the
// eye's feet, and no sample is shaded only to be discarded. A coarser level keeps the first few blades, and widens them
// to cover the same area.

#include "ground/models/cover_models.h"

#include "ground/models/plant_geometry.h"

namespace stillpoint::engine {
namespace {

using namespace plants;

struct GrassShape {
  std::array<int, 3> blades;  ///< For each level.
  float radius;               ///< The roots lie within this distance of the tuft's center.
  float height;
  float splay;  ///< How far a tip may lean, as a fraction of the height.
  float half_width;
  glm::vec3 tip_color;
};

constexpr GrassShape meadow_shape{{20, 14, 7}, 0.2F, 0.34F, 0.75F, 0.0055F, {1.5F, 1.6F, 1.3F}};
constexpr GrassShape tall_shape{{22, 14, 8}, 0.19F, 0.72F, 0.5F, 0.0045F, {1.6F, 1.5F, 1.2F}};
constexpr GrassShape bunch_shape{{40, 22, 10}, 0.05F, 0.42F, 0.95F, 0.0035F, {1.65F, 1.55F, 1.3F}};
constexpr GrassShape rosette_shape{{7, 5, 3}, 0.1F, 0.22F, 0.9F, 0.009F, {1.1F, 1.3F, 0.9F}};

/// Paints half of a broad leaf, with its midrib on the left and its base at the top. The veins sweep toward the tip.
Texture leaf_veins() {
  constexpr glm::ivec2 size{64, 256};
  Image image{size.x, size.y, std::vector<Texel>(std::size_t{size.x} * size.y)};
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const float out = fraction_of(x, size.x);
      const float between = glm::fract(11.0F * fraction_of(y, size.y) - 1.1F * out - 1.2F * out * out);
      const float vein = std::max((1.0F - glm::smoothstep(0.03F, 0.13F, between)) * (0.75F - 0.5F * out),
                                  1.0F - glm::smoothstep(0.03F, 0.09F, out));
      const glm::vec3 blade = glm::vec3(150.0F, 168.0F, 165.0F) * (0.8F + 0.26F * between);
      image.texels[y * size.x + x] = {glm::mix(blade, glm::vec3(250.0F, 235.0F, 205.0F), vein), 255};
    }
  }
  return {std::make_shared<Image>(std::move(image)), {Texture::Wrap::mirror, Texture::Wrap::clamp}};
}

class CoverGenerator {
 public:
  explicit CoverGenerator(CoverKind kind) : is_leafy_(kind == CoverKind::fern || kind == CoverKind::broad_herb) {
    body_.material =
        kind == CoverKind::pebbles ? Material{.stone = true} : Material{.double_sided = true, .foliage = true};
    if (kind == CoverKind::broad_herb) body_.material.textures[Material::color_map] = leaf_veins();
    untinted_.material = {.double_sided = true, .foliage = true, .tinted = false};
    for (level_ = 0; level_ < 3; ++level_) {
      body_.levels.emplace_back();
      untinted_.levels.emplace_back();
      random_ = PlantRandom(static_cast<int>(kind));
      grow(kind);
    }
  }

  Model model() && {
    Model model{{std::move(body_), std::move(untinted_)},
                {0.0F, 1.0F / (is_leafy_ ? 60.0F : 90.0F), 1.0F / (is_leafy_ ? 28.0F : 36.0F)}};
    model.compute_bounds();
    return model;
  }

 private:
  void grow(CoverKind kind) {
    switch (kind) {
      case CoverKind::meadow_grass:
        return grow_grass(meadow_shape);
      case CoverKind::tall_grass:
        return grow_tall_grass();
      case CoverKind::bunch_grass:
        return grow_grass(bunch_shape);
      case CoverKind::daisy:
        return grow_flowers(0.026F, 0.15F, {0.85F, 0.85F, 0.8F}, {0.8F, 0.5F, 0.02F});
      case CoverKind::buttercup:
        return grow_flowers(0.019F, 0.5F, {0.85F, 0.6F, 0.015F}, {0.7F, 0.4F, 0.01F});
      case CoverKind::poppy:
        return grow_flowers(0.028F, 0.8F, {0.7F, 0.035F, 0.015F}, {0.1F, 0.01F, 0.01F});
      case CoverKind::lupine:
        return grow_spikes(3, 0.62F, 1.0F, {0.24F, 0.13F, 0.55F});
      case CoverKind::bluebell:
        return grow_spikes(6, 0.33F, 0.8F, {0.15F, 0.17F, 0.62F});
      case CoverKind::heather:
        return grow_spikes(9, 0.27F, 0.6F, {0.36F, 0.12F, 0.25F});
      case CoverKind::fern:
        return grow_fern();
      case CoverKind::broad_herb:
        return grow_broad_herb();
      case CoverKind::heath:
        return grow_heath();
      case CoverKind::lichen:
        return grow_lichen();
      case CoverKind::pebbles:
        return lay_pebbles();
      case CoverKind::fallen_branch:
        return lay_branch();
    }
  }

  /// Adds a strip that tapers to a point. It is dark at the root, where its neighbors shade it.
  void add_blade(const Arch& arch, const glm::vec3& across, const glm::vec3& tip_color, int segments) {
    const glm::vec3 normal = upward + 0.9F * glm::normalize(glm::cross(upward, across));
    const auto at = [&](int side, int segment) {
      const float along = fraction_of(segment, segments);
      const glm::vec3 edge = across * (static_cast<float>(2 * side - 1) * (1.0F - 0.6F * along * along));
      return shaded(arch.at(along) + (segment < segments ? edge : glm::vec3(0.0F)), normal, {},
                    tip_color * glm::mix(std::array{0.12F, 0.2F, 0.45F}.at(level_), 1.0F, along));
    };
    if (segments > 1) add_grid(body_, 1, segments - 1, at);
    add_fan(body_, {at(0, segments - 1), at(1, segments - 1), at(0, segments)});
  }

  Arch random_stem(float radius, float height, float splay) {
    const glm::vec3 outward = random_.horizontal();
    const glm::vec3 root = outward * (radius * std::sqrt(random_.between(0.0F, 1.0F))) - 0.03F * upward;
    const glm::vec3 way = glm::normalize(outward + 0.9F * random_.horizontal());
    const float lean = splay * random_.between(0.1F, 1.0F);
    return {root, root + (upward * 0.75F + way * (0.2F * lean)) * height,
            root + (upward * (1.0F - 0.45F * lean * lean) + way * lean) * height};
  }

  void grow_grass(const GrassShape& shape) {
    const int blades = shape.blades.at(level_);
    const float half_width = shape.half_width * fraction_of(shape.blades[0], blades) * (level_ == 0 ? 1.0F : 1.25F);
    for (int k = 0; k < blades; ++k) {
      const Arch arch = random_stem(shape.radius, shape.height * random_.between(0.5F, 1.1F), shape.splay);
      const glm::vec3 across = glm::normalize(glm::cross(arch.end - arch.start, upward)) + 0.7F * random_.horizontal();
      // Every seventh blade has dried.
      const glm::vec3 color = shape.tip_color * (k % 7 == 6 ? glm::vec3(1.55F, 1.2F, 1.2F) : glm::vec3(1.0F));
      add_blade(arch, glm::normalize(across) * half_width, color * random_.between(0.65F, 1.3F), level_ == 0 ? 3 : 1);
    }
  }

  /// Adds a diamond from `base` to `base + axis`.
  static void add_leaf(ModelPart& part, const glm::vec3& base, const glm::vec3& axis, const glm::vec3& across,
                       const glm::vec3& color) {
    glm::vec3 normal = glm::normalize(glm::cross(across, axis));
    normal = (normal.z < 0.0F ? -normal : normal) + 0.8F * upward;
    add_fan(part,
            {shaded(base, normal, {}, 0.8F * color), shaded(base + 0.45F * axis + across, normal, {}, color),
             shaded(base + axis, normal, {}, 1.1F * color), shaded(base + 0.45F * axis - across, normal, {}, color)});
  }

  /// Adds a thin stem, and returns it.
  Arch add_stalk(float height, const glm::vec3& color) {
    const Arch stalk = random_stem(0.17F, height * random_.between(0.7F, 1.1F), 0.3F);
    const glm::vec3 across = random_.horizontal() * 0.003F;
    if (level_ < 2) add_blade(stalk, across, color, 2 - level_);
    return stalk;
  }

  void grow_tall_grass() {
    for (int k = 0; k < 3; ++k) {
      const Arch stalk = add_stalk(0.95F, tall_shape.tip_color);
      const glm::vec3 across = random_.horizontal() * 0.005F;
      if (level_ < 2) add_leaf(body_, stalk.at(0.93F), stalk.tangent(1.0F) * 0.14F, across, {1.9F, 1.65F, 1.5F});
    }
    grow_grass(tall_shape);
  }

  /// `cup` is the slope of the petals.
  void grow_flowers(float radius, float cup, const glm::vec3& petal_color, const glm::vec3& heart_color) {
    for (int k = 0; k < 5; ++k) {
      const glm::vec3 center = add_stalk(0.46F, rosette_shape.tip_color).end;
      const glm::vec3 facing = glm::normalize(upward + 0.8F * random_.horizontal());
      const glm::vec3 first = glm::normalize(glm::cross(facing, glm::vec3(1.0F, 0.0F, 0.0F)));
      const auto at = [&](double degrees, float out, const glm::vec3& color) {
        const glm::vec3 turn = horizontal_direction(degrees);
        const glm::vec3 offset = first * turn.x + glm::cross(facing, first) * turn.y + facing * cup;
        return shaded(center + offset * (radius * out), facing + upward, {}, color);
      };
      if (level_ > 0) {
        add_fan(untinted_, {at(0, 1.0F, petal_color), at(90, 0.9F, petal_color), at(180, 1.0F, petal_color),
                            at(270, 0.9F, petal_color)});
        continue;
      }
      for (int petal = 0; petal < 6; ++petal) {
        const double angle = 60.0 * petal;
        add_fan(untinted_, {at(angle - 30, 0.3F, petal_color), at(angle - 19, 1.0F, petal_color),
                            at(angle + 19, 1.0F, petal_color), at(angle + 30, 0.3F, petal_color)});
        add_fan(untinted_,
                {at(0, 0.0F, heart_color), at(angle - 30, 0.3F, heart_color), at(angle + 30, 0.3F, heart_color)});
      }
    }
    grow_grass(rosette_shape);
  }

  /// `girth` scales the florets.
  void grow_spikes(int count, float height, float girth, const glm::vec3& color) {
    const int florets = 4 + 36 / count;
    for (int k = 0; k < count; ++k) {
      const Arch stalk = add_stalk(height, rosette_shape.tip_color);
      for (int side = 0; level_ > 0 && side < 2; ++side)
        add_leaf(untinted_, stalk.at(0.55F), stalk.end - stalk.at(0.55F),
                 horizontal_direction(90 * side) * (0.016F * girth), color);
      for (int floret = 0; level_ == 0 && floret < florets; ++floret) {
        const float up = fraction_of(floret, florets);
        const glm::vec3 outward = horizontal_direction(golden_angle * floret) * girth;
        add_leaf(untinted_, stalk.at(0.55F + 0.45F * up), (outward + upward * girth) * (0.03F - 0.017F * up),
                 glm::cross(outward, upward) * 0.011F, color * (0.8F + 0.8F * up));
      }
    }
    grow_grass(rosette_shape);
  }

  void grow_fern() {
    const int leaflets = std::array{24, 11, 0}.at(level_);
    for (int k = 0; k < 8; ++k) {
      const glm::vec3 outward = horizontal_direction(golden_angle * k + random_.between(-20.0F, 20.0F));
      const glm::vec3 across = glm::cross(outward, upward);
      const float reach = random_.between(0.35F, 0.7F);
      const Arch arch{-0.03F * upward, outward * (0.3F * reach) + upward * (0.85F - 0.45F * reach),
                      outward * reach + upward * (0.85F - 0.85F * reach)};
      const glm::vec3 color = glm::vec3(1.35F, 1.35F, 1.0F) * random_.between(0.55F, 1.3F);
      if (leaflets == 0) add_leaf(body_, arch.at(0.2F), arch.end - arch.at(0.2F), across * 0.085F, color);
      for (int leaflet = 0; leaflet < leaflets; ++leaflet) {
        const float from = 0.15F + 0.85F * fraction_of(leaflet, leaflets);
        const float to = from + 0.85F / static_cast<float>(leaflets);
        const float length = std::min(0.04F + 0.3F * from, 0.19F * (1.04F - from));
        for (const float side : {-1.0F, 1.0F}) {
          const glm::vec3 normal = upward + 0.5F * outward + 0.35F * side * across;
          const glm::vec3 tip = arch.at(to) + (across * side - 0.25F * upward) * length;
          add_fan(body_, {shaded(arch.at(from), normal, {}, color * (0.1F + 0.6F * from)),
                          shaded(arch.at(to), normal, {}, color * (0.1F + 1.1F * to)),
                          shaded(tip, normal, {}, color * (0.35F + 0.95F * to))});
        }
      }
    }
  }

  void grow_broad_herb() {
    const int rows = std::array{9, 5, 2}.at(level_);
    for (int k = 0; k < 8; ++k) {
      const glm::vec3 outward = horizontal_direction(golden_angle * k + random_.between(-20.0F, 20.0F));
      const glm::vec3 across = glm::normalize(glm::cross(outward, upward) + random_.between(-0.4F, 0.4F) * upward);
      const float height = random_.between(0.2F, 0.75F);
      const float length = random_.between(0.28F, 0.45F);
      const glm::vec3 base = outward * (0.25F - 0.2F * height) + upward * height;
      const Arch midrib{base, base + (outward * 0.5F + upward * (0.3F * height)) * length,
                        base + (outward + upward * (0.5F * height - 0.55F)) * length};
      const glm::vec3 color = glm::vec3(random_.between(1.9F, 2.9F), 2.2F, 2.3F) * (0.65F + 0.8F * height);
      if (level_ < 2)
        add_blade({-0.03F * upward, upward * (0.7F * height), midrib.at(0.1F)}, across * 0.006F, 0.4F * color,
                  3 - level_);
      add_grid(body_, 2, rows, [&](int column, int row) {
        const auto side = static_cast<float>(column - 1);
        // The rows are closer together at the base, where the outline turns most.
        const float along = fraction_of(row, rows) * (0.35F + 0.65F * fraction_of(row, rows));
        const float width = 0.56F * length * std::sqrt(along) * (1.0F - along);
        const float ripple = row % 2 == 0 ? 0.32F : 0.16F;
        return shaded(midrib.at(along) + (across * side + upward * (ripple * side * side)) * width,
                      upward + outward * (1.4F * along - 0.5F) - across * (0.8F * side), {side, along}, color);
      });
    }
  }

  void grow_heath() {
    const int leaves = std::array{80, 26, 9}.at(level_);
    const float length = 0.05F * std::sqrt(fraction_of(80, leaves));
    for (int k = 0; k < leaves; ++k) {
      const float up = random_.between(0.0F, 1.0F);
      const glm::vec3 outward = horizontal_direction(golden_angle * k);
      const glm::vec3 base =
          (outward * (0.22F * std::sqrt(1.0F - up)) + upward * (0.17F * up)) * random_.between(0.6F, 1.1F);
      const glm::vec3 axis = glm::normalize(outward + 0.7F * upward + 0.6F * random_.direction());
      const glm::vec3 color = k % 6 == 5 ? glm::vec3(1.8F, 1.0F, 0.8F) : glm::vec3(1.05F, 1.25F, 0.85F);
      add_leaf(body_, base, axis * length, glm::cross(axis, upward) * (0.33F * length), color * (0.6F + 0.7F * up));
    }
  }

  /// Reindeer lichen, which grows in pale cushions of short, forked stalks.
  void grow_lichen() {
    constexpr glm::vec3 pale{0.3F, 0.34F, 0.24F};
    const int stalks = std::array{130, 40, 12}.at(level_);
    const float length = 0.03F * std::sqrt(fraction_of(130, stalks));
    for (int k = 0; k < stalks; ++k) {
      const glm::vec3 cushion =
          horizontal_direction(golden_angle * (k % 5)) * (0.085F * std::sqrt(static_cast<float>(k % 5)));
      const float up = random_.between(0.0F, 1.0F);
      const glm::vec3 outward = random_.horizontal();
      const glm::vec3 axis = glm::normalize(outward + upward * (0.3F + up));
      add_leaf(untinted_, cushion + outward * (0.06F * std::sqrt(1.0F - up)) + upward * (0.035F * up), axis * length,
               glm::cross(outward, upward) * (0.45F * length), pale * (0.6F + 0.6F * up));
    }
  }

  /// Adds a limb that tapers from `radius`. It is mossy on top.
  void add_limb(const Arch& arch, float radius) {
    const int sides = std::array{6, 4, 3}.at(level_);
    const int segments = std::array{7, 3, 1}.at(level_);
    add_grid(untinted_, sides, segments, [&](int side, int segment) {
      const float along = fraction_of(segment, segments);
      const glm::vec3 across = glm::normalize(glm::cross(arch.tangent(along), upward));
      const glm::vec3 turn = horizontal_direction(360.0 * side / sides);
      const glm::vec3 normal = across * turn.x + glm::cross(across, arch.tangent(along)) * turn.y;
      const float moss = std::max(normal.z, 0.0F) * random_.between(-0.5F, 1.0F);
      const glm::vec3 color = glm::mix(glm::vec3(0.11F, 0.085F, 0.06F), {0.09F, 0.14F, 0.03F}, std::max(moss, 0.0F));
      return shaded(arch.at(along) + normal * (radius * (1.0F - 0.75F * along * along)), normal, {},
                    color * random_.between(0.6F, 1.3F));
    });
  }

  void lay_branch() {
    const Arch branch{{-0.95F, 0.0F, 0.01F}, {0.0F, 0.3F, 0.16F}, {1.0F, -0.05F, 0.1F}};
    add_limb(branch, 0.045F);
    for (int k = 0; k < std::array{5, 3, 0}.at(level_); ++k) {
      const glm::vec3 fork = branch.at(0.2F + 0.13F * static_cast<float>(k));
      const glm::vec3 way{0.3F, k % 2 == 0 ? 0.3F : -0.3F, 0.16F - 0.06F * static_cast<float>(k * 3 % 5)};
      add_limb({fork, fork + way * glm::vec3(0.55F, 0.45F, 0.5F), fork + way}, 0.013F);
    }
  }

  void lay_pebbles() {
    for (int k = 0; k < std::array{6, 3, 1}.at(level_); ++k) {
      const float radius = 0.075F / (1.0F + 0.55F * static_cast<float>(k));
      const glm::vec3 center = horizontal_direction(golden_angle * k) * (0.13F * std::sqrt(static_cast<float>(k)));
      const float tone = random_.between(0.7F, 1.2F);
      // Each pebble is a ring in the ground, a smaller ring above it, and a flat top.
      std::array<glm::vec3, 10> corners{};
      for (int corner = 0; corner < 10; ++corner) {
        const bool top = corner >= 5;
        const glm::vec3 outward = horizontal_direction(72.0 * corner + 50.0 * k + random_.between(-20.0F, 20.0F));
        const glm::vec3 jitter = random_.direction() * 0.14F;
        corners.at(corner) =
            center + (outward * (top ? 0.72F : 1.1F) + upward * (top ? 0.45F : -0.25F) + jitter) * radius;
      }
      const auto add_face = [&](int a, int b, int c) {
        const glm::vec3 normal = glm::cross(corners.at(b) - corners.at(a), corners.at(c) - corners.at(a));
        const auto at = [&](int corner) {
          return shaded(corners.at(corner), normal, {}, corner < 5 ? 0.7F * tone : 1.15F * tone);
        };
        add_fan(body_, {at(a), at(b), at(c)});
      };
      for (int side = 0; side < 5; ++side) {
        add_face(side, (side + 1) % 5, (side + 1) % 5 + 5);
        add_face(side, (side + 1) % 5 + 5, side + 5);
        if (side > 1) add_face(5, side + 4, side + 5);
      }
    }
  }

  bool is_leafy_;  ///< Large leaves show a coarse outline from farther away than blades do.
  PlantRandom random_{0};
  int level_ = 0;
  ModelPart body_;
  ModelPart untinted_;  ///< What keeps its own color: petals, lichen and wood.
};

}  // namespace

const std::shared_ptr<const Model>& cover_model(CoverKind kind) {
  using Shared = std::shared_ptr<const Model>;
  static const std::array<Lazy<Shared>, cover_kinds> models;
  return models.at(static_cast<int>(kind)).get([&] {
    return std::make_shared<Shared>(std::make_shared<Model>(CoverGenerator(kind).model()));
  });
}

}  // namespace stillpoint::engine
