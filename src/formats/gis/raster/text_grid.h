#pragma once

#include "formats/gis/raster/decoded_grid.h"
#include "formats/gis/raster/text_grid_reader.h"

// Reads grids that are saved as text. GDAL's drivers for these formats are not used, because they read whatever they do
// not understand as zero.
namespace stillpoint::engine::gis {

/// Whether the file should be read with `read_text_grid`.
bool is_text_grid(const std::string& path);

/// Reads an Esri or GRASS ASCII grid, or a table with a row for each point. Throws an `Error` for anything else.
DecodedGrid read_text_grid(const std::string& path, const ImportOptions& options, SampleStore& store,
                           const Notifier& notify);

/// Reads a table whose rows have the two coordinates and the height of a point of a regular grid, in any order.
DecodedGrid read_point_table(TextGridReader& text, SampleStore& store, const Notifier& notify);

}  // namespace stillpoint::engine::gis
