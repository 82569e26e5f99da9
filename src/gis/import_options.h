#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace stillpoint::engine::gis {

/// What a raster's heights are above.
enum class Vertical : std::uint8_t { egm96, ellipsoid };
inline constexpr std::array<std::string_view, 2> vertical_names{"egm96", "ellipsoid"};

/// Each that is given goes over what the rasters say. docs/elevation.md has their meanings.
struct ImportOptions {
  std::optional<std::string> crs;
  std::optional<double> nodata;
  std::optional<Vertical> vertical;
  std::optional<double> radius;
  std::optional<std::string> unit;
  std::optional<int> band;
  std::optional<double> blend;
  double sea_depth = 0.0;
};

/// Hears what was assumed, once for all the rasters that it is true of, or a warning.
using Tell = std::function<void(const std::string& text, bool warning)>;

}  // namespace stillpoint::engine::gis
