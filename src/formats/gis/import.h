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
  /// For a plane, the side in meters of the smallest plane that holds all of the rasters. It is zero for a globe.
  double plane_size = 0.0;
  double spacing = 0.0;  ///< The distance between the finest nodes, in meters.
  std::size_t tiles = 0;
  std::size_t finest_tiles = 0;
};

/// Converts rasters into a `.elev` file, which is written atomically. Bad input throws an `Error`.
///
/// Each input is opened and scanned as a `Raster`. Rasters that share a pixel grid are joined into a `Mosaic`. The
/// `Resampler` computes the finest tiles from the mosaics, and each coarser level is then built from the level below
/// it.
ImportReport import_rasters(const std::vector<std::string>& names, const std::filesystem::path& output,
                            const ImportOptions& options, const tiles::WorkerPool& workers,
                            const NoticeCallback& notify);

}  // namespace stillpoint::engine::gis
