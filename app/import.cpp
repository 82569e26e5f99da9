#include "gis/import.h"

#include <cfloat>
#include <iostream>

#include <fmt/core.h>

#include "elevation/file.h"
#include "files/output_file.h"
#include "option_values.h"
#include "progress.h"

namespace stillpoint::engine::app {
namespace {

gis::ImportOptions import_options(const Arguments& arguments) {
  gis::ImportOptions options{.crs = arguments.crs, .unit = arguments.unit};
  // NaN is a void in any case.
  if (arguments.nodata && *arguments.nodata != "nan" && *arguments.nodata != "NaN")
    options.nodata = number("--nodata", arguments.nodata, 0.0, -DBL_MAX, DBL_MAX);
  if (arguments.vertical)
    options.vertical = static_cast<gis::Vertical>(choice("--vertical", arguments.vertical, gis::vertical_names));
  if (arguments.radius) options.radius = number("--radius", arguments.radius, 0.0, Shape::min_size, Shape::max_size);
  if (arguments.band) options.band = static_cast<int>(integer("--band", arguments.band, 1, 1, 65535));
  if (arguments.blend) options.blend = number("--blend", arguments.blend, 0.0, 0.0, Shape::max_size);
  options.sea_depth = number("--sea-depth", arguments.sea_depth, 0.0, 0.0, max_height);
  return options;
}

std::string high_ground(const std::filesystem::path& path) {
  const std::vector<Location> nodes = elevation::File(path).spread();
  if (nodes.empty()) return "";
  const Coordinates where = Shape::sphere(1.0).coordinates(nodes.front().site);
  return fmt::format("; there is high ground at {:.5f},{:.5f}", where.lat, where.lon);
}

}  // namespace

void run_import(const Arguments& arguments) {
  const gis::ImportOptions options = import_options(arguments);
  simd_of(arguments);
  check_output("-o", arguments.output, {".elev"});
  check_new(arguments);
  Stages stages(arguments);
  const auto tell = [&](const std::string& text, bool warning) { warning ? warn(text) : note(arguments, text); };
  const gis::ImportReport report = gis::import_rasters(arguments.inputs, arguments.output, options, stages.crew, tell);
  stages.end();
  std::cout << fmt::format(
      "{}: {} tiles, {} of them finest, with nodes {:.4g} m apart; {}\n"
      "Heights go from {:.1f} to {:.1f} m{}.\n",
      arguments.output, report.tiles, report.finest_tiles, report.spacing,
      size_text(static_cast<double>(std::filesystem::file_size(arguments.output))), report.heights.low,
      report.heights.high, high_ground(arguments.output));
  note(arguments, fmt::format("Give a body with {} a [[body.layer]] with kind = \"elevation\" and this file.",
                              report.earth ? "shape = \"wgs84\"" : fmt::format("radius = {}", report.radius)));
}

}  // namespace stillpoint::engine::app
