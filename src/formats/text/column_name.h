#pragma once

#include <string>
#include <vector>

#include "formats/text/units.h"

namespace stillpoint::engine {

/// A column's title, such as "Latitude (°N)", "range_km" or "Alt [feet AGL]", split into a name and a unit.
struct ColumnName {
  explicit ColumnName(std::string_view header);

  /// Returns the size of the column's unit in meters, degrees or seconds, or 1 if the title names no unit. Returns
  /// nothing if a word is neither a unit of this quantity nor a qualifier that does not affect the scale, such as
  /// "WGS84".
  [[nodiscard]] std::optional<double> unit(Quantity quantity) const;
  /// Whether the title says that values increase to the south or the west, as "°W" does.
  [[nodiscard]] bool is_positive_south_or_west() const;
  /// Whether the title says that values are measured from sea level, as "m AMSL" does.
  [[nodiscard]] bool is_above_sea_level() const;

  std::string key;                 ///< The `alphanumeric_key` of the title without its unit.
  std::vector<std::string> words;  ///< The rest of the title, which is the unit and any qualifiers.
};

}  // namespace stillpoint::engine
