#include "graphics/cpu/ray_caster.h"

#include <algorithm>

#include <glm/exponential.hpp>

#include "graphics/cpu/gbuffer.h"

namespace stillpoint::engine {
namespace {

using raycast::GBufferSample;
using raycast::ImageTile;
using raycast::Lighting;
using raycast::ObjectBvh;
using raycast::TileTrace;

/// In samples. Both sides are multiples of every sample count.
constexpr glm::ivec2 tile_size{48, 48};
/// The tolerances of rays, in widths of a sample. The eye forgives more than a measurement does, and the tiles for the
/// larger tolerance have about a sixth of the samples.
constexpr double measuring_tolerance = 1.0 / 3;
constexpr double drawing_tolerance = 0.8;

/// One body of a picture, prepared for all tiles.
struct BodyPass {
  const DrawList& list;
  ObjectBvh objects;
  std::optional<Lighting> lighting;
};

/// Renders one band of a picture, a tile at a time.
class BandRenderer {
 public:
  /// The last pass is that of the nearest body.
  BandRenderer(std::span<const BodyPass> passes, const PinholeModel& camera, const Channels& channels, const Rows& rows)
      : passes_(passes),
        camera_(camera),
        channels_(channels),
        top_(rows.top),
        size_(camera.size().x, rows.count_in(camera.size().y)) {
    const std::size_t pixels = static_cast<std::size_t>(size_.x) * size_.y;
    if (channels.color) image_.color = Picture(size_.x, size_.y);
    if (channels.radiance) image_.radiance.resize(pixels);
    if (channels.depth) image_.depth = blank_depth(size_.x, size_.y);
    if (channels.normals) image_.normals.resize(pixels);
    if (channels.labels) image_.what.resize(pixels);
    if (channels.labels) image_.ids.resize(pixels);
    if (channels.labels) image_.kinds.resize(pixels);
  }

  CameraImage run(Executor& executor, const RenderOptions& options) && {
    const bool lit = channels_.color || channels_.radiance;
    const bool measured = channels_.depth || channels_.normals || channels_.labels;
    // Measurements take one ray through the middle of each pixel, which can serve for the light too.
    const bool together = lit && options.samples == 1;
    if (lit)
      for_each_tile(executor, options.samples,
                    [&](const ImageTile& tile) { light(tile, options.shadows, measured && together); });
    if (measured && !together) {
      const BodyPass& nearest = passes_.back();
      for_each_tile(executor, 1,
                    [&](const ImageTile& tile) { measure(tile, {nearest.list, nearest.objects, tile, true}); });
    }
    return std::move(image_);
  }

 private:
  template <class Work>
  void for_each_tile(Executor& executor, int samples, const Work& work) const {
    const glm::ivec2 whole = size_ * samples;
    const glm::ivec2 tiles = (whole + tile_size - 1) / tile_size;
    // Start at the bottom, so that the last tiles are likely to be sky, which is quick.
    executor.for_each(tiles.x * tiles.y, [&](int index, int /*thread*/) {
      const glm::ivec2 corner = glm::ivec2(index % tiles.x, tiles.y - 1 - index / tiles.x) * tile_size;
      work(ImageTile{camera_, passes_.back().list.eye, samples, corner + glm::ivec2(0, top_ * samples),
                     glm::min(tile_size, whole - corner),
                     channels_.is_for_sensor() ? measuring_tolerance : drawing_tolerance});
    });
  }

  [[nodiscard]] std::size_t pixel_of(const ImageTile& tile, int sample) const {
    const glm::ivec2 at = tile.place(sample) / tile.samples_per_side;
    return static_cast<std::size_t>(at.y - top_) * size_.x + at.x;
  }

  void measure(const ImageTile& tile, const TileTrace& trace) {
    std::vector<SensorHit> hits = trace.hits(channels_.sea);
    if (const DrawList& list = passes_.back().list; channels_.stone_ids)
      add_stone_ids(
          list.ground.value(), list.body_index,
          [&](std::size_t k) -> const Ray& { return trace.ray(static_cast<int>(k)); }, hits);
    for (int k = 0; k < tile.count(); ++k) {
      const std::size_t pixel = pixel_of(tile, k);
      const SensorHit& hit = hits[k];
      if (channels_.depth)
        image_.depth.meters[pixel] = static_cast<float>(hit.distance * tile.depth_factor(trace.ray(k).direction));
      if (channels_.normals) image_.normals[pixel] = hit.normal;
      if (!channels_.labels) continue;
      image_.what[pixel] = static_cast<What>(hit.what);
      image_.kinds[pixel] = hit.kind;
      image_.ids[pixel] = hit.id;
    }
  }

  void light(const ImageTile& tile, bool shadows, bool also_measure) {
    const DrawList& list = passes_.back().list;
    // The picture's radiance and the physical one are made only if something needs them.
    std::vector<glm::vec3> drawn(channels_.color && !channels_.exposure ? tile.count() : 0);
    std::vector<glm::vec3> physical(channels_.radiance || channels_.exposure ? tile.count() : 0);
    for (int k = 0; k < tile.count(); ++k) {
      const std::optional<glm::dvec3> direction = tile.direction(k);
      if (direction && !drawn.empty()) drawn[k] = glm::vec3(raycast::sun_radiance(list, *direction, tile.spread()));
      if (direction && !physical.empty())
        physical[k] = glm::vec3(raycast::physical_sun_radiance(list, *direction, tile.spread()));
    }
    for (const BodyPass& pass : passes_) {
      const bool nearest = &pass == &passes_.back();
      const Lighting& lighting = pass.lighting.value();
      const ImageTile body_tile{camera_, pass.list.eye, tile.samples_per_side, tile.corner, tile.size, tile.tolerance};
      const TileTrace trace(pass.list, pass.objects, body_tile, nearest);
      if (nearest && also_measure) measure(body_tile, trace);
      for (std::vector<glm::vec3>* const radiances : {&drawn, &physical}) {
        if (radiances->empty()) continue;
        std::vector<GBufferSample> gbuffer = trace.gbuffer(lighting, radiances == &physical);
        if (shadows) trace.add_shadows(gbuffer);
        for (int k = 0; k < tile.count(); ++k) {
          if (trace.ray(k).range < 0.0) continue;
          glm::vec3& radiance = (*radiances)[k];
          radiance = radiances == &physical ? lighting.physical_radiance(gbuffer[k], radiance)
                                            : lighting.radiance(gbuffer[k], radiance);
        }
      }
    }
    const int samples = tile.samples_per_side;
    for (int y = 0; y < tile.size.y; y += samples) {
      for (int x = 0; x < tile.size.x; x += samples) store_light(tile, y * tile.size.x + x, drawn, physical);
    }
  }

  /// Averages the samples of the pixel that begins at sample `first`. A picture's are averaged in a roughly perceptual
  /// space, and dithered to prevent banding in a clear sky.
  void store_light(const ImageTile& tile, int first, std::span<const glm::vec3> drawn,
                   std::span<const glm::vec3> physical) {
    const int samples = tile.samples_per_side;
    glm::vec3 perceptual(0.0F);
    glm::vec3 radiance(0.0F);
    for (int k = 0; k < samples * samples; ++k) {
      const int sample = first + k / samples * tile.size.x + k % samples;
      if (!drawn.empty())
        perceptual += glm::sqrt(raycast::tone_mapped(drawn[sample])) / static_cast<float>(samples * samples);
      if (!physical.empty()) radiance += physical[sample] / static_cast<float>(samples * samples);
    }
    const std::size_t pixel = pixel_of(tile, first);
    if (channels_.radiance) image_.radiance[pixel] = radiance;
    if (!channels_.color) return;
    const glm::vec3 color =
        channels_.exposure ? radiance * static_cast<float>(*channels_.exposure) : perceptual * perceptual;
    for (int channel = 0; channel < 3; ++channel) {
      const float linear = color[channel];
      const float encoded = linear < 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1.0F / 2.4F) - 0.055F;
      image_.color.rgb[3 * pixel + channel] = static_cast<std::uint8_t>(
          std::min(255.0F, 255.0F * encoded + (channels_.exposure ? 0.5F : tile.noise(first))));
    }
  }

  std::span<const BodyPass> passes_;
  const PinholeModel& camera_;
  const Channels& channels_;
  int top_;
  glm::ivec2 size_;
  CameraImage image_;
};

}  // namespace

const AtmosphereLuts& RayCaster::luts_of(const BodyParameters& body) {
  const std::scoped_lock lock(mutex_);
  const AtmosphereModel atmosphere(body);
  const auto found = std::ranges::find(luts_, atmosphere, &AtmosphereLuts::atmosphere);
  return found != luts_.end() ? *found : luts_.emplace_back(atmosphere);
}

CameraImage RayCaster::render(Executor& executor, const DrawList& list, const RenderOptions& options,
                              const Channels& channels, const Rows& rows, const std::optional<Pinhole>& camera) {
  const bool lit = channels.color || channels.radiance;
  std::vector<BodyPass> passes;
  passes.reserve(list.distant_bodies.size() + 1);
  const auto add = [&](const DrawList& body) {
    passes.push_back({body, ObjectBvh(body)});
    if (lit) passes.back().lighting.emplace(body, luts_of(body.body));
  };
  if (lit) std::ranges::for_each(list.distant_bodies, add);
  add(list);
  const PinholeModel model(camera.value_or(pinhole_of(list.eye.lens)));
  return BandRenderer(passes, model, channels, rows).run(executor, options);
}

}  // namespace stillpoint::engine
