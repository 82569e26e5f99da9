#pragma once

#include "formats/gis/decoded_grid.h"
#include "formats/gis/grid_text.h"

// Grids that are saved as text. GDAL's readers of them take whatever they do not understand for zero, so these replace
// them.
namespace stillpoint::engine::gis {

/// Whether the file is one for `read_text_grid`.
bool is_text_grid(const std::string& path);

/// Reads an Esri or GRASS ASCII grid, or a table with a row for each point. Throws an `Error` for anything else.
DecodedGrid read_text_grid(const std::string& path, const ImportOptions& options, SampleStore& store, const Tell& tell);

/// Reads a table whose rows have the two coordinates and the height of a point of a regular grid, in any order.
DecodedGrid read_point_table(GridText& text, SampleStore& store, const Tell& tell);

}  // namespace stillpoint::engine::gis
