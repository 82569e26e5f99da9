#pragma once

#include <filesystem>

#include "base/space/region.h"
#include "formats/exports/worker_pool.h"
#include "ground/ground.h"

namespace stillpoint::engine::tiles {

/// The inputs that all exports have in common.
struct Job {
  const Ground& ground;
  Region region;
  std::filesystem::path output;
  const WorkerPool& workers;
  /// A hash of everything that the result depends on. An interrupted export resumes only if its key is the same.
  std::uint64_t key = 0;
  bool force = false;  ///< Whether an earlier export in the output folder may be replaced.
  bool sea = false;    ///< Whether the sea's surface is exported in place of the sea floor.
  /// The largest distance in meters between a simplified mesh and its samples. For tiles, it applies to the finest
  /// level.
  std::optional<double> error;
};

/// Computes the exact heights of the ground. With `sea`, the sea's surface is used wherever it is higher.
inline std::vector<double> surface_heights(const Ground& ground, bool sea, std::span<const Site> sites) {
  std::vector<double> heights = ground.heights(sites);
  for (std::size_t k = 0; sea && k < sites.size(); ++k) heights[k] = std::max(heights[k], ground.sea_at(sites[k]));
  return heights;
}

}  // namespace stillpoint::engine::tiles
