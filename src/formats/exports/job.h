#pragma once

#include <filesystem>

#include "base/space/region.h"
#include "formats/exports/worker_pool.h"
#include "ground/ground.h"

namespace stillpoint::engine::tiles {

/// What every export is given.
struct Job {
  const Ground& ground;
  Region region;
  std::filesystem::path output;
  const WorkerPool& workers;
  /// Stands for all that the result depends on. An interrupted export goes on only for the same.
  std::uint64_t key = 0;
  bool force = false;
  bool sea = false;  ///< Whether the sea's surface takes the place of its floor.
  /// How far a mesh may be from the heights that it was simplified from, in meters; for tiles, at the finest level.
  std::optional<double> error;
};

/// The exact ground, or the sea where that is asked for and higher.
inline void surface_heights(const Ground& ground, bool sea, std::span<const Site> sites, std::span<double> heights) {
  ground.heights(sites, heights);
  for (std::size_t k = 0; sea && k < sites.size(); ++k) heights[k] = std::max(heights[k], ground.sea_at(sites[k]));
}

}  // namespace stillpoint::engine::tiles
