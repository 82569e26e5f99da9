#pragma once

#include "formats/exports/job.h"

namespace stillpoint::engine::gis {

/// In a GeoTIFF's metadata, "ellipsoid" says that its heights are above that, so that an import takes them so.
inline constexpr const char* datum_key = "HEIGHTS_ABOVE";

struct GeoTiffReport {
  glm::ivec2 size{0};
  Range heights;
};

/// Floats above the datum, each the exact ground at its pixel's center. A box is in degrees, and a square in an
/// azimuthal equidistant projection around its center. A plane has meters from its own.
GeoTiffReport export_geotiff(const tiles::Job& job, double resolution);

}  // namespace stillpoint::engine::gis
