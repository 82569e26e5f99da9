#pragma once

#include "formats/gis/import.h"

namespace stillpoint::engine::gis {

struct ImageryReport {
  glm::ivec2 size{0};
  double spacing = 0.0;   ///< The height of a pixel, in meters.
  std::string placement;  ///< The keys that say where the picture lies, as TOML.
};

/// Converts color rasters into one PNG that records where it lies, for a surface's `image`. It places them exactly as
/// `import_rasters` places heights. The file is written atomically, and bad input throws an `Error`.
ImageryReport import_imagery(const std::vector<std::string>& names, const std::filesystem::path& output,
                             const ImportOptions& options, const tiles::WorkerPool& workers,
                             const NoticeCallback& notify);

}  // namespace stillpoint::engine::gis
