#pragma once

#include <iostream>

#include "cli/option_values.h"
#include "formats/text/column_name.h"
#include "formats/text/point_list.h"

namespace stillpoint::engine::app {

/// A point list named on the command line, where - is standard input.
struct PointFile {
  /// `more` is ",alt" for a list that must have altitudes.
  PointFile(const Arguments& arguments, const std::string& path, const Shape& shape, std::string_view more = "")
      : file(path == "-" ? std::ifstream() : open_input(path)),
        list(path == "-" ? std::cin : file, path == "-" ? "standard input" : path, shape, more,
             list_encoding(arguments)) {
    if (more.empty() || arguments.above) return;
    const std::string& altitude = list.header()[list.altitude_column().index];
    if (ColumnName(altitude).counts_from_sea())
      list.fail("'" + altitude +
                "' counts from sea level, and altitudes are above the surface by default: add --above sea");
  }

  std::ifstream file;
  PointList list;
};

}  // namespace stillpoint::engine::app
