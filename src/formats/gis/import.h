#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/range.h"
#include "formats/exports/worker_pool.h"
#include "formats/gis/import_options.h"

namespace stillpoint::engine::gis {

struct ImportReport {
  double radius = 0.0;
  bool earth = true;
  Range heights;
  /// For a plane, the least side in meters of one that holds all of the rasters. Zero for a globe.
  double plane_size = 0.0;
  double spacing = 0.0;  ///< Of the nodes, in meters.
  std::size_t tiles = 0;
  std::size_t finest_tiles = 0;
};

/// Makes a `.elev` file, which appears whole or not at all. Bad input throws an `Error`.
ImportReport import_rasters(const std::vector<std::string>& names, const std::filesystem::path& output,
                            const ImportOptions& options, const tiles::WorkerPool& workers, const Tell& tell);

}  // namespace stillpoint::engine::gis
