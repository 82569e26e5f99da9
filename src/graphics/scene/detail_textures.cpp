#include "graphics/scene/detail_textures.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "base/space/trigonometry.h"
#include "ground/noise/lattice.h"

namespace stillpoint::engine {
namespace {

/// A pattern in the making. Heights are in texels, and brightness and warmth from about -1 to 1.
class Canvas {
 public:
  struct Dot {
    float brightness = 0.0F;
    float warmth = 0.0F;
    float height = 0.0F;
  };

  explicit Canvas(Detail detail) : random_(static_cast<std::uint64_t>(detail)) {}

  float between(float low, float high) { return static_cast<float>(random_.between(low, high)); }
  Dot& at(int x, int y) { return dots_[(y & (detail_side - 1)) * detail_side + (x & (detail_side - 1))]; }

  /// Adds value noise with `cells` cells a side, in the given amounts.
  void mottle(int cells, const Dot& amount, bool creased = false) {
    std::vector<float> corners(static_cast<std::size_t>(cells) * cells);
    for (float& corner : corners) corner = between(-1.0F, 1.0F);
    std::vector<float> row(cells + 1);
    const auto shift = static_cast<int>(between(0.0F, detail_side));
    const auto weight = [cells](int k) {
      return noise::smooth_step(static_cast<float>(k * cells % detail_side) / detail_side);
    };
    for (int y = 0; y < detail_side; ++y) {
      const int low = y * cells / detail_side;
      for (int k = 0; k <= cells; ++k) {
        row[k] = glm::mix(corners[low * cells + k % cells], corners[(low + 1) % cells * cells + k % cells], weight(y));
      }
      for (int x = 0; x < detail_side; ++x) {
        float value = glm::mix(row[x * cells / detail_side], row[x * cells / detail_side + 1], weight(x));
        if (creased) value = 1.0F - 2.0F * std::abs(value);
        // Sheared by a whole side, which still repeats and hides the lattice's axes.
        Dot& dot = cells % 2 == 0 ? at(x + shift, y + shift) : at(x + y + shift, y);
        dot = {dot.brightness + value * amount.brightness, dot.warmth + value * amount.warmth,
               dot.height + value * amount.height};
      }
    }
  }

  /// Calls `paint(dot, along, across)` over a rectangle turned at random; both go from -1 to 1.
  template <class Paint>
  void stamp(float half_length, float half_width, const Paint& paint) {
    const glm::vec2 center{between(0.0F, detail_side), between(0.0F, detail_side)};
    const SinCos turn = sin_cos(between(0.0F, 360.0F));
    const glm::vec2 axis(turn.cos, turn.sin);
    const glm::vec2 reach = glm::abs(axis) * half_length + glm::abs(glm::vec2(axis.y, axis.x)) * half_width;
    const glm::ivec2 low(glm::floor(center - reach));
    const glm::ivec2 high(glm::ceil(center + reach));
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) {
        const glm::vec2 offset = glm::vec2(x, y) - center;
        const float along = glm::dot(offset, axis) / half_length;
        const float across = (offset.y * axis.x - offset.x * axis.y) / half_width;
        if (std::abs(along) < 1.0F && std::abs(across) < 1.0F) paint(at(x, y), along, across);
      }
    }
  }

  /// Scatters rounded lumps, each with a tone of its own and darker toward its foot.
  void scatter(int count, float min_radius, float max_radius, const Dot& look, float lift) {
    for (int k = 0; k < count; ++k) {
      const float draw = between(0.0F, 1.0F);
      const float radius = min_radius + (max_radius - min_radius) * draw * draw * draw;
      const Dot tone{between(-1.0F, 1.0F) * look.brightness, between(-1.0F, 1.0F) * look.warmth, radius * look.height};
      stamp(radius, radius * between(0.65F, 1.0F), [&](Dot& dot, float along, float across) {
        const float dome = 1.0F - along * along - across * across;
        if (dome <= 0.0F || tone.height * std::sqrt(dome) < dot.height) return;
        dot = {tone.brightness + lift * (dome + 0.3F), tone.warmth, tone.height * std::sqrt(dome)};
      });
    }
  }

  std::vector<glm::vec4> finish() {
    std::vector<glm::vec4> texels;
    texels.reserve(dots_.size());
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
  std::vector<Dot> dots_ = std::vector<Dot>(std::size_t{detail_side} * detail_side);
};

void draw_grain(Canvas& canvas) {
  canvas.scatter(2500, 0.8F, 3.0F, {0.6F, 0.4F, 0.7F}, -0.1F);
  canvas.mottle(512, {0.25F, 0.1F, 0.2F});
  canvas.mottle(173, {0.1F, 0.05F, 0.2F});
  canvas.mottle(47, {0.04F, 0.05F, 0.35F});
}

void draw_gravel(Canvas& canvas) {
  canvas.scatter(14000, 1.0F, 3.0F, {0.4F, 0.4F, 0.6F}, 0.15F);
  canvas.scatter(900, 2.0F, 10.0F, {0.4F, 0.5F, 0.55F}, 0.25F);
  canvas.mottle(512, {0.2F, 0.1F, 0.15F});
  canvas.mottle(23, {0.08F, 0.1F, 1.0F});
}

void draw_blades(Canvas& canvas) {
  canvas.mottle(16, {0.1F, 0.2F, 0.0F});
  constexpr int count = 11000;
  for (int k = 0; k < count; ++k) {
    // Later blades lie on top, in more light.
    const float layer = static_cast<float>(k) / count;
    const float brightness = 1.7F * layer * layer - 1.0F + canvas.between(-0.2F, 0.2F);
    const float draw = canvas.between(0.0F, 1.0F);
    const float warmth = draw * draw * draw * 1.8F - 0.4F;
    const float bend = canvas.between(-0.6F, 0.6F);
    canvas.stamp(canvas.between(7.0F, 21.0F), 4.0F, [&](Canvas::Dot& dot, float along, float across) {
      const float off_center = std::abs(across - bend * (along * along - 0.5F)) * 4.0F;
      const float cover = noise::saturate(1.3F - 0.55F * along - off_center);
      dot = {glm::mix(dot.brightness, brightness + 0.35F * along + 0.2F * warmth, cover),
             glm::mix(dot.warmth, warmth, cover), glm::mix(dot.height, 1.5F * layer, cover)};
    });
  }
}

void draw_cracks(Canvas& canvas) {
  for (const int cells : {5, 12, 27, 62, 141}) {
    canvas.mottle(cells, {0.09F, 0.0F, 42.0F / static_cast<float>(cells)}, true);
  }
  // Flakes that have come away leave steps.
  for (int k = 0; k < 260; ++k) {
    const Canvas::Dot flake{canvas.between(-0.13F, 0.13F), canvas.between(-0.2F, 0.2F), canvas.between(-0.9F, 0.9F)};
    const float size = canvas.between(6.0F, 50.0F);
    canvas.stamp(size, size * 0.6F, [&](Canvas::Dot& dot, float along, float across) {
      const float cover = noise::saturate((0.9F - std::abs(along) - 0.5F * std::abs(across + 0.4F * along)) * size) *
                          (1.0F - std::abs(across));
      dot = {dot.brightness + flake.brightness * cover, dot.warmth + flake.warmth * cover,
             dot.height + flake.height * cover};
    });
  }
  for (int k = 0; k < 70; ++k) {
    const float phase = canvas.between(0.0F, 6.0F);
    canvas.stamp(canvas.between(15.0F, 80.0F), 6.0F, [&](Canvas::Dot& dot, float along, float across) {
      const float path = 0.4F * std::sin(along * 4.0F + phase) + 0.15F * std::sin(along * 17.0F + 3.0F * phase);
      const float depth = noise::saturate(1.3F - std::abs(across - path) * 6.0F) * (1.0F - along * along);
      dot = {dot.brightness - 0.55F * depth, dot.warmth, dot.height - depth};
    });
  }
  canvas.mottle(512, {0.2F, 0.15F, 0.1F});
  canvas.mottle(19, {0.05F, 0.3F, 0.0F});
}

void draw_tufts(Canvas& canvas) {
  canvas.scatter(9000, 1.0F, 5.0F, {0.3F, 0.7F, 0.35F}, -0.1F);
  for (const int cells : {9, 22, 53, 130, 311}) canvas.mottle(cells, {0.1F, 0.0F, 14.0F / static_cast<float>(cells)});
  for (const int cells : {7, 18, 43}) canvas.mottle(cells, {0.04F, 0.25F, 0.0F});
}

void draw_crowns(Canvas& canvas) {
  canvas.scatter(7000, 3.0F, 7.5F, {0.25F, 0.6F, 1.1F}, 0.85F);
  canvas.mottle(256, {0.15F, 0.1F, 0.6F});
  canvas.mottle(13, {0.1F, 0.3F, 0.0F});
}

void draw_waves(Canvas& canvas) {
  for (const int cells : {7, 10, 17, 26, 45, 76, 129}) {
    canvas.mottle(cells, {0.25F, 0.0F, 70.0F / static_cast<float>(cells)}, cells > 20 && cells % 2 == 1);
  }
}

}  // namespace

std::vector<std::vector<Texel>> make_detail(Detail detail) {
  constexpr std::array<void (*)(Canvas&), detail_count> drawings{draw_grain, draw_gravel, draw_blades, draw_cracks,
                                                                 draw_tufts, draw_crowns, draw_waves};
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
