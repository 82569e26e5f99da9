#pragma once

#include "formats/exports/job.h"

namespace stillpoint::engine::tiles {

enum class HeightFormat : std::uint8_t { png, raw, exr };
/// Whose sizes to keep to.
enum class Engine : std::uint8_t { any, unity, unreal, godot };
inline constexpr std::array<std::string_view, 4> engine_names{"any", "unity", "unreal", "godot"};

bool reads_size(Engine engine, const glm::ivec2& size);

struct Heightmap {
  glm::ivec2 size{0};
  glm::dvec2 meters{0.0};
  /// What 0 and 65535 stand for. An EXR file has meters above the datum.
  Range heights;
};

/// Its outermost samples are on the region's edges, and its northern row comes first. It has more samples than the
/// resolution gives if the engine needs that. With none named, a square that neither Unity nor Unreal reads is made to
/// fit Unreal as PNG, and Unity as RAW.
Heightmap export_heightmap(const Job& job, double resolution, HeightFormat format, std::optional<Engine> engine);

}  // namespace stillpoint::engine::tiles
