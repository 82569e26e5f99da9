#pragma once

#include <gdal_priv.h>

#include "formats/gis/decoded_grid.h"
#include "formats/gis/import_options.h"

// The files that games keep heightmaps in.
namespace stillpoint::engine::gis {

/// Whether it is named as a RAW heightmap, and has no header file from which GDAL could read it.
bool is_raw_heightmap(const std::string& path);

/// Reads unsigned 16-bit samples with no header. Throws an `Error` if the file's size or byte order is in doubt.
DecodedGrid read_raw_heightmap(const std::string& path, const ImportOptions& options, SampleStore& store);

/// Copies a band of a format such as PNG, which GDAL decodes from its start again for each earlier row.
DecodedGrid copy_band(GDALRasterBand& band, const std::string& path, SampleStore& store);

}  // namespace stillpoint::engine::gis
