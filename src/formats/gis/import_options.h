#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/range.h"
#include "base/space/shape.h"
#include "base/text_input.h"

namespace stillpoint::engine::gis {

/// What a raster's heights are above.
enum class Vertical : std::uint8_t { egm96, ellipsoid };
inline constexpr std::array<std::string_view, 2> vertical_names{"egm96", "ellipsoid"};

enum class ByteOrder : std::uint8_t { little, big };
inline constexpr std::array<std::string_view, 2> byte_order_names{"little", "big"};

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
  // These two are for text grids.
  Encoding encoding;
  std::optional<char> decimal_mark;

  bool plane = false;
  std::optional<Coordinates> center;

  // These describe a heightmap, which does not say where it lies or what its numbers mean.
  std::optional<double> extent;
  std::optional<glm::dvec4> box;  ///< West, south, east and north.
  std::optional<Range> height_range;
  std::optional<glm::ivec2> raw_size;
  std::optional<ByteOrder> byte_order;
  bool flip = false;

  [[nodiscard]] bool is_heightmap() const { return extent || box; }
};

/// Hears what was assumed, once for all the rasters that it is true of, or a warning.
using Tell = std::function<void(const std::string& text, bool warning)>;

}  // namespace stillpoint::engine::gis
