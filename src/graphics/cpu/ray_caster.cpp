#include "graphics/cpu/ray_caster.h"

#include <algorithm>

#include <glm/exponential.hpp>

#include "graphics/cpu/sights.h"

namespace stillpoint::engine {
namespace {

using raycast::Lighting;
using raycast::ModelCast;
using raycast::Sight;
using raycast::Tile;

/// In samples. Whole pixels fit it, and so do the widest beams.
constexpr glm::ivec2 tile_size{96, 48};

template <class Work>
void for_each_tile(ThreadPool& pool, const Eye& eye, const Rows& rows, int samples, const Work& work) {
  const glm::ivec2 whole = glm::ivec2(eye.lens.width, rows.count_in(eye.lens.height)) * samples;
  const glm::ivec2 tiles = (whole + tile_size - 1) / tile_size;
  // From the bottom, so that the last ones are likely to be quick ones of the sky.
  pool.for_each(tiles.x * tiles.y, [&](int index, int /*thread*/) {
    const glm::ivec2 corner = glm::ivec2(index % tiles.x, tiles.y - 1 - index / tiles.x) * tile_size;
    work(Tile(eye, samples, corner + glm::ivec2(0, rows.top * samples), glm::min(tile_size, whole - corner)));
  });
}

void keep_depths(const Tile& tile, const Rows& rows, std::span<const Sight> sights, DepthPicture& depth) {
  for (int k = 0; k < tile.count(); ++k) {
    const std::size_t row = tile.corner.y + k / tile.size.x - rows.top;
    depth.meters[row * depth.width + tile.corner.x + k % tile.size.x] =
        static_cast<float>(sights[k].depth * tile.depth_share(sights[k].direction));
  }
}

/// Samples are averaged as brightness is seen, and half a step of noise keeps a clear sky from showing bands.
void keep_colors(const Tile& tile, const Rows& rows, int samples, std::span<const glm::vec3> radiances,
                 Picture& picture) {
  for (int y = 0; y < tile.size.y; y += samples) {
    for (int x = 0; x < tile.size.x; x += samples) {
      glm::vec3 mean(0.0F);
      for (int k = 0; k < samples * samples; ++k)
        mean += glm::sqrt(raycast::tone_mapped(radiances[(y + k / samples) * tile.size.x + x + k % samples]));
      mean /= static_cast<float>(samples * samples);
      std::uint8_t* const pixel =
          &picture.rgb[picture.index((tile.corner.x + x) / samples, (tile.corner.y + y) / samples - rows.top)];
      for (int channel = 0; channel < 3; ++channel) {
        const float linear = mean[channel] * mean[channel];
        const float encoded = linear < 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1.0F / 2.4F) - 0.055F;
        pixel[channel] =
            static_cast<std::uint8_t>(std::min(255.0F, 255.0F * encoded + tile.noise(y * tile.size.x + x)));
      }
    }
  }
}

}  // namespace

const LightTables& RayCaster::tables_of(const BodyParameters& setting) {
  const Air air(setting);
  const auto found = std::ranges::find(tables_, air, &decltype(tables_)::value_type::first);
  return found != tables_.end() ? found->second : tables_.emplace_back(air, LightTables(air)).second;
}

Picture RayCaster::picture(const DrawList& list, const RenderOptions& options, DepthPicture* depth, const Rows& rows) {
  const Lens& lens = list.eye.lens;
  const bool with_depth = depth != nullptr && options.samples == 1;
  if (depth != nullptr)
    *depth = with_depth ? blank_depth(lens.width, rows.count_in(lens.height)) : this->depth(list, rows);
  struct Stratum {
    const DrawList& list;
    ModelCast models;
    Lighting lighting;
  };
  std::vector<Stratum> layers;
  layers.reserve(list.beyond.size() + 1);
  for (const DrawList& other : list.beyond)
    layers.push_back({other, {other, shapes_}, {other, tables_of(other.setting)}});
  layers.push_back({list, {list, shapes_}, {list, tables_of(list.setting)}});

  Picture picture(lens.width, rows.count_in(lens.height));
  for_each_tile(pool_, list.eye, rows, options.samples, [&](const Tile& tile) {
    std::vector<glm::vec3> radiances;
    for (int k = 0; k < tile.count(); ++k) {
      const glm::dvec3 direction = tile.direction(glm::dvec2(k % tile.size.x, k / tile.size.x) + 0.5);
      radiances.emplace_back(raycast::sun_radiance(list, direction, tile.spread));
    }
    for (const Stratum& layer : layers) {
      const Tile own(layer.list.eye, options.samples, tile.corner, tile.size);
      std::vector<Sight> sights = find_sights(layer.list, layer.models, own);
      if (with_depth && &layer.list == &list) keep_depths(own, rows, sights, *depth);
      add_surfaces(layer.list, layer.lighting.sea_range(), own, sights);
      if (options.shadows) add_shadows(layer.list, layer.models, own, sights);
      for (int k = 0; k < tile.count(); ++k) radiances[k] = layer.lighting.radiance(sights[k], radiances[k]);
    }
    keep_colors(tile, rows, options.samples, radiances, picture);
  });
  return picture;
}

DepthPicture RayCaster::depth(const DrawList& list, const Rows& rows) {
  DepthPicture depth = blank_depth(list.eye.lens.width, rows.count_in(list.eye.lens.height));
  const ModelCast models(list, shapes_);
  for_each_tile(pool_, list.eye, rows, 1,
                [&](const Tile& tile) { keep_depths(tile, rows, find_sights(list, models, tile), depth); });
  return depth;
}

}  // namespace stillpoint::engine
