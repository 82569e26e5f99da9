#pragma once

#include <iostream>

#include "assets/point_list.h"

namespace stillpoint::engine::app {

/// A point list named on the command line, where - is standard input.
struct PointFile {
  PointFile(const std::string& path, const Shape& shape, std::string_view more = "")
      : file(path == "-" ? std::ifstream() : open_input(path)),
        list(path == "-" ? std::cin : file, path == "-" ? "standard input" : path, shape, more) {}

  std::ifstream file;
  PointList list;
};

}  // namespace stillpoint::engine::app
