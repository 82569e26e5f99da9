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

/// The vertical datum, which is the surface that a raster's heights are measured from.
enum class Vertical : std::uint8_t { egm96, ellipsoid };
inline constexpr std::array<std::string_view, 2> vertical_names{"egm96", "ellipsoid"};

enum class ByteOrder : std::uint8_t { little, big };
inline constexpr std::array<std::string_view, 2> byte_order_names{"little", "big"};

/// The options of `stillpoint import`, which docs/elevation.md describes. An option that is set overrides the rasters'
/// metadata.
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
  std::optional<glm::dvec4> box;  ///< The order is west, south, east and north.
  std::optional<Range> height_range;
  std::optional<glm::ivec2> raw_size;
  std::optional<ByteOrder> byte_order;
  bool flip = false;

  bool colors = false;  ///< Whether the rasters are imagery, of which only the places are to be read.

  [[nodiscard]] bool is_heightmap() const { return extent || box; }
};

/// Receives a message for the user, which is either a warning or a note of what the import assumed. `import_rasters`
/// sends each distinct message once.
using NoticeCallback = std::function<void(const std::string& text, bool warning)>;

/// Sends notes and warnings to a `NoticeCallback`.
struct Notifier {
  NoticeCallback send;

  void note(const std::string& text) const { send(text, false); }
  void warn(const std::string& text) const { send(text, true); }
};

}  // namespace stillpoint::engine::gis
