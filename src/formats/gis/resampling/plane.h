#pragma once

#include <deque>
#include <list>

#include "formats/gis/resampling/mosaic.h"
#include "ground/elevation/summary.h"

// The steps of an import that are particular to a plane.
namespace stillpoint::engine::gis {

/// Moves the center of the rasters to `center`. Without a center, rasters that have plane coordinates stay where they
/// are, and rasters of a globe go to the plane's center.
void move_to_plane(std::deque<Raster>& rasters, const std::optional<Coordinates>& center);

/// Returns the side in meters of the smallest plane that holds all of the rasters, after they have been moved.
double plane_size_for(const std::deque<Raster>& rasters);

/// Sets the summary's square and level so that the square holds all of the mosaics. Where possible, the nodes fall on
/// the pixels of the last mosaic.
void fit_square(std::list<Mosaic>& mosaics, elevation::Summary& summary);

}  // namespace stillpoint::engine::gis
