#pragma once

#include <ostream>

#include "ground/water/rivers.h"

namespace stillpoint::engine {

/// Writes rivers as a GeoJSON feature collection (RFC 7946), and returns the number of features. Each is a LineString
/// of longitude, latitude and level, or of meters east and north on a plane. A river that crosses the antimeridian is
/// cut in two there.
std::size_t write_geojson(const Shape& shape, std::span<const RiverLine> rivers, std::ostream& output);

}  // namespace stillpoint::engine
