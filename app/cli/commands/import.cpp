#include <cfloat>
#include <iostream>

#include <fmt/format.h>

#include "base/errors.h"
#include "cli/gis/gis_functions.h"
#include "cli/options/output.h"
#include "cli/progress.h"
#include "formats/elev/file.h"
#include "formats/files/output_file.h"

namespace stillpoint::engine::app {
namespace {

/// NaN always marks a void, so naming it changes nothing.
std::optional<double> parse_nodata(const OptionBase& option) {
  if (option.text == "nan" || option.text == "NaN") return std::nullopt;
  return number(0.0, -DBL_MAX, DBL_MAX)(option);
}

char parse_decimal_mark(const OptionBase& option) {
  return parse_choice(option, std::array<std::string_view, 2>{"point", "comma"}) == 0 ? '.' : ',';
}

/// Returns a clause that names a high place in an elevation file, so that the user knows where to look.
std::string high_ground_clause(const std::filesystem::path& path, bool plane) {
  const std::vector<Location> nodes = elevation::File(path).sample_locations();
  if (nodes.empty()) return "";
  const glm::dvec3 at = nodes.front().site.at;
  if (plane) return fmt::format("; there is high ground at {:.1f},{:.1f}", at.x, at.y);
  const Coordinates where = Shape::sphere(1.0).coordinates(nodes.front().site);
  return fmt::format("; there is high ground at {:.5f},{:.5f}", where.lat, where.lon);
}

struct ImportCommand : Command {
  using Command::Command;

  TextList rasters{parser.required(), "RASTER", "",
                   "Any raster that GDAL reads, a text grid or a heightmap; a later one covers an earlier one"};
  Text output{parser.required(), "-o,--output", "FILE",
              "An .elev file, for a layer of kind elevation; or a .png, for a surface's image"};
  Text crs{parser, "--crs", "CRS", "Such as EPSG:4326, in place of the rasters' own"};
  Option<std::optional<double>> nodata{parser, "--nodata", "VALUE", parse_nodata,
                                       "A value that marks voids, besides the rasters' own"};
  Option<gis::Vertical> vertical{
      parser, "--vertical", "DATUM", choice<gis::Vertical>(gis::vertical_names),
      "egm96 or ellipsoid: what heights are above (default: as the rasters say, or else egm96)"};
  Option<double> radius{parser, "--radius", "METERS", number(1737400.0, Shape::min_size, Shape::max_size),
                        "The body's radius, if it is not Earth (default: from the CRS)"};
  Text unit{parser, "--unit", "UNIT",
            "The heights' unit: m, ft, us-ft, km, dm, cm or mm (default: the rasters' own, or m)"};
  Option<int> band{parser, "--band", "N", integer(1, 65535), "The band that holds the heights (default: 1)"};
  Option<double> blend{parser, "--blend", "METERS", number(0.0, 0.0, Shape::max_size),
                       "How far past their border the rasters fade out (default: up to 52 pixels)"};
  Option<double> sea_depth{parser, "--sea-depth", "METERS", number(0.0, 0.0, max_height),
                           "Lower what is at exactly 0 m, as SRTM's sea is, by this"};
  Option<char> decimal{parser, "--decimal", "MARK", parse_decimal_mark,
                       "point or comma, for a text grid where it is ambiguous"};
  Flag plane{parser, "--plane", "For a plane (default: for a globe)"};
  Option<Coordinates> center{parser, "--center", "LAT,LON", lat_lon,
                             "A heightmap's center; on a plane, any raster's, in meters east and north"};
  Option<double> extent{parser, "--extent", "METERS", number(1000.0, 0.01, Shape::max_size),
                        "A heightmap's longer side, between its outermost samples"};
  Option<glm::dvec4> bbox{parser, "--bbox", "W,S,E,N", numbers,
                          "In place of --center and --extent: degrees; on a plane, meters"};
  Option<Range> height_range{parser, "--height-range", "LOW,HIGH", rising_pair,
                             "The meters that a heightmap's 0 and 65535 stand for"};
  Flag flip{parser, "--flip", "The heightmap's southern row comes first, as in Unity's RAW files"};
  Option<glm::ivec2> size{parser, "--size", "WxH", dimensions("1025x513", 2, 1 << 20),
                          "A RAW heightmap's size, in samples (default: a square)"};
  Option<gis::ByteOrder> byte_order{parser, "--byte-order", "ORDER", choice<gis::ByteOrder>(gis::byte_order_names),
                                    "For a RAW heightmap: little (default) or big"};
  Flag force{parser, "--force", "Overwrite the file"};

  [[nodiscard]] gis::ImportOptions resolve() const {
    allow_one({&bbox, &center});
    allow_one({&bbox, &extent, &crs});
    allow_one({&height_range, &unit});
    if (!plane && center.given != extent.given)
      throw Error("on a globe, --center and --extent go together: give both, or add --plane");
    if (plane && vertical) throw Error("a plane has no vertical datum: leave out --vertical");
    gis::ImportOptions options{.crs = crs.value(),
                               .nodata = nodata.value_or(std::nullopt),
                               .vertical = vertical.value,
                               .radius = radius.value,
                               .unit = unit.value(),
                               .band = band.value,
                               .blend = blend.value,
                               .sea_depth = sea_depth.value_or(0.0),
                               .encoding = text_encoding(),
                               .decimal_mark = decimal.value,
                               .plane = plane,
                               .center = center.value,
                               .extent = extent.value,
                               .box = bbox.value,
                               .height_range = height_range.value,
                               .raw_size = size.value,
                               .byte_order = byte_order.value,
                               .flip = flip};
    if (flip && !options.is_heightmap()) throw Error("--flip is for a heightmap: add --extent, or leave it out");
    if (options.is_heightmap() && rasters.values.size() > 1)
      throw Error(
          "--extent and --bbox place one heightmap: import each into its own file, and give the body a layer for each");
    return options;
  }

  void check_imagery_options() const {
    for (const OptionBase* const option : std::initializer_list<const OptionBase*>{
             &nodata, &vertical, &unit, &band, &blend, &sea_depth, &decimal, &height_range, &size, &byte_order}) {
      if (option->given)
        throw_error("{} is for heights, and a .png is for imagery: leave it out, or write an .elev file", option->name);
    }
    for (const std::string& raster : rasters.values) {
      if (std::error_code ignored; std::filesystem::equivalent(path_from_utf8(raster), output.file(), ignored))
        throw_error("'{}' is both a raster and the output: choose another name for the output", raster);
    }
  }

  void run() const {
    const GisFunctions functions = require_gis(parser.argv);
    gis::ImportOptions options = resolve();
    options.colors = check_output("-o", output.file(), {".elev", ".png"}) == 1;
    check_new(*output, force);
    ProgressWorkers progress(*this);
    const auto notify = [&](const std::string& text, bool warning) { warning ? warn(text) : note(text); };
    if (options.colors) {
      check_imagery_options();
      const gis::ImageryReport made =
          functions.import_imagery(rasters.values, output.file(), options, progress.workers, notify);
      progress.finish();
      std::cout << fmt::format("{}: {} by {} pixels of {:.4g} m\n{}", *output, made.size.x, made.size.y, made.spacing,
                               made.placement);
      return note("Give the body a [[body.surface]] with this file as its image. The file records where it lies.");
    }
    const gis::ImportReport report =
        functions.import_rasters(rasters.values, output.file(), options, progress.workers, notify);
    progress.finish();
    std::cout << fmt::format(
        "{}: {} tiles, {} of them finest, with nodes {:.4g} m apart; {}\n"
        "Heights go from {:.1f} to {:.1f} m{}.\n",
        *output, report.tiles, report.finest_tiles, report.spacing,
        format_byte_size(static_cast<double>(std::filesystem::file_size(output.file()))), report.heights.low,
        report.heights.high, high_ground_clause(output.file(), plane));
    note(fmt::format("Give a body with {} a [[body.layer]] with kind = \"elevation\" and this file.",
                     plane          ? fmt::format("size = {} or more", report.plane_size)
                     : report.earth ? "shape = \"wgs84\""
                                    : fmt::format("radius = {}", report.radius)));
  }
};

}  // namespace

void add_import_command(const Parser& program) {
  program.add_command<ImportCommand>("import", "Make an elevation file, or imagery, from rasters",
                                     "N46E007.hgt N46E008.hgt -o alps.elev");
}

}  // namespace stillpoint::engine::app
