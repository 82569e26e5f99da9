#pragma once

#include "formats/exports/job.h"

namespace stillpoint::engine::tiles {

/// `png` is 16-bit gray with no gamma, `raw` is 16-bit little-endian with no header, and `exr` has floats.
enum class HeightFormat : std::uint8_t { png, raw, exr };
/// The game engine whose heightmap sizes an export must fit.
enum class Engine : std::uint8_t { any, unity, unreal, godot };
inline constexpr std::array<std::string_view, 4> engine_names{"any", "unity", "unreal", "godot"};

/// Whether an engine can import a heightmap with this many samples.
bool reads_size(Engine engine, const glm::ivec2& size);

/// Describes an exported heightmap. `size` is in samples, and `meters` is the size of the region.
struct Heightmap {
  glm::ivec2 size{0};
  glm::dvec2 meters{0.0};
  /// The heights that the samples 0 and 65535 stand for. An EXR file holds meters above the datum instead.
  Range heights;
};

/// Exports a heightmap whose outermost samples lie on the region's edges, with the northern row first. It has more
/// samples than `resolution` asks for if the engine needs them. If no engine is given, a square size that neither Unity
/// nor Unreal accepts is enlarged to fit Unreal for PNG, and Unity for RAW.
Heightmap export_heightmap(const Job& job, double resolution, HeightFormat format, std::optional<Engine> engine);

}  // namespace stillpoint::engine::tiles
