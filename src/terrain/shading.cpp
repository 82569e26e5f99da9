#include "terrain/shading.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "terrain/lane_vector.h"
#include "terrain/paint.h"

namespace stillpoint::engine {
namespace {

using Floats = noise::Plane<float>;
using Vector = terrain::Vector<float>;

struct Relief {
  noise::Planes3<float> tilt;  ///< From 0 to 1.
  Floats openness;
  Floats slope;  ///< Of the landform.
};

/// By central differences, for `count` samples from `start` on.
void measure(const Ground& ground, const Grid& grid, int start, int count, Relief& relief) {
  const double* x = &grid.site[0][start];
  const double* y = &grid.site[1][start];
  const double* z = &grid.site[2][start];
  const double* height = &grid.height[start];
  const double* broad = &grid.broad_height[start];
  const int row = grid.columns;
  const double curvature = ground.shape().curvature();
  const float flat_up = ground.shape().flat() ? 1.0F : 0.0F;
  noise::for_lanes(ground.simd(), count, [=, &relief](int i) {
    const auto change = [i](const double* values, int step) {
      return static_cast<float>(values[i + step] - values[i - step]);
    };
    const Vector up{static_cast<float>(x[i] * curvature), static_cast<float>(y[i] * curvature),
                    static_cast<float>(z[i] * curvature) + flat_up};
    const Vector along{change(x, 1), change(y, 1), change(z, 1)};
    const Vector across{change(x, row), change(y, row), change(z, row)};
    const float area = up.dot(along.cross(across));
    const float inverse = 1.0F / (area * static_cast<float>(1.0 + height[i] * curvature));
    const Vector first = across.cross(up) * inverse;
    const Vector second = up.cross(along) * inverse;

    const Vector gradient = first * change(height, 1) + second * change(height, row);
    const Vector normal = (up - gradient) * (1.0F / std::sqrt(1.0F + gradient.dot(gradient)));
    constexpr float zero = 128.0F / 255.0F;
    ((normal - up) * (127.0F / 255.0F) + Vector{zero, zero, zero}).store(relief.tilt, i);

    const Vector landform = first * change(broad, 1) + second * change(broad, row);
    relief.slope[i] = std::sqrt(landform.dot(landform));
    const auto hollow =
        static_cast<float>(height[i - 1] + height[i + 1] + height[i - row] + height[i + row] - 4.0 * height[i]);
    relief.openness[i] = 1.0F - noise::saturate(hollow / std::sqrt(std::abs(area)));
  });
}

void pack(Simd simd, int count, const std::array<const Floats*, 4>& channels, Texel* texels) {
  static_assert(std::endian::native == std::endian::little);
  noise::Plane<std::uint32_t> words;
  noise::for_lanes(simd, count, [channels, &words](int i) {
    const auto byte = [&](int channel) {
      const auto value = static_cast<std::int32_t>(noise::saturate((*channels[channel])[i]) * 255.0F + 0.5F);
      return static_cast<std::uint32_t>(value) << (8 * channel);
    };
    words[i] = byte(0) | byte(1) | byte(2) | byte(3);
  });
  std::memcpy(static_cast<void*>(texels), words.data(), count * sizeof(Texel));
}

}  // namespace

glm::dvec3 Shading::normal(int index, const glm::dvec3& up) const {
  return glm::normalize(up + (glm::dvec3(tilt[index]) - 128.0) / 127.0);
}

SurfaceType Shading::type(int index) const {
  const Texel& shares = cover[index];
  std::array<int, 6> all{shares[0], shares[1], shares[2], shares[3], tilt[index].a, 0};
  all.back() = 255 - std::accumulate(all.begin(), all.end(), 0);
  return static_cast<SurfaceType>(std::max_element(all.begin(), all.end()) - all.begin());
}

Shading shade(const Ground& ground, const Grid& grid) {
  Shading shading{.columns = grid.columns - 2, .rows = grid.rows - 2};
  for (auto* texels : {&shading.color, &shading.tilt, &shading.cover}) {
    texels->resize(static_cast<std::size_t>(shading.columns) * shading.rows);
  }
  Relief relief;
  terrain::Paint paint;
  const auto& [red, green, blue] = paint.color;
  const auto& [sand, grass, forest, snow, soil] = paint.share;
  const auto& [x, y, z] = relief.tilt;
  for (int row = 0; row < shading.rows; ++row) {
    for (int column = 0; column < shading.columns; column += noise::block_size) {
      const int count = std::min(noise::block_size, shading.columns - column);
      const int start = (row + 1) * grid.columns + column + 1;
      const int target = row * shading.columns + column;
      measure(ground, grid, start, count, relief);
      terrain::paint(ground, grid, start, count, relief.slope, paint);
      pack(ground.simd(), count, {&red, &green, &blue, &relief.openness}, &shading.color[target]);
      pack(ground.simd(), count, {&x, &y, &z, &soil}, &shading.tilt[target]);
      pack(ground.simd(), count, {&sand, &grass, &forest, &snow}, &shading.cover[target]);
    }
  }
  return shading;
}

}  // namespace stillpoint::engine
