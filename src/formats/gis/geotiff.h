#pragma once

#include "formats/exports/job.h"

namespace stillpoint::engine::gis {

/// The export sets this metadata item to "ellipsoid", so that a later import knows that the heights are not above a
/// geoid.
inline constexpr const char* datum_key = "HEIGHTS_ABOVE";

struct GeoTiffReport {
  glm::ivec2 size{0};
  Range heights;
};

/// Exports a GeoTIFF of float heights above the datum. Each is the exact height at its pixel's center. A box region is
/// written in degrees, and a square region in an azimuthal equidistant projection around its center. A plane is written
/// in meters from the plane's center.
GeoTiffReport export_geotiff(const tiles::Job& job, double resolution);

}  // namespace stillpoint::engine::gis
