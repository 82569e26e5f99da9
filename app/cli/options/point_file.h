#pragma once

#include <iostream>

#include "cli/options/command.h"
#include "formats/text/column_name.h"
#include "formats/text/point_list.h"

namespace stillpoint::engine::app {

/// An open CSV list of points that an option names. The name "-" means standard input.
struct PointFile {
  /// `above` is the --above option if the list must have altitudes, and null otherwise. Messages suggest a header
  /// that ends with `more_columns`.
  PointFile(const Command& command, const std::string& path, const Shape& shape, const OptionBase* above = nullptr,
            std::string_view more_columns = "")
      : file(path == "-" ? std::ifstream() : open_input(path_from_utf8(path))),
        list(path == "-" ? std::cin : file, path == "-" ? "standard input" : path, shape,
             above != nullptr ? ",alt" : more_columns, command.text_encoding()) {
    if (above == nullptr || above->given) return;
    const std::string& altitude = list.header()[list.altitude_column().index];
    if (ColumnName(altitude).is_above_sea_level())
      list.fail("'" + altitude +
                "' counts from sea level, and altitudes are above the surface by default: add --above sea");
  }

  std::ifstream file;
  PointList list;
};

}  // namespace stillpoint::engine::app
