#include "graphics/cpu/ray_caster.h"

#include <algorithm>

#include <glm/exponential.hpp>

#include "graphics/cpu/gbuffer.h"

namespace stillpoint::engine {
namespace {

using raycast::GBufferSample;
using raycast::ImageTile;
using raycast::InstanceBvh;
using raycast::Lighting;

/// In samples. Both sides are multiples of every sample count and of the widest cone.
constexpr glm::ivec2 tile_size{96, 48};

template <class Work>
void for_each_tile(ThreadPool& pool, const Eye& eye, const Rows& rows, int samples, const Work& work) {
  const glm::ivec2 whole = glm::ivec2(eye.lens.width, rows.count_in(eye.lens.height)) * samples;
  const glm::ivec2 tiles = (whole + tile_size - 1) / tile_size;
  // Start at the bottom, so that the last tiles are likely to be sky, which is quick.
  pool.for_each(tiles.x * tiles.y, [&](int index, int /*thread*/) {
    const glm::ivec2 corner = glm::ivec2(index % tiles.x, tiles.y - 1 - index / tiles.x) * tile_size;
    work(ImageTile(eye, samples, corner + glm::ivec2(0, rows.top * samples), glm::min(tile_size, whole - corner)));
  });
}

void store_depths(const ImageTile& tile, const Rows& rows, std::span<const GBufferSample> gbuffer,
                  DepthPicture& depth) {
  for (int k = 0; k < tile.count(); ++k) {
    const std::size_t row = tile.corner.y + k / tile.size.x - rows.top;
    depth.meters[row * depth.width + tile.corner.x + k % tile.size.x] =
        static_cast<float>(gbuffer[k].depth * tile.depth_factor(gbuffer[k].direction));
  }
}

/// Averages each pixel's samples in a roughly perceptual space, and encodes the mean as sRGB. Dithering prevents
/// banding in a clear sky.
void store_colors(const ImageTile& tile, const Rows& rows, int samples, std::span<const glm::vec3> radiances,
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

const AtmosphereLuts& RayCaster::luts_of(const BodyParameters& body) {
  const AtmosphereModel atmosphere(body);
  const auto found = std::ranges::find(luts_, atmosphere, &AtmosphereLuts::atmosphere);
  return found != luts_.end() ? *found : luts_.emplace_back(atmosphere);
}

Picture RayCaster::picture(const DrawList& list, const RenderOptions& options, DepthPicture* depth, const Rows& rows) {
  const Lens& lens = list.eye.lens;
  const bool with_depth = depth != nullptr && options.samples == 1;
  if (depth != nullptr)
    *depth = with_depth ? blank_depth(lens.width, rows.count_in(lens.height)) : this->depth(list, rows);
  struct BodyPass {
    const DrawList& list;
    InstanceBvh models;
    Lighting lighting;
  };
  std::vector<BodyPass> passes;
  passes.reserve(list.distant_bodies.size() + 1);
  for (const DrawList& other : list.distant_bodies)
    passes.push_back({other, {other, model_bvhs_}, {other, luts_of(other.body)}});
  passes.push_back({list, {list, model_bvhs_}, {list, luts_of(list.body)}});

  Picture picture(lens.width, rows.count_in(lens.height));
  for_each_tile(pool_, list.eye, rows, options.samples, [&](const ImageTile& tile) {
    std::vector<glm::vec3> radiances;
    for (int k = 0; k < tile.count(); ++k) {
      const glm::dvec3 direction = tile.direction(glm::dvec2(k % tile.size.x, k / tile.size.x) + 0.5);
      radiances.emplace_back(raycast::sun_radiance(list, direction, tile.spread));
    }
    for (const BodyPass& pass : passes) {
      const ImageTile body_tile(pass.list.eye, options.samples, tile.corner, tile.size);
      std::vector<GBufferSample> gbuffer = trace_primary_rays(pass.list, pass.models, body_tile);
      if (with_depth && &pass.list == &list) store_depths(body_tile, rows, gbuffer, *depth);
      add_surfaces(pass.list, pass.lighting.sea_range(), body_tile, gbuffer);
      if (options.shadows) add_shadows(pass.list, pass.models, body_tile, gbuffer);
      for (int k = 0; k < tile.count(); ++k) radiances[k] = pass.lighting.radiance(gbuffer[k], radiances[k]);
    }
    store_colors(tile, rows, options.samples, radiances, picture);
  });
  return picture;
}

DepthPicture RayCaster::depth(const DrawList& list, const Rows& rows) {
  DepthPicture depth = blank_depth(list.eye.lens.width, rows.count_in(list.eye.lens.height));
  const InstanceBvh models(list, model_bvhs_);
  for_each_tile(pool_, list.eye, rows, 1, [&](const ImageTile& tile) {
    store_depths(tile, rows, trace_primary_rays(list, models, tile), depth);
  });
  return depth;
}

}  // namespace stillpoint::engine
