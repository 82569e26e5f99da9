#include "ground/drawing/detail_textures.h"

#include <cmath>

#include "base/random.h"
#include "base/space/trigonometry.h"
#include "ground/noise/lattice.h"

namespace stillpoint::engine {
namespace {

/// A tiling texture that is being painted. Heights are in texels. Brightness and warmth range from about -1 to 1.
class Canvas {
 public:
  struct Pixel {
    float brightness = 0.0F;
    float warmth = 0.0F;
    float height = 0.0F;
  };

  explicit Canvas(Detail detail) : random_(static_cast<std::uint64_t>(detail)) {}

  float between(float low, float high) { return static_cast<float>(random_.between(low, high)); }
  Pixel& at(int x, int y) { return pixels_[(y & (detail_side - 1)) * detail_side + (x & (detail_side - 1))]; }

  /// Adds one octave of value noise with `cells` cells along each side. `amount` scales it for each channel.
  void add_value_noise(int cells, const Pixel& amount, bool ridged = false) {
    std::vector<float> corners(static_cast<std::size_t>(cells) * cells);
    for (float& corner : corners) corner = between(-1.0F, 1.0F);
    std::vector<float> row(cells + 1);
    const auto shift = static_cast<int>(between(0.0F, detail_side));
    const auto weight = [cells](int k) {
      return noise::smooth_step(static_cast<float>(k * cells % detail_side) / detail_side);
    };
    for (int y = 0; y < detail_side; ++y) {
      const int low = y * cells / detail_side;
      for (int k = 0; k <= cells; ++k)
        row[k] = glm::mix(corners[low * cells + k % cells], corners[(low + 1) % cells * cells + k % cells], weight(y));
      for (int x = 0; x < detail_side; ++x) {
        float value = glm::mix(row[x * cells / detail_side], row[x * cells / detail_side + 1], weight(x));
        if (ridged) value = 1.0F - 2.0F * std::abs(value);
        // Odd cell counts are sheared by a whole side, which hides the lattice's axes and still tiles.
        Pixel& pixel = cells % 2 == 0 ? at(x + shift, y + shift) : at(x + y + shift, y);
        pixel = {pixel.brightness + value * amount.brightness, pixel.warmth + value * amount.warmth,
                 pixel.height + value * amount.height};
      }
    }
  }

  /// Calls `paint(pixel, along, across)` over a randomly placed and rotated rectangle. Both coordinates run from -1 to
  /// 1.
  template <class Paint>
  void stamp(float half_length, float half_width, const Paint& paint) {
    const glm::vec2 center{between(0.0F, detail_side), between(0.0F, detail_side)};
    const SinCos angle = sin_cos(between(0.0F, 360.0F));
    const glm::vec2 axis(angle.cos, angle.sin);
    const glm::vec2 half_extent = glm::abs(axis) * half_length + glm::abs(glm::vec2(axis.y, axis.x)) * half_width;
    const glm::ivec2 low(glm::floor(center - half_extent));
    const glm::ivec2 high(glm::ceil(center + half_extent));
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const glm::vec2 offset = glm::vec2(x, y) - center;
        const float along = glm::dot(offset, axis) / half_length;
        const float across = (offset.y * axis.x - offset.x * axis.y) / half_width;
        if (std::abs(along) < 1.0F && std::abs(across) < 1.0F) paint(at(x, y), along, across);
      }
    }
  }

  /// Scatters rounded lumps. Each has its own tone, and `lift` is the change of brightness from its base to its top.
  void scatter(int count, float min_radius, float max_radius, const Pixel& variation, float lift) {
    for (int k = 0; k < count; ++k) {
      const float chance = between(0.0F, 1.0F);
      const float radius = min_radius + (max_radius - min_radius) * chance * chance * chance;
      const Pixel tone{between(-1.0F, 1.0F) * variation.brightness, between(-1.0F, 1.0F) * variation.warmth,
                       radius * variation.height};
      stamp(radius, radius * between(0.65F, 1.0F), [&](Pixel& pixel, float along, float across) {
        const float dome = 1.0F - along * along - across * across;
        if (dome <= 0.0F || tone.height * std::sqrt(dome) < pixel.height) return;
        pixel = {tone.brightness + lift * (dome + 0.3F), tone.warmth, tone.height * std::sqrt(dome)};
      });
    }
  }

  /// Converts the heights to slopes, and shifts each channel to a mean of zero.
  std::vector<glm::vec4> finish() {
    std::vector<glm::vec4> texels;
    texels.reserve(pixels_.size());
    glm::dvec4 sum(0.0);
    for (int y = 0; y < detail_side; ++y) {
      for (int x = 0; x < detail_side; ++x) {
        const glm::vec4 texel(at(x, y).brightness, at(x, y).warmth, (at(x + 1, y).height - at(x - 1, y).height) / 2,
                              (at(x, y + 1).height - at(x, y - 1).height) / 2);
        sum += texels.emplace_back(glm::clamp(texel, -1.3F, 1.3F));
      }
    }
    for (glm::vec4& texel : texels) texel -= glm::vec4(sum / double{detail_side * detail_side});
    return texels;
  }

 private:
  Random random_;
  std::vector<Pixel> pixels_ = std::vector<Pixel>(std::size_t{detail_side} * detail_side);
};

void draw_grain(Canvas& canvas) {
  canvas.scatter(2500, 0.8F, 3.0F, {0.6F, 0.4F, 0.7F}, -0.1F);
  canvas.add_value_noise(512, {0.25F, 0.1F, 0.2F});
  canvas.add_value_noise(173, {0.1F, 0.05F, 0.2F});
  canvas.add_value_noise(47, {0.04F, 0.05F, 0.35F});
}

void draw_gravel(Canvas& canvas) {
  canvas.scatter(14000, 1.0F, 3.0F, {0.4F, 0.4F, 0.6F}, 0.15F);
  canvas.scatter(900, 2.0F, 10.0F, {0.4F, 0.5F, 0.55F}, 0.25F);
  canvas.add_value_noise(512, {0.2F, 0.1F, 0.15F});
  canvas.add_value_noise(23, {0.08F, 0.1F, 1.0F});
}

void draw_blades(Canvas& canvas) {
  canvas.add_value_noise(16, {0.1F, 0.2F, 0.0F});
  constexpr int count = 11000;
  for (int k = 0; k < count; ++k) {
    // Later blades lie on top, in more light.
    const float layer = static_cast<float>(k) / count;
    const float brightness = 1.7F * layer * layer - 1.0F + canvas.between(-0.2F, 0.2F);
    const float chance = canvas.between(0.0F, 1.0F);
    const float warmth = chance * chance * chance * 1.8F - 0.4F;
    const float bend = canvas.between(-0.6F, 0.6F);
    canvas.stamp(canvas.between(7.0F, 21.0F), 4.0F, [&](Canvas::Pixel& pixel, float along, float across) {
      const float off_center = std::abs(across - bend * (along * along - 0.5F)) * 4.0F;
      const float coverage = noise::saturate(1.3F - 0.55F * along - off_center);
      pixel = {glm::mix(pixel.brightness, brightness + 0.35F * along + 0.2F * warmth, coverage),
               glm::mix(pixel.warmth, warmth, coverage), glm::mix(pixel.height, 1.5F * layer, coverage)};
    });
  }
}

void draw_cracks(Canvas& canvas) {
  for (const int cells : {5, 12, 27, 62, 141})
    canvas.add_value_noise(cells, {0.09F, 0.0F, 42.0F / static_cast<float>(cells)}, true);
  // Chipped flakes leave steps in the rock.
  for (int k = 0; k < 260; ++k) {
    const Canvas::Pixel flake{canvas.between(-0.13F, 0.13F), canvas.between(-0.2F, 0.2F), canvas.between(-0.9F, 0.9F)};
    const float size = canvas.between(6.0F, 50.0F);
    canvas.stamp(size, size * 0.6F, [&](Canvas::Pixel& pixel, float along, float across) {
      const float coverage = noise::saturate((0.9F - std::abs(along) - 0.5F * std::abs(across + 0.4F * along)) * size) *
                             (1.0F - std::abs(across));
      pixel = {pixel.brightness + flake.brightness * coverage, pixel.warmth + flake.warmth * coverage,
               pixel.height + flake.height * coverage};
    });
  }
  for (int k = 0; k < 70; ++k) {
    const float phase = canvas.between(0.0F, 6.0F);
    canvas.stamp(canvas.between(15.0F, 80.0F), 6.0F, [&](Canvas::Pixel& pixel, float along, float across) {
      const float path = 0.4F * std::sin(along * 4.0F + phase) + 0.15F * std::sin(along * 17.0F + 3.0F * phase);
      const float depth = noise::saturate(1.3F - std::abs(across - path) * 6.0F) * (1.0F - along * along);
      pixel = {pixel.brightness - 0.55F * depth, pixel.warmth, pixel.height - depth};
    });
  }
  canvas.add_value_noise(512, {0.2F, 0.15F, 0.1F});
  canvas.add_value_noise(19, {0.05F, 0.3F, 0.0F});
}

void draw_tufts(Canvas& canvas) {
  canvas.scatter(9000, 1.0F, 5.0F, {0.3F, 0.7F, 0.35F}, -0.1F);
  for (const int cells : {9, 22, 53, 130, 311})
    canvas.add_value_noise(cells, {0.1F, 0.0F, 14.0F / static_cast<float>(cells)});
  for (const int cells : {7, 18, 43}) canvas.add_value_noise(cells, {0.04F, 0.25F, 0.0F});
}

void draw_crowns(Canvas& canvas) {
  canvas.scatter(7000, 3.0F, 7.5F, {0.25F, 0.6F, 1.1F}, 0.85F);
  canvas.add_value_noise(256, {0.15F, 0.1F, 0.6F});
  canvas.add_value_noise(13, {0.1F, 0.3F, 0.0F});
}

void draw_waves(Canvas& canvas) {
  for (const int cells : {7, 10, 17, 26, 45, 76, 129})
    canvas.add_value_noise(cells, {0.25F, 0.0F, 70.0F / static_cast<float>(cells)}, cells > 20 && cells % 2 == 1);
}

/// Fallen leaves and twigs.
void draw_litter(Canvas& canvas) {
  constexpr int count = 3600;
  for (int k = 0; k < count; ++k) {
    const float layer = static_cast<float>(k) / count;
    const Canvas::Pixel tone{1.1F * layer - 0.8F + canvas.between(-0.4F, 0.4F), canvas.between(-0.8F, 1.0F),
                             canvas.between(-2.0F, 2.0F)};
    const bool twig = k % 40 == 0;
    const float length = twig ? canvas.between(25.0F, 70.0F) : canvas.between(7.0F, 14.0F);
    canvas.stamp(length, twig ? 1.6F : 0.55F * length, [&](Canvas::Pixel& pixel, float along, float across) {
      const float inside = twig ? 1.0F : 1.0F - along * along - std::abs(across);
      if (inside > 0.0F)
        pixel = {tone.brightness + 0.3F * std::min(3.0F * inside, 1.0F), tone.warmth, tone.height * across};
    });
  }
  canvas.add_value_noise(9, {0.15F, 0.2F, 0.0F});
}

/// Sastrugi: ridges that the wind has carved along the rows, with steps where one crust of snow ends on another.
void draw_drifts(Canvas& canvas) {
  for (int k = 0; k < 900; ++k) {
    const glm::ivec2 start{canvas.between(0.0F, detail_side), canvas.between(0.0F, detail_side)};
    const float chance = canvas.between(0.0F, 1.0F);
    const float half_width = 2.5F + 13.0F * chance * chance * chance;
    const auto length = static_cast<int>(half_width * canvas.between(5.0F, 11.0F));
    const float skew = canvas.between(-0.3F, 0.3F);
    for (int x = 0; x < length; ++x) {
      // A ridge is blunt toward the wind, and trails off behind.
      const float along = static_cast<float>(x) / static_cast<float>(length);
      const float size = half_width * std::sqrt(std::min(7.0F * along, 1.0F)) * (1.0F - along);
      const float middle = skew * static_cast<float>(x) + 0.4F * half_width * std::sin(7.0F * along + 9.0F * chance);
      for (auto y = static_cast<int>(middle - size) - 1; static_cast<float>(y) < middle + size; ++y) {
        Canvas::Pixel& pixel = canvas.at(start.x + x, start.y + y);
        pixel.height = std::max(pixel.height, 0.55F * (size - std::abs(static_cast<float>(y) - middle)));
      }
    }
  }
  for (int k = 0; k < detail_side * detail_side; ++k) {
    Canvas::Pixel& pixel = canvas.at(k, k / detail_side);
    pixel.brightness = 0.09F * std::min(pixel.height, 2.5F);
    pixel.warmth = 2.5F * pixel.brightness;
  }
  for (const int cells : {7, 19, 53}) canvas.add_value_noise(cells, {0.03F, 0.05F, 25.0F / static_cast<float>(cells)});
}

/// Sedimentary beds, which run along the rows. Each has its own tone, is undercut at its base, and is broken into
/// blocks by vertical joints.
void draw_beds(Canvas& canvas) {
  for (int base = 0; base < detail_side;) {
    const float chance = canvas.between(0.0F, 1.0F);
    const int thickness = std::min(4 + static_cast<int>(26.0F * chance * chance), detail_side - base);
    const Canvas::Pixel bed{canvas.between(-0.4F, 0.4F), canvas.between(-0.7F, 0.7F), canvas.between(0.0F, 3.0F)};
    Canvas::Pixel block;
    for (int x = 0, joint = 0; x < detail_side; ++x) {
      const bool at_joint = x == joint;
      if (at_joint) {
        joint += 3 + static_cast<int>(canvas.between(0.5F, 3.5F) * static_cast<float>(thickness));
        block = {canvas.between(-0.13F, 0.13F), canvas.between(-0.15F, 0.15F), canvas.between(-0.7F, 0.7F)};
      }
      const float turn = static_cast<float>(2.0 * pi) * static_cast<float>(x) / detail_side;
      const auto fold = static_cast<int>(5.0F * std::sin(turn) + 2.0F * std::sin(3.0F * turn + 1.0F) + 8.0F);
      for (int y = 0; y < thickness; ++y) {
        const float recess = std::max(1.0F - static_cast<float>(y) / 2.5F, at_joint ? 0.45F : 0.0F);
        canvas.at(x, base + y + fold) = {bed.brightness + block.brightness - 0.8F * recess, bed.warmth + block.warmth,
                                         (bed.height + block.height) * (1.0F - recess)};
      }
    }
    base += thickness;
  }
  for (const int cells : {11, 47, 130})
    canvas.add_value_noise(cells, {0.08F, 0.08F, 20.0F / static_cast<float>(cells)});
}

}  // namespace

std::vector<std::vector<Texel>> make_detail_texture(Detail detail) {
  constexpr std::array<void (*)(Canvas&), detail_count> drawings{draw_grain,  draw_gravel, draw_blades, draw_cracks,
                                                                 draw_tufts,  draw_crowns, draw_waves,  draw_litter,
                                                                 draw_drifts, draw_beds};
  Canvas canvas(detail);
  drawings.at(static_cast<int>(detail))(canvas);
  std::vector<glm::vec4> values = canvas.finish();

  std::vector<std::vector<Texel>> levels;
  for (int width = detail_side; width >= 1; width /= 2) {
    std::vector<Texel>& level = levels.emplace_back(width * width);
    for (std::size_t k = 0; k < level.size(); ++k) level[k] = glm::clamp(values[k] * 127.0F + 128.5F, 0.0F, 255.0F);
    for (int y = 0; y < width / 2; ++y) {
      for (int x = 0; x < width / 2; ++x) {
        const glm::vec4* corner = &values[2 * (y * width + x)];
        values[y * (width / 2) + x] = (corner[0] + corner[1] + corner[width] + corner[width + 1]) / 4.0F;
      }
    }
  }
  return levels;
}

}  // namespace stillpoint::engine
