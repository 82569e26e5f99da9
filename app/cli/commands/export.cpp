// The `export` commands for the bare ground: three that write one file for a region, and two that write a folder of
// tiles.

#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/random.h"
#include "cli/commands/export_rivers.h"
#include "cli/commands/export_site.h"
#include "cli/gis/gis_functions.h"
#include "cli/options/output.h"
#include "cli/options/region.h"
#include "cli/progress.h"
#include "formats/exports/heightmap.h"
#include "formats/exports/quantized_mesh.h"
#include "formats/exports/region_model.h"
#include "formats/exports/tile_folder.h"
#include "ground/mesh/patch.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::app {
namespace {

/// The options that every export has.
struct ExportCommand : Command {
  ExportCommand(const Parser& own, const char* placeholder, const char* help, bool tiled)
      : Command(own), output(own.required(), "-o,--output", placeholder, help), region{own, tiled} {}

  WorldOptions source{*this};
  Text output;
  RegionOptions region;
  Flag sea{parser, "--sea", "Export the surface of the sea, lakes and rivers in place of their beds"};
  Flag force{parser, "--force", "Overwrite the output"};
};

/// The texts of an export's own options. Each is empty if the option was not given, or the export does not have it.
struct ExportSettings {
  std::string_view resolution;
  std::string_view max_level;
  std::string_view error;
  std::string_view engine;
};

/// Hashes all that an export's result depends on, so that only the same command resumes an interrupted export.
std::uint64_t resume_key(const ExportCommand& command, const World& world, const Ground& ground,
                         std::string_view format, const ExportSettings& own) {
  Hasher digest;
  digest.add_text(STILLPOINT_VERSION).add_text(format).add_bits(ground.hash()).add_bits(command.sea ? 1 : 0);
  // The ground's hash leaves out its colors, which the world file's text has.
  const std::string& name = *command.source.name;
  if (std::error_code ignored; is_preset_name(name) || std::filesystem::is_regular_file(path_from_utf8(name), ignored))
    digest.add_text(world_text(name, command.text_encoding()));
  // Colors also come from imagery, and from a saved world's paint.
  std::vector<std::filesystem::path> files = world.files();
  if (command.source.saved) files.push_back(command.source.saved.file());
  for (const std::filesystem::path& file : files) {
    std::error_code ignored;
    digest.add_bits(
        static_cast<std::uint64_t>(std::filesystem::last_write_time(file, ignored).time_since_epoch().count()));
  }
  const RegionOptions& region = command.region;
  for (const std::string_view text : std::initializer_list<std::string_view>{
           *command.body_name, region.bbox.text, region.center.text, region.extent.text, own.resolution, own.max_level,
           own.error, own.engine})
    digest.add_text(text);
  return digest.value();
}

/// An export's job, with the world and the threads that it refers to.
struct ExportJob {
  ExportJob(const ExportCommand& command, std::string_view format, const ExportSettings& own,
            std::optional<double> error = {})
      : world(command.source.open()),
        ground(command.ground_of(world)),
        progress(command),
        job{ground,
            command.region.resolve(ground.shape()),
            command.output.file(),
            progress.workers,
            resume_key(command, world, ground, format, own),
            command.force,
            command.sea,
            error} {}

  World world;
  const Ground& ground;
  ProgressWorkers progress;
  tiles::Job job;
};

/// An export of one region to one file.
struct FileExport : ExportCommand {
  FileExport(const Parser& own, const char* placeholder, const char* help)
      : ExportCommand(own, placeholder, help, false) {}

  Option<double> resolution{parser, "--resolution", "METERS", number(1.0, 0.001, Shape::max_size),
                            "How far apart the samples are (required)"};

  /// Checks that a region and a resolution were given, and that the output may be written.
  void check_options() const {
    region.require();
    if (!resolution) throw Error("give --resolution METERS: how far apart the samples are");
    check_new(*output, force);
  }
};

struct GeoTiffExport : FileExport {
  explicit GeoTiffExport(const Parser& own) : FileExport(own, "FILE.tif", "The raster") {}

  void run() const {
    const GisFunctions functions = require_gis(parser.argv);
    check_output("-o", output.file(), {".tif", ".tiff"});
    ExportJob work(*this, "geotiff", {resolution.text});
    check_options();
    const gis::GeoTiffReport report = functions.export_geotiff(work.job, *resolution);
    work.progress.finish();
    std::cout << fmt::format("{}: {} by {} pixels, with heights from {:.2f} to {:.2f} m above the datum\n", *output,
                             report.size.x, report.size.y, report.heights.low, report.heights.high);
  }
};

struct HeightmapExport : FileExport {
  explicit HeightmapExport(const Parser& own)
      : FileExport(own, "FILE", ".png, .raw or .r16 of 16 bits, or .exr of floats") {}

  Option<tiles::Engine> engine{
      parser, "--engine", "NAME", choice<tiles::Engine>(tiles::engine_names),
      "unity, unreal, godot or any: use a size that this engine accepts (default: by the format)"};
  Flag json{parser, "--json", "Print the scale as JSON"};

  /// Prints how the heightmap's values map to meters, and what to enter in each engine that reads the format.
  void print_scale(const tiles::Heightmap& map, tiles::HeightFormat format) const {
    const auto& [size, meters, heights] = map;
    const bool floats = format == tiles::HeightFormat::exr;
    const glm::dvec2 spacing = meters / glm::dvec2(size - 1);
    const double scale = floats ? 1.0 : heights.span() / 65535.0;
    const double offset = floats ? 0.0 : heights.low;
    if (json) {
      const nlohmann::ordered_json result{{"size", {size.x, size.y}},
                                          {"meters", {meters.x, meters.y}},
                                          {"spacing", {spacing.x, spacing.y}},
                                          {"scale", scale},
                                          {"offset", offset},
                                          {"low", heights.low},
                                          {"high", heights.high}};
      std::cout << result.dump() << '\n';
      return;
    }
    std::cout << fmt::format("{}: {} by {} samples, {:.6g} by {:.6g} m apart, northern row first\n", *output, size.x,
                             size.y, spacing.x, spacing.y)
              << fmt::format("Height = value * scale + offset, with scale {:.9g} and offset {:.9g} m\n", scale, offset);
    const auto size_warning = [&](tiles::Engine target) {
      return reads_size(target, map.size) ? "" : " (it needs another size: add --engine)";
    };
    if (format == tiles::HeightFormat::raw) {
      std::cout << fmt::format(
          "Unity:  Bit 16, Windows byte order, Flip Vertically; Terrain Size {:.7g}, {:.7g}, {:.7g}; Position Y "
          "{:.7g}{}\n",
          meters.x, heights.span(), meters.y, heights.low, size_warning(tiles::Engine::unity));
    }
    if (!floats) {
      // Unreal's unit is the centimeter. At a Z scale of 100, one step is 1/128 m, counted from the middle value.
      std::cout << fmt::format("Unreal: Scale {:.7g}, {:.7g}, {:.7g}; Location Z {:.7g}{}\n", 100.0 * spacing.x,
                               100.0 * spacing.y, 12800.0 * scale, 100.0 * (offset + 32768.0 * scale),
                               size_warning(tiles::Engine::unreal));
    }
    if (format == tiles::HeightFormat::png) return;
    std::cout << fmt::format("Godot:  vertex spacing {:.7g}; {}\n", spacing.x,
                             floats ? "values are meters, so scale 1 and offset 0"
                                    : fmt::format("R16 range {:.7g} to {:.7g}", heights.low, heights.high));
  }

  /// Returns the command line that imports a 16-bit heightmap as the same ground.
  [[nodiscard]] std::string import_command(const Shape& shape, const tiles::Heightmap& map,
                                           tiles::HeightFormat format) const {
    std::string line = "stillpoint import " + *output;
    if (shape.flat()) line += " --plane";
    if (shape.kind() == Shape::Kind::sphere) line += fmt::format(" --radius {}", shape.radius());
    line += region.bbox ? " --bbox " + region.bbox.text
                        : " --center " + region.center.text + " --extent " + region.extent.text;
    if (format == tiles::HeightFormat::raw && map.size.x != map.size.y)
      line += fmt::format(" --size {}x{}", map.size.x, map.size.y);
    return line + fmt::format(" --height-range {:.9g},{:.9g} -o FILE.elev", map.heights.low, map.heights.high);
  }

  void run() const {
    const std::size_t extension = check_output("-o", output.file(), {".png", ".raw", ".exr", ".r16"});
    const auto format = extension == 3 ? tiles::HeightFormat::raw : static_cast<tiles::HeightFormat>(extension);
    if (engine.value == tiles::Engine::godot && format == tiles::HeightFormat::png)
      throw Error("Godot reads a PNG at 8 bits: give a name that ends in .exr or .raw");
    ExportJob work(*this, "heightmap", {.resolution = resolution.text, .engine = engine.text});
    check_options();
    const tiles::Heightmap map = export_heightmap(work.job, *resolution, format, engine.value);
    work.progress.finish();
    print_scale(map, format);
    if (format != tiles::HeightFormat::exr && !json)
      note("To bring it back: " + import_command(work.ground.shape(), map, format));
  }
};

struct GltfExport : FileExport {
  explicit GltfExport(const Parser& own) : FileExport(own, "FILE.glb", "The model") {}

  Option<double> error{parser, "--error", "METERS", number(0.0, 0.0, max_height),
                       "The error that simplification may add (default: a 16th of the resolution)"};
  Option<Coordinates> origin{parser, "--origin", "LAT,LON", lat_lon,
                             "The origin of its axes; give neighboring models the same (default: the region's middle)"};
  Flag scatter{parser, "--scatter", "Include rocks and plants"};

  void run() const {
    check_output("-o", output.file(), {".glb"});
    ExportJob work(*this, "gltf", {.resolution = resolution.text, .error = error.text}, error.value);
    check_options();
    const tiles::ModelReport report = export_model(work.job, *resolution, origin.value, scatter);
    work.progress.finish();
    const Coordinates where = work.ground.shape().coordinates(report.origin.site);
    std::cout << fmt::format(
        "{}: {} triangles from samples {:.4g} by {:.4g} m apart, simplified to an error of {:.4g} m{}\n"
        "Its x is east, y up and z south of {:.7f},{:.7f}, at a height of {:.3f} m.\n",
        *output, report.triangles, report.spacing.x, report.spacing.y, report.error,
        scatter ? fmt::format("; {} rocks and plants", report.scattered) : "", where.lat, where.lon,
        report.origin.height);
  }
};

/// An export of a pyramid of tiles to a folder.
struct TiledExport : ExportCommand {
  TiledExport(const Parser& own, const char* help) : ExportCommand(own, "DIR", help, true) {}

  /// Its limit depends on the body's shape, so it is parsed once the world is open.
  Text max_level{parser, "--max-level", "N", "The finest level (required)"};
  Option<double> error{
      parser, "--error", "METERS", number(0.0, 0.0, max_height),
      "The error that simplification may add at the finest level; each coarser doubles it (default: by the spacing)"};

  void export_tiles(std::string_view format, int (*level_limit)(const Shape&),
                    tiles::TileReport (*write)(const tiles::Job&, int)) const {
    ExportJob work(*this, format, {.max_level = max_level.text, .error = error.text}, error.value);
    const Shape& shape = work.ground.shape();
    if (!max_level) throw Error("give --max-level N: each level has four times the tiles of the last, so begin with 4");
    const auto level = static_cast<int>(integer(0, level_limit(shape))(max_level));
    const tiles::TileReport report = write(work.job, level);
    work.progress.finish();
    if (report.resumed > 0) note(fmt::format("Resumed after the {} tiles of an interrupted export.", report.resumed));
    std::cout << fmt::format(
        "{}: {} tiles. Those of level {} have samples {:.4g} m apart, and are simplified to an error of {:.4g} m; "
        "both double with each coarser level.\n",
        *output, report.tiles, level, report.spacing, report.error);
    if (shape.kind() == Shape::Kind::sphere)
      note(fmt::format("The body is not WGS84: tell the client that it is a sphere with a radius of {} m.",
                       shape.radius()));
  }
};

struct TerrainExport : TiledExport {
  explicit TerrainExport(const Parser& own) : TiledExport(own, "The folder for layer.json and the tiles") {}
  void run() const { export_tiles("terrain", tiles::TerrainTile::finest_level, tiles::export_terrain); }
};

struct TilesetExport : TiledExport {
  explicit TilesetExport(const Parser& own) : TiledExport(own, "The folder for tileset.json and the tiles") {}
  void run() const { export_tiles("3dtiles", finest_level, tiles::export_tileset); }
};

}  // namespace

void add_export_commands(const Parser& program) {
  const Parser group =
      program.add_command_group("export", "Write the ground as a raster, a mesh, tiles, a simulator's world or a list",
                                "A raster, a mesh or tiles that are interrupted resume when the command is "
                                "repeated.\n\nExample:\n  stillpoint export heightmap "
                                "earthlike --center 42.5,-60.7 --extent 2048 --resolution 1 -o land.raw");
  group.add_command<GeoTiffExport>("geotiff", "Georeferenced float heights",
                                   "earthlike --bbox 8,46,8.5,46.5 --resolution 30 -o land.tif");
  group.add_command<HeightmapExport>("heightmap", "For Unity, Unreal or Godot, with the scale to enter",
                                     "earthlike --center 42.5,-60.7 --extent 2048 --resolution 1 -o land.raw");
  group.add_command<GltfExport>("gltf", "A mesh with normals and colors",
                                "earthlike --center 42.5,-60.7 --extent 500 --resolution 1 --scatter -o land.glb");
  group.add_command<TerrainExport>("terrain", "Cesium's quantized-mesh, with normals",
                                   "moon --max-level 5 -o moon-terrain");
  group.add_command<TilesetExport>("3dtiles", "3D Tiles 1.1, with textures",
                                   "earthlike --center 42.5,-60.7 --extent 20000 --max-level 12 -o tiles");
  add_rivers_export(group);
  add_site_exports(group);
}

}  // namespace stillpoint::engine::app
