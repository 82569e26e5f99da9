#pragma once

#include "formats/gis/raster/raster.h"
#include "ground/materials/image.h"

namespace stillpoint::engine::gis {

/// Reads the colors of a gray, RGB or paletted raster, scaled down to `size`. Its voids become transparent. Throws an
/// `Error` if its samples are not bytes.
Image read_colors(const Raster& raster, const glm::ivec2& size, const Notifier& notify);

}  // namespace stillpoint::engine::gis
