#include "world/site/simulator_files.h"

#include <bit>

#include <fmt/ostream.h>

#include "base/errors.h"
#include "base/paths.h"
#include "formats/images/png.h"

namespace stillpoint::engine {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view export_mark = "<!-- A Stillpoint site.";

bool is_earlier_export(const fs::path& path) {
  std::string start(export_mark.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == export_mark;
}

/// Gazebo takes only a square of 2^n + 1 samples on a side, so the spacing shrinks to fit.
SiteGrid grid_for_gazebo(const ExportOptions& options) {
  const double side = std::max(options.extent.east, options.extent.north);
  const int asked = covering_grid(options.center, {side, side}, options.terrain.resolution, max_terrain_points).columns;
  return covering_grid(options.center, {side, side}, side / std::bit_ceil(std::max(asked - 1U, 32U)),
                       max_terrain_points);
}

}  // namespace

std::optional<Simulator> simulator_of(const fs::path& path) {
  std::string extension = utf8(path.extension());
  for (char& letter : extension) letter = std::tolower(letter, std::locale::classic());
  if (extension == ".xml" || extension == ".mjcf") return Simulator::mujoco;
  if (extension == ".sdf" || extension == ".world") return Simulator::gazebo;
  return std::nullopt;
}

SimulatorFiles::SimulatorFiles(const fs::path& path, bool overwrite)
    : path_(path),
      folder_(path.parent_path() /
              path_from_utf8(utf8(path.stem()) + "_" + utf8(path.extension()).substr(1) + "_assets")) {
  files_.emplace_back(path);
  std::error_code ignored;
  if (overwrite || is_earlier_export(path)) return;
  for (const fs::path& taken : {path, folder_}) {
    if (fs::exists(taken, ignored) && !fs::is_empty(taken, ignored)) {
      throw_file_error(
          std::errc::file_exists,
          "'{}' exists, and is not from an earlier export: choose another name, or set the option overwrite",
          utf8(taken));
    }
  }
}

std::ostream& SimulatorFiles::asset(std::string_view name) {
  fs::create_directory(folder_);
  return files_.emplace_back(folder_ / path_from_utf8(name)).stream();
}

std::string SimulatorFiles::reference(std::string_view name) const {
  std::string escaped;
  for (const char letter : utf8(folder_.filename() / path_from_utf8(name))) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

std::string SimulatorFiles::model_name() const {
  std::string name = utf8(path_.stem());
  std::ranges::replace_if(name, [](char letter) { return !std::isalnum(letter, std::locale::classic()); }, '_');
  // SDF reserves these names.
  return name == "world" || name.starts_with("__") ? "site_" + name : name;
}

void SimulatorFiles::commit() {
  // The main file comes last, so it never refers to a file that is not there.
  for (auto file = files_.rbegin(); file != files_.rend(); ++file) file->commit();
}

void write_ground_colors(const Terrain& terrain, std::ostream& stream) {
  const SiteGrid& grid = terrain.grid;
  // MuJoCo decodes a texture that is tagged as sRGB and never encodes it again, so it would be far too dark.
  write_png_rows(grid.columns, grid.rows, PngPixel::untagged_rgb, stream,
                 [&](int y) { return &terrain.colors[std::size_t{3} * (grid.rows - 1 - y) * grid.columns]; });
}

SimulatorReport export_for_simulator(const SiteGround& site, const Ephemeris& ephemeris, Simulator simulator,
                                     const fs::path& path, const ExportOptions& options) {
  check_terrain_options(options.terrain);
  SiteGrid grid = covering_grid(options.center, options.extent, options.terrain.resolution, max_terrain_points);
  if (simulator == Simulator::gazebo) grid = grid_for_gazebo(options);
  SimulatorFiles files(path, options.overwrite);

  const SiteFrame& frame = site.frame;
  SimulatorScene scene{
      make_terrain(site, ephemeris, grid, options.terrain, HullOwner::whole), Range::none(),
      ephemeris.sun({static_cast<int>(site.body), true}, Position{} + frame.origin) * frame.body_from_site};
  for (const double height : scene.terrain.heights) scene.heights.include(height);
  scene.heights.high = std::max(scene.heights.high, scene.heights.low + 1e-3);
  if (scene.sun.z < 0.1) scene.sun = {0.6, -0.64, 0.48};

  fmt::print(files.main(), "{} Its x, y and z are meters east, north and up from {}, {} at a height of {:.4f} m. -->\n",
             export_mark, frame.where.lat, frame.where.lon, frame.height);
  simulator == Simulator::mujoco ? write_mjcf(scene, files) : write_sdf(scene, files);
  files.commit();
  return {grid, scene.terrain.hulls.size()};
}

}  // namespace stillpoint::engine
