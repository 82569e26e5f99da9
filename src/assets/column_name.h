#pragma once

#include <string>
#include <vector>

#include "files/units.h"

namespace stillpoint::engine {

/// What a table's header says of a column, as in "Latitude (°N)", "range_km" or "Alt [feet AGL]".
struct ColumnName {
  explicit ColumnName(std::string_view text);

  /// Of its numbers, in meters, degrees or seconds. None if it names a unit of something else.
  [[nodiscard]] std::optional<double> unit(Quantity quantity) const;
  /// As "°W" does.
  [[nodiscard]] bool counts_south_or_west() const;

  std::string key;                 ///< Its `letters_of`, without the unit.
  std::vector<std::string> words;  ///< The unit whole, and then each of its words.
};

}  // namespace stillpoint::engine
