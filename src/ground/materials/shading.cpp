#include "ground/materials/shading.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include "base/space/rotation.h"
#include "ground/layers/lane_vector.h"
#include "ground/materials/material_blend.h"

namespace stillpoint::engine {
namespace {

using Floats = noise::Plane<float>;
using Vector = terrain::Vector<float>;

/// The step of the differences for an exact surface, in meters. It is fine enough for the slope of the finest landform.
constexpr double surface_spacing = 0.5;

struct Relief {
  noise::Planes3<float> tilt;  ///< Encoded as in `Shading::tilt`, but from 0 to 1.
  Floats openness;
  Floats slope;  ///< The slope of the landform.
};

/// The index of the first sample to shade in a grid, and the index offsets from a sample to its neighbors.
struct Layout {
  int first = 0;
  int along = 1;
  int across = 0;
  double exaggeration = 1.0;
};

/// Finds the relief by central differences, for `count` samples from `start` on.
void measure(const Ground& ground, const Grid& grid, const Layout& layout, int start, int count, Relief& relief) {
  const double* x = &grid.site[0][start];
  const double* y = &grid.site[1][start];
  const double* z = &grid.site[2][start];
  const double* height = &grid.height[start];
  const double* landform_height = &grid.landform_height[start];
  const int next = layout.along;
  const int row = layout.across;
  const auto exaggeration = static_cast<float>(layout.exaggeration);
  const double curvature = ground.shape().curvature();
  const float flat_up = ground.shape().flat() ? 1.0F : 0.0F;
  noise::for_lanes(ground.simd(), count, [=, &relief](int i) {
    const auto change = [i](const double* values, int step) {
      return static_cast<float>(values[i + step] - values[i - step]);
    };
    const Vector up{static_cast<float>(x[i] * curvature), static_cast<float>(y[i] * curvature),
                    static_cast<float>(z[i] * curvature) + flat_up};
    const Vector along{change(x, next), change(y, next), change(z, next)};
    const Vector across{change(x, row), change(y, row), change(z, row)};
    const float area = up.dot(along.cross(across));
    const float inverse = 1.0F / (area * static_cast<float>(1.0 + height[i] * curvature));
    const Vector first = across.cross(up) * inverse;
    const Vector second = up.cross(along) * inverse;

    const Vector gradient = (first * change(height, next) + second * change(height, row)) * exaggeration;
    const Vector normal = (up - gradient) * (1.0F / std::sqrt(1.0F + gradient.dot(gradient)));
    constexpr float zero = 128.0F / 255.0F;
    ((normal - up) * (127.0F / 255.0F) + Vector{zero, zero, zero}).store(relief.tilt, i);

    const Vector landform = first * change(landform_height, next) + second * change(landform_height, row);
    relief.slope[i] = std::sqrt(landform.dot(landform));
    const auto hollow =
        static_cast<float>(height[i - next] + height[i + next] + height[i - row] + height[i + row] - 4.0 * height[i]);
    relief.openness[i] = 1.0F - noise::saturate(hollow / std::sqrt(std::abs(area)));
  });
}

/// Packs four planes of values from 0 to 1 into 8-bit texels.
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

/// Keeps the shares of `count` samples from `target` on, and then counts each material as the one whose pattern it has.
void keep_shares(terrain::MaterialBlend& blend, int target, int count, Shading& shading) {
  for (int type = 0; type < blend.types; ++type) {
    const Floats& share = blend.share[type];
    std::vector<std::uint8_t>& kept = shading.shares[type];
    for (int i = 0; i < count; ++i) {
      const auto value = static_cast<std::uint8_t>(noise::saturate(share[i]) * 255.0F + 0.5F);
      if (value == 0) continue;
      kept.resize(shading.color.size());
      kept[target + i] = value;
    }
  }
  for (int type = built_in_materials; type < blend.types; ++type) {
    Floats& pattern = blend.share[static_cast<int>((*shading.materials)[type].pattern)];
    for (int i = 0; i < count; ++i) pattern[i] += blend.share[type][i];
  }
}

/// Shades `columns` by `rows` samples. Unless `slopes` is empty, it receives the slope of the landform at each sample.
Shading shade(const Ground& ground, const Grid& grid, const Layout& layout, int columns, int rows,
              std::span<float> slopes = {}) {
  Shading shading{.columns = columns, .rows = rows};
  for (auto* texels : {&shading.color, &shading.tilt, &shading.cover}) {
    texels->resize(static_cast<std::size_t>(shading.columns) * shading.rows);
  }
  Relief relief;
  terrain::MaterialBlend blend;
  const auto& [red, green, blue] = blend.color;
  const auto& [sand, grass, forest, snow, soil] =
      std::tie(blend.share[0], blend.share[1], blend.share[2], blend.share[3], blend.share[4]);
  shading.materials = ground.definition().materials;
  if (shading.materials != standard_materials()) {
    blend.types = static_cast<int>(shading.materials->size());
    shading.shares.resize(blend.types);
  }
  const auto& [x, y, z] = relief.tilt;
  for (int row = 0; row < shading.rows; ++row) {
    for (int column = 0; column < shading.columns; column += noise::block_size) {
      const int count = std::min(noise::block_size, shading.columns - column);
      const int start = layout.first + row * grid.columns + column;
      const int target = row * shading.columns + column;
      measure(ground, grid, layout, start, count, relief);
      if (!slopes.empty()) std::copy_n(relief.slope.data(), count, &slopes[target]);
      terrain::blend_materials(ground, grid, start, count, relief.slope, blend);
      if (!shading.shares.empty()) keep_shares(blend, target, count, shading);
      pack(ground.simd(), count, {&red, &green, &blue, &relief.openness}, &shading.color[target]);
      pack(ground.simd(), count, {&x, &y, &z, &soil}, &shading.tilt[target]);
      pack(ground.simd(), count, {&sand, &grass, &forest, &snow}, &shading.cover[target]);
    }
  }
  return shading;
}

/// Fills a grid of five rows: the sites are in the middle row, and each other row has their neighbors on one side.
Layout place_stencils(const Shape& shape, std::span<const Site> sites, double spacing, Grid& grid) {
  const auto count = static_cast<int>(sites.size());
  grid.resize(count, 5);
  for (int k = 0; k < count; ++k) {
    const glm::dmat3 steps = axes_around(shape.up(sites[k])) * spacing;
    grid.set_site(k, 2, sites[k]);
    for (const auto& [row, step] : {std::pair(0, -steps[1]), {1, -steps[0]}, {3, steps[0]}, {4, steps[1]}}) {
      const glm::dvec3 at = sites[k].at + step;
      grid.set_site(k, row, shape.site_under(at));
    }
  }
  return {2 * count, count, 2 * count};
}

}  // namespace

SurfaceType Shading::type(int index) const {
  if (shares.size() > built_in_materials) {
    const auto share_of = [index](const std::vector<std::uint8_t>& own) { return own.empty() ? 0 : own[index]; };
    return static_cast<SurfaceType>(std::ranges::max_element(shares, {}, share_of) - shares.begin());
  }
  const Texel& four = cover[index];
  std::array<int, 6> all{four[0], four[1], four[2], four[3], tilt[index].a, 0};
  all.back() = 255 - std::accumulate(all.begin(), all.end(), 0);
  return static_cast<SurfaceType>(std::max_element(all.begin(), all.end()) - all.begin());
}

Shading shade(const Ground& ground, const Grid& grid) {
  return shade(ground, grid, {grid.columns + 1, 1, grid.columns}, grid.columns - 2, grid.rows - 2);
}

Shading shade_sites(const Ground& ground, std::span<const Site> sites, double spacing, double exaggeration) {
  Sampler sampler(ground);
  Grid& grid = sampler.spare_grid();
  Layout layout = place_stencils(ground.shape(), sites, spacing, grid);
  layout.exaggeration = exaggeration;
  sampler.sample(grid, spacing);
  Shading shading = shade(ground, grid, layout, grid.columns, 1);
  shading.water.reserve(sites.size());
  for (int k = 0; k < grid.columns; ++k) shading.water.push_back(grid.water_at(ground, layout.first + k));
  return shading;
}

void Ground::surfaces(std::span<const Site> sites, std::span<Surface> surfaces) const {
  Sampler sampler(*this);
  Grid& grid = sampler.spare_grid();
  Floats slopes;
  for (std::size_t start = 0; start < sites.size(); start += noise::block_size) {
    const std::span block = sites.subspan(start, std::min<std::size_t>(noise::block_size, sites.size() - start));
    const Layout layout = place_stencils(shape(), block, surface_spacing, grid);
    sampler.sample(grid, 0.0);
    const Shading shading = shade(*this, grid, layout, grid.columns, 1, slopes);
    for (int k = 0; k < grid.columns; ++k)
      surfaces[start + k] = {shading.type(k), glm::vec3(shading.color[k]) / 255.0F, slopes[k]};
  }
}

}  // namespace stillpoint::engine
