#include "formats/gis/import.h"

#include <cfloat>
#include <iostream>

#include <fmt/format.h>

#include "cli/option_values.h"
#include "cli/progress.h"
#include "formats/elev/file.h"
#include "formats/files/output_file.h"

namespace stillpoint::engine::app {
namespace {

/// Reads the options that place the rasters, or that describe a heightmap.
void read_placement(const Arguments& arguments, gis::ImportOptions& options) {
  allow_one({{"--bbox", &arguments.bbox}, {"--center", &arguments.center}});
  allow_one({{"--bbox", &arguments.bbox}, {"--extent", &arguments.extent}, {"--crs", &arguments.crs}});
  allow_one({{"--height-range", &arguments.height_range}, {"--unit", &arguments.unit}});
  options.plane = arguments.plane;
  if (!options.plane && arguments.center.has_value() != arguments.extent.has_value())
    throw Error("on a globe, --center and --extent go together: give both, or add --plane");
  if (options.plane && arguments.vertical) throw Error("a plane has no vertical datum: leave out --vertical");
  if (arguments.center) {
    const std::vector<double> center = numbers("--center", *arguments.center, "LAT,LON");
    options.center = {center[0], center[1]};
  }
  if (arguments.extent) options.extent = number("--extent", arguments.extent, 1000.0, 0.01, Shape::max_size);
  if (arguments.bbox) {
    const std::vector<double> box = numbers("--bbox", *arguments.bbox, "W,S,E,N");
    options.box = {box[0], box[1], box[2], box[3]};
  }
  if (arguments.height_range) {
    const std::vector<double> range = numbers("--height-range", *arguments.height_range, "LOW,HIGH");
    if (range[0] >= range[1])
      throw Error(fmt::format("--height-range is '{}': give the lower first", *arguments.height_range));
    options.height_range = {range[0], range[1]};
  }
  if (arguments.size) {
    const std::size_t cross = arguments.size->find_first_of("xX");
    if (cross == std::string::npos)
      throw Error(fmt::format("--size is '{}': give WxH, such as 1025x513", *arguments.size));
    const std::int64_t width = integer("the width in --size", arguments.size->substr(0, cross), 0, 2, 1 << 20);
    options.raw_size = {width, integer("the height in --size", arguments.size->substr(cross + 1), 0, 2, 1 << 20)};
  }
  if (arguments.byte_order)
    options.byte_order =
        static_cast<gis::ByteOrder>(choice("--byte-order", arguments.byte_order, gis::byte_order_names));
  options.flip = arguments.flip;
  if (options.flip && !options.is_heightmap()) throw Error("--flip is for a heightmap: add --extent, or leave it out");
  if (options.is_heightmap() && arguments.inputs.size() > 1)
    throw Error(
        "--extent and --bbox place one heightmap: import each into its own file, and give the body a layer for each");
}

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
  constexpr std::array<std::string_view, 2> marks{"point", "comma"};
  if (arguments.decimal) options.decimal_mark = choice("--decimal", arguments.decimal, marks) == 0 ? '.' : ',';
  options.encoding = list_encoding(arguments);
  read_placement(arguments, options);
  return options;
}

std::string high_ground(const std::filesystem::path& path, bool plane) {
  const std::vector<Location> nodes = elevation::File(path).sample_locations();
  if (nodes.empty()) return "";
  const glm::dvec3 at = nodes.front().site.at;
  if (plane) return fmt::format("; there is high ground at {:.1f},{:.1f}", at.x, at.y);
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
  const gis::ImportReport report =
      gis::import_rasters(arguments.inputs, arguments.output, options, stages.workers, tell);
  stages.end();
  std::cout << fmt::format(
      "{}: {} tiles, {} of them finest, with nodes {:.4g} m apart; {}\n"
      "Heights go from {:.1f} to {:.1f} m{}.\n",
      arguments.output, report.tiles, report.finest_tiles, report.spacing,
      size_text(static_cast<double>(std::filesystem::file_size(arguments.output))), report.heights.low,
      report.heights.high, high_ground(arguments.output, options.plane));
  note(arguments, fmt::format("Give a body with {} a [[body.layer]] with kind = \"elevation\" and this file.",
                              options.plane  ? fmt::format("size = {} or more", report.plane_size)
                              : report.earth ? "shape = \"wgs84\""
                                             : fmt::format("radius = {}", report.radius)));
}

}  // namespace stillpoint::engine::app
