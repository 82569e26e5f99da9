#pragma once

#include <span>

#include "ground/query/shell.h"

namespace stillpoint::engine {

/// A ray may miss ground that it penetrates by less than this many meters.
inline constexpr double graze_depth = 0.005;
/// A hit's normal is computed from heights this many meters apart.
inline constexpr double hit_normal_scale = 0.05;

/// Finds where each ray first meets the exact ground, to 0.1 mm of height. A ray that starts underground hits at once.
/// No result depends on the rest of the batch. Returns the number of heights that were evaluated.
std::size_t cast_rays(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<GroundHit>> hits);

}  // namespace stillpoint::engine
