#pragma once

#include <deque>

#include "formats/gis/mosaic.h"
#include "ground/elevation/summary.h"

// The steps of an import that are particular to a plane.
namespace stillpoint::engine::gis {

/// Moves the rasters' middle to `center`. With none, rasters in a plane's coordinates stay where they are, and those of
/// a globe go to the plane's center.
void move_to_plane(std::deque<Raster>& rasters, const std::optional<Coordinates>& center);

/// The side of the smallest plane that holds all of the rasters, once they are moved.
double plane_size_for(const std::deque<Raster>& rasters);

/// Sets the summary's square and level, so that the square holds all of the mosaics, and its nodes fall on the pixels
/// of the last one if they can.
void fit_square(const std::vector<Mosaic*>& mosaics, elevation::Summary& summary);

}  // namespace stillpoint::engine::gis
