#pragma once

#include <string>

#include <gdal_priv.h>

#include "formats/gis/decoded_grid.h"

// The ways in which an import opens a file as one of GDAL's datasets.
namespace stillpoint::engine::gis {

/// Throws an `Error` that says why, if GDAL cannot read it.
GDALDatasetUniquePtr open_with_gdal(const std::string& path);

/// For a grid that is decoded already: a dataset of its size with what the files beside it say, such as its CRS.
GDALDatasetUniquePtr open_sidecars(const std::string& path, const DecodedGrid& grid);

/// A VRT that declares no nodata, or hides it, reads as zero wherever no source has a pixel. This returns a copy that
/// has voids there, or null if the dataset is no VRT.
GDALDatasetUniquePtr with_gaps_marked(GDALDataset& dataset, const std::string& path);

}  // namespace stillpoint::engine::gis
