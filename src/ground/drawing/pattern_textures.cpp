#include "ground/drawing/pattern_textures.h"

#include "ground/drawing/cloud_maps.h"
#include "ground/drawing/detail_textures.h"
#include "ground/models/plant_textures.h"

namespace stillpoint::engine {
namespace {

using Pattern = PatternJob::Pattern;

/// These are in the order of `Pattern`.
constexpr std::array<TextureInfo, 4> pattern_textures{{
    {"details", TextureShape::array, TextureFormat::rgba8, detail_side, detail_side, detail_count, true, true},
    {"foliage", TextureShape::array, TextureFormat::srgba8, plant_texture_side, plant_texture_side, plant_textures,
     true, true},
    {"cloud_noise", TextureShape::volume, TextureFormat::rgba8, cloud_noise_side, cloud_noise_side, cloud_noise_side,
     true},
    {"weather_map", TextureShape::cube, TextureFormat::r8, weather_side, weather_side, 6},
}};
/// The details and the foliage are loaded once a pixel covers less than this many meters of the ground below. The
/// coarsest detail shows from 60 m.
constexpr double detail_footprint = 500.0;

void append_texels(std::span<const Texel> texels, std::vector<std::uint8_t>& bytes) {
  const std::uint8_t* const first = &texels.front().x;
  bytes.insert(bytes.end(), first, first + texels.size_bytes());
}

bool is_needed(Pattern pattern, const BodyView& view) {
  const bool has_clouds = view.body.appearance.clouds && view.body.appearance.clouds->cover > 0.0;
  if (pattern == Pattern::cloud_noise) return has_clouds;
  if (pattern == Pattern::weather) return has_clouds && !view.body.shape.flat();
  return view.body.shape.locate(view.eye.position).height <
         max_height + detail_footprint * view.eye.lens.focal_length();
}

}  // namespace

PatternJob::Result PatternJob::run() const {
  if (pattern == Pattern::weather) return make_weather_map(seed);
  Result bytes;
  if (pattern == Pattern::cloud_noise) append_texels(make_cloud_noise(), bytes);
  for (int layer = 0; pattern == Pattern::foliage && layer < plant_textures; ++layer)
    append_texels(plant_texture(static_cast<PlantTexture>(layer)).image->texels, bytes);
  for (int layer = 0; pattern == Pattern::details && layer < detail_count; ++layer)
    append_texels(make_detail_texture(static_cast<Detail>(layer)).front(), bytes);
  return bytes;
}

bool PatternTextures::update(const BodyView& view, bool realtime, TextureChanges& changes) {
  bool complete = true;
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    Entry& entry = entries_.at(k);
    const TextureInfo& texture = pattern_textures.at(k);
    const PatternJob job{static_cast<Pattern>(k), view.body.seed};
    if (!entry.texels.valid() && is_needed(job.pattern, view)) entry.texels = start_job(executor_, runner_, job);
    const bool awaited = entry.texels.valid() && !entry.uploaded;
    if (awaited && (!realtime || entry.texels.wait_for(std::chrono::seconds(0)) == std::future_status::ready)) {
      changes.created.push_back(texture);
      changes.fill(texture, std::as_bytes(std::span(entry.texels.get())));
      entry.uploaded = true;
    } else if (!entry.created) {
      // A sampler needs a texture even while the shader ignores it.
      const int depth = texture.shape == TextureShape::cube ? 6 : 1;
      changes.created.push_back({texture.name, texture.shape, texture.format, 1, 1, depth});
      changes.fill(changes.created.back(), changes.keep(std::vector<std::uint8_t>(depth == 6 ? 6 : 4)));
    }
    entry.created = true;
    complete &= entry.uploaded || !entry.texels.valid();
  }
  return complete;
}

void PatternTextures::reset() {
  for (Entry& entry : entries_) entry.created = entry.uploaded = false;
}

}  // namespace stillpoint::engine
