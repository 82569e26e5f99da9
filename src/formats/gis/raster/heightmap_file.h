#pragma once

#include <gdal_priv.h>

#include "formats/gis/import_options.h"
#include "formats/gis/raster/decoded_grid.h"

// Reads the heightmap formats that game engines use.
namespace stillpoint::engine::gis {

/// Whether a file has the extension of a RAW heightmap, and has no header file with which GDAL could read it.
bool is_raw_heightmap(const std::string& path);

/// Reads unsigned 16-bit samples with no header. Throws an `Error` if the file's size or byte order is in doubt.
DecodedGrid read_raw_heightmap(const std::string& path, const ImportOptions& options, SampleStore& store);

/// Copies a band into the store. This is for formats such as PNG, which GDAL must decode from the start again whenever
/// an earlier row is read.
DecodedGrid copy_band(GDALRasterBand& band, const std::string& path, SampleStore& store);

}  // namespace stillpoint::engine::gis
