#include "cli/export.h"

#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/random.h"
#include "formats/exports/heightmap.h"
#include "formats/exports/quantized_mesh.h"
#include "formats/exports/region_model.h"
#include "formats/exports/tile_folder.h"
#include "ground/mesh/patch.h"
#include "stillpoint/error.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::app {
namespace {

/// The ground's hash leaves out its colors, which the file's text has.
std::uint64_t key_of(const Arguments& arguments, const Ground& ground, std::string_view format) {
  Hasher digest;
  digest.add_text(STILLPOINT_VERSION).add_text(format).add_bits(ground.hash()).add_bits(arguments.sea ? 1 : 0);
  if (std::error_code ignored;
      is_preset_name(arguments.world) || std::filesystem::is_regular_file(arguments.world, ignored))
    digest.add_text(world_text(arguments.world, world_encoding(arguments)));
  for (const Text& option : {arguments.body, arguments.bbox, arguments.center, arguments.extent, arguments.resolution,
                             arguments.max_level, arguments.error, arguments.engine})
    digest.add_text(option.value_or(""));
  return digest.value();
}

tiles::Job job_of(const Arguments& arguments, const World& world, const tiles::WorkerPool& workers,
                  std::string_view format) {
  const Ground& ground = world.bodies[body_index(arguments, world)].ground;
  tiles::Job job{ground,       region_of(arguments, ground.shape()), arguments.output,
                 workers,      key_of(arguments, ground, format),    arguments.force,
                 arguments.sea};
  if (arguments.error) job.error = number("--error", arguments.error, 0.0, 0.0, max_height);
  return job;
}

void print_heightmap(const Arguments& arguments, const tiles::Heightmap& map, tiles::HeightFormat format) {
  const auto& [size, meters, heights] = map;
  const bool floats = format == tiles::HeightFormat::exr;
  const glm::dvec2 spacing = meters / glm::dvec2(size - 1);
  const double scale = floats ? 1.0 : heights.span() / 65535.0;
  const double offset = floats ? 0.0 : heights.low;
  if (arguments.json) {
    const nlohmann::ordered_json json{{"size", {size.x, size.y}},
                                      {"meters", {meters.x, meters.y}},
                                      {"spacing", {spacing.x, spacing.y}},
                                      {"scale", scale},
                                      {"offset", offset},
                                      {"low", heights.low},
                                      {"high", heights.high}};
    std::cout << json.dump() << '\n';
    return;
  }
  std::cout << fmt::format("{}: {} by {} samples, {:.6g} by {:.6g} m apart, northern row first\n", arguments.output,
                           size.x, size.y, spacing.x, spacing.y)
            << fmt::format("Height = value * scale + offset, with scale {:.9g} and offset {:.9g} m\n", scale, offset);
  const auto refusal = [&](tiles::Engine engine) {
    return reads_size(engine, map.size) ? "" : " (it needs another size: add --engine)";
  };
  if (format == tiles::HeightFormat::raw) {
    std::cout << fmt::format(
        "Unity:  Bit 16, Windows byte order, Flip Vertically; Terrain Size {:.7g}, {:.7g}, {:.7g}; Position Y "
        "{:.7g}{}\n",
        meters.x, heights.span(), meters.y, heights.low, refusal(tiles::Engine::unity));
  }
  if (!floats) {
    // Its unit is the centimeter, and at a scale of 100 a step is 1/128 m, from the middle value.
    std::cout << fmt::format("Unreal: Scale {:.7g}, {:.7g}, {:.7g}; Location Z {:.7g}{}\n", 100.0 * spacing.x,
                             100.0 * spacing.y, 12800.0 * scale, 100.0 * (offset + 32768.0 * scale),
                             refusal(tiles::Engine::unreal));
  }
  if (format == tiles::HeightFormat::png) return;
  std::cout << fmt::format("Godot:  vertex spacing {:.7g}; {}\n", spacing.x,
                           floats ? "values are meters, so scale 1 and offset 0"
                                  : fmt::format("R16 range {:.7g} to {:.7g}", heights.low, heights.high));
}

/// The command that gives the same ground back from a 16-bit heightmap.
std::string import_command(const Arguments& arguments, const Shape& shape, const tiles::Heightmap& map,
                           tiles::HeightFormat format) {
  std::string words = "stillpoint import " + arguments.output;
  if (shape.flat()) words += " --plane";
  if (shape.kind() == Shape::Kind::sphere) words += fmt::format(" --radius {}", shape.radius());
  words += arguments.bbox
               ? " --bbox " + *arguments.bbox
               : fmt::format(" --center {} --extent {}", arguments.center.value_or(""), arguments.extent.value_or(""));
  if (format == tiles::HeightFormat::raw && map.size.x != map.size.y)
    words += fmt::format(" --size {}x{}", map.size.x, map.size.y);
  return words + fmt::format(" --height-range {:.9g},{:.9g} -o FILE.elev", map.heights.low, map.heights.high);
}

void export_tiles(const Arguments& arguments, std::string_view format, int (*finest_level)(const Shape&),
                  tiles::TileReport (*run)(const tiles::Job&, int)) {
  Export work(arguments, format);
  const Shape& shape = work.job.ground.shape();
  if (!arguments.max_level)
    throw Error("give --max-level N: each level has four times the tiles of the last, so begin with 4");
  const auto max_level = static_cast<int>(integer("--max-level", arguments.max_level, 0, 0, finest_level(shape)));
  const tiles::TileReport report = run(work.job, max_level);
  work.stages.end();
  if (report.resumed > 0)
    note(arguments, fmt::format("Resumed after the {} tiles of an interrupted export.", report.resumed));
  std::cout << fmt::format(
      "{}: {} tiles. Those of level {} have samples {:.4g} m apart, and are simplified to an error of {:.4g} m; "
      "both double with each coarser level.\n",
      arguments.output, report.tiles, max_level, report.spacing, report.error);
  if (shape.kind() == Shape::Kind::sphere)
    note(arguments, fmt::format("The body is not WGS84: tell the client that it is a sphere with a radius of {} m.",
                                shape.radius()));
}

}  // namespace

Export::Export(const Arguments& arguments, std::string_view format)
    : world(open_world(arguments)), stages(arguments), job(job_of(arguments, world, stages.workers, format)) {}

double Export::resolution(const Arguments& arguments) {
  if (!arguments.bbox && !arguments.center)
    throw Error("give a region: --bbox W,S,E,N, or --center LAT,LON with --extent METERS");
  if (!arguments.resolution) throw Error("give --resolution METERS: how far apart the samples are");
  check_new(arguments);
  return number("--resolution", arguments.resolution, 0.0, 0.001, Shape::max_size);
}

void run_export_heightmap(const Arguments& arguments) {
  const std::size_t extension = check_output("-o", arguments.output, {".png", ".raw", ".exr", ".r16"});
  const auto format = extension == 3 ? tiles::HeightFormat::raw : static_cast<tiles::HeightFormat>(extension);
  std::optional<tiles::Engine> engine;
  if (arguments.engine) engine = static_cast<tiles::Engine>(choice("--engine", arguments.engine, tiles::engine_names));
  if (engine == tiles::Engine::godot && format == tiles::HeightFormat::png)
    throw Error("Godot reads a PNG at 8 bits: give a name that ends in .exr or .raw");
  Export work(arguments, "heightmap");
  const tiles::Heightmap map = export_heightmap(work.job, Export::resolution(arguments), format, engine);
  work.stages.end();
  print_heightmap(arguments, map, format);
  if (format != tiles::HeightFormat::exr && !arguments.json)
    note(arguments, "To bring it back: " + import_command(arguments, work.job.ground.shape(), map, format));
}

void run_export_gltf(const Arguments& arguments) {
  check_output("-o", arguments.output, {".glb"});
  std::optional<Coordinates> origin;
  if (arguments.origin) {
    const std::vector<double> place = numbers("--origin", *arguments.origin, "LAT,LON");
    origin = {place[0], place[1]};
  }
  Export work(arguments, "gltf");
  const tiles::ModelReport report = export_model(work.job, Export::resolution(arguments), origin, arguments.scatter);
  work.stages.end();
  const Coordinates where = work.job.ground.shape().coordinates(report.origin.site);
  std::cout << fmt::format(
      "{}: {} triangles from samples {:.4g} by {:.4g} m apart, simplified to an error of {:.4g} m{}\n"
      "Its x is east, y up and z south of {:.7f},{:.7f}, at a height of {:.3f} m.\n",
      arguments.output, report.triangles, report.spacing.x, report.spacing.y, report.error,
      arguments.scatter ? fmt::format("; {} rocks and plants", report.scattered) : "", where.lat, where.lon,
      report.origin.height);
}

void run_export_terrain(const Arguments& arguments) {
  export_tiles(arguments, "terrain", tiles::TerrainTile::finest_level, tiles::export_terrain);
}

void run_export_tileset(const Arguments& arguments) {
  export_tiles(arguments, "3dtiles", finest_level, tiles::export_tileset);
}

}  // namespace stillpoint::engine::app
