#pragma once

#include <string>

#include <gdal_priv.h>

#include "formats/gis/raster/decoded_grid.h"

// Opens the input files of an import as GDAL datasets.
namespace stillpoint::engine::gis {

/// Opens a raster. If GDAL cannot read it, this throws an `Error` that gives the likely cause.
GDALDatasetUniquePtr open_with_gdal(const std::string& path);

/// Returns a dataset for a grid that has already been decoded. The dataset has the grid's size, and the metadata from
/// the sidecar files, such as the CRS.
GDALDatasetUniquePtr open_sidecars(const std::string& path, const DecodedGrid& grid);

/// A VRT that declares no nodata value, or hides it, reads as zero wherever no source has a pixel. This returns a copy
/// that has voids there, or null if the dataset is not a VRT made of sources.
GDALDatasetUniquePtr with_gaps_marked(GDALDataset& dataset, const std::string& path);

}  // namespace stillpoint::engine::gis
