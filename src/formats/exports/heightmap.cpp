#include "formats/exports/heightmap.h"

#include <algorithm>

#include "base/errors.h"
#include "base/little_endian.h"
#include "formats/exports/height_rows.h"
#include "formats/files/output_file.h"
#include "formats/images/exr.h"
#include "formats/images/png.h"

namespace stillpoint::engine::tiles {
namespace {

constexpr int max_heightmap_steps = 16383;
/// The smallest range of heights, in meters. Even a perfectly flat heightmap needs a nonzero scale.
constexpr double min_height_span = 1.0;

std::vector<int> sides_for(Engine engine) {
  if (engine == Engine::unity) return {33, 65, 129, 257, 513, 1025, 2049, 4097};
  if (engine == Engine::unreal) return {127, 253, 505, 1009, 2017, 4033, 8129};
  return {};
}

glm::ivec2 choose_size(const glm::ivec2& asked, HeightFormat format, std::optional<Engine> named) {
  const bool open = asked.x != asked.y || format == HeightFormat::exr || reads_size(Engine::unity, asked) ||
                    reads_size(Engine::unreal, asked);
  const Engine engine = named.value_or(open                          ? Engine::any
                                       : format == HeightFormat::png ? Engine::unreal
                                                                     : Engine::unity);
  const std::vector<int> sides = sides_for(engine);
  const auto fitting = std::ranges::lower_bound(sides, std::max(asked.x, asked.y));
  if (fitting != sides.end()) return glm::ivec2(*fitting);
  if (!named || sides.empty()) return asked;
  throw_error("that is {} by {} samples, and {} reads {} a side at most: export the region in parts, or coarser",
              asked.x, asked.y, engine_names.at(static_cast<int>(engine)), sides.back());
}

}  // namespace

bool reads_size(Engine engine, const glm::ivec2& size) {
  const std::vector<int> sides = sides_for(engine);
  return sides.empty() || (size.x == size.y && std::ranges::binary_search(sides, size.x));
}

Heightmap export_heightmap(const Job& job, double resolution, HeightFormat format, std::optional<Engine> engine) {
  const glm::ivec2 asked =
      steps_across(job.region, resolution, max_heightmap_steps, "export the region in parts, or as a GeoTIFF") + 1;
  Heightmap map{choose_size(asked, format, engine), job.region.meters()};
  HeightRows rows(job, map.size, (format == HeightFormat::exr ? 4.0 : 2.0) * map.size.x * map.size.y);
  map.heights = rows.range();
  map.heights.high = std::max(map.heights.high, map.heights.low + min_height_span);

  OutputFile file(job.output);
  std::vector<float> heights(map.size.x);
  std::vector<std::uint16_t> samples(map.size.x);
  const auto quantize_row = [&](int row) -> const std::vector<std::uint16_t>& {
    rows.read(row, heights);
    for (int k = 0; k < map.size.x; ++k)
      samples[k] = static_cast<std::uint16_t>((heights[k] - map.heights.low) / map.heights.span() * 65535.0 + 0.5);
    return samples;
  };
  if (format == HeightFormat::exr) {
    write_exr(map.size, [&](int row, std::span<float> values) { rows.read(row, values); }, file.stream());
  } else if (format == HeightFormat::png) {
    write_png_rows(map.size.x, map.size.y, PngPixel::gray16, file.stream(),
                   [&](int row) { return quantize_row(row).data(); });
  } else {
    for (int row = 0; row < map.size.y; ++row) file.stream() << bytes_of(quantize_row(row));
  }
  file.commit();
  rows.remove();
  return map;
}

}  // namespace stillpoint::engine::tiles
