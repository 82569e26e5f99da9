#pragma once

#include <string>
#include <vector>

#include "formats/text/units.h"

namespace stillpoint::engine {

/// What a table's header says of a column, as in "Latitude (°N)", "range_km" or "Alt [feet AGL]".
struct ColumnName {
  explicit ColumnName(std::string_view header);

  /// The size of its unit in meters, degrees or seconds, which is 1 if it names no unit. None if any of its words is
  /// neither a unit of this quantity nor a remark that leaves the numbers' scale alone, such as "WGS84".
  [[nodiscard]] std::optional<double> unit(Quantity quantity) const;
  /// As "°W" does.
  [[nodiscard]] bool counts_south_or_west() const;
  /// As "m AMSL" does.
  [[nodiscard]] bool counts_from_sea() const;

  std::string key;                 ///< Its `letters_of`, without the unit.
  std::vector<std::string> words;  ///< The rest of the text: the unit and any remarks.
};

}  // namespace stillpoint::engine
