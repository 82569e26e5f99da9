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
  bool sea = false;    ///< Whether the surface of any water is exported in place of its bed.
  /// The largest distance in meters between a simplified mesh and its samples. For tiles, it applies to the finest
  /// level.
  std::optional<double> error;
};

/// Computes the exact heights of the ground. With `sea`, the level of the water is used wherever there is any.
inline std::vector<double> surface_heights(const Ground& ground, bool sea, std::span<const Site> sites) {
  if (!sea) return ground.heights(sites);
  std::vector<Water> waters(sites.size());
  ground.waters(sites, waters);
  std::vector<double> heights(sites.size());
  std::ranges::transform(waters, heights.begin(), &Water::surface);
  return heights;
}

}  // namespace stillpoint::engine::tiles
