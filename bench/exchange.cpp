// Measures importing elevation data and exporting tiles. Each command runs as a new process on all cores.

#include <cmath>
#include <fstream>

#include <benchmark/benchmark.h>

#include "child.h"

namespace stillpoint::engine {
namespace {

struct Workshop {
  Workshop() { std::filesystem::create_directories(folder); }
  ~Workshop() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  [[nodiscard]] std::string operator/(const char* name) const { return folder / name; }

  [[nodiscard]] ChildCost run(const std::vector<std::string>& words) const {
    if (const std::optional<ChildCost> cost = run_child(words, "", *this / "printed")) return *cost;
    throw std::runtime_error(words[0] + " " + words[1] + " failed");
  }
  /// Returns the number that the last command printed before these words.
  [[nodiscard]] double printed(const std::string& words) const {
    std::string line;
    std::getline(std::ifstream(*this / "printed"), line);
    return std::stod(line.substr(line.rfind(' ', line.find(' ' + words) - 1)));
  }

  /// Writes a raster of mountains that covers a number of square degrees. Like SRTM, it has whole meters, three arc
  /// seconds apart.
  [[nodiscard]] std::string raster(double area) const {
    std::ofstream(*this / "made.toml")
        << "format = 1\n[[body]]\nshape = 'wgs84'\n"
           "layer = [{ kind = 'ridged', wavelength = 20000, amplitude = 1500, octaves = 8 }]\n";
    std::ignore = run({STILLPOINT_PROGRAM, "export", "geotiff", *this / "made.toml", "--bbox",
                       fmt::format("10,0,{},{}", 10 + std::sqrt(area), std::sqrt(area)), "--resolution", "92.7", "-o",
                       *this / "made.tif"});
    std::ignore = run({"gdal_translate", "-ot", "Int16", "-a_nodata", "-32768", "-mo",
                       "HEIGHTS_ABOVE=", *this / "made.tif", *this / "in.tif"});
    return *this / "in.tif";
  }
  [[nodiscard]] ChildCost import(const std::string& raster) const {
    return run({STILLPOINT_PROGRAM, "import", raster, "-o", *this / "a.elev", "--force", "--quiet"});
  }

  std::filesystem::path folder = scratch("exchange");
};

/// The baseline is gdalwarp, which writes as many samples as the finest level has, uncompressed and in the raster's own
/// CRS.
void import(benchmark::State& state) {
  const Workshop shop;
  const std::string raster = shop.raster(static_cast<double>(state.range(0)));
  while (state.KeepRunning()) {
    const ChildCost own = shop.import(raster);
    const double samples = shop.printed("of them finest") * 128 * 128;
    const std::string side = std::to_string(std::lround(std::sqrt(samples)));
    const ChildCost peer =
        shop.run({"gdalwarp", "-overwrite", "-multi", "-r", "cubic", "-ts", side, side, raster, shop / "warped.tif"});
    state.SetIterationTime(own.seconds);
    state.counters["samples"] = samples;
    state.counters["gdalwarp_s"] = peer.seconds;
    state.counters["ratio"] = own.seconds / peer.seconds;
    state.counters["peak_MB"] = own.peak_megabytes;
    state.counters["file_MB"] = static_cast<double>(std::filesystem::file_size(shop / "a.elev")) / 1e6;
  }
}

/// The world "real" is one imported square degree, with procedural detail added.
void export_tiles(benchmark::State& state, std::vector<std::string> words) {
  const Workshop shop;
  if (words[1] == "real") {
    std::ignore = shop.import(shop.raster(1));
    std::ofstream(words[1] = shop / "real.toml")
        << "format = 1\n[[body]]\nshape = 'wgs84'\nlayer = [{ kind = 'elevation', file = 'a.elev' }]\n";
  }
  words.insert(words.begin(), {STILLPOINT_PROGRAM, "export"});
  words.insert(words.end(), {"-o", shop / "tiles", "--quiet"});
  while (state.KeepRunning()) {
    const ChildCost cost = shop.run(words);
    state.SetIterationTime(cost.seconds);
    state.counters["tiles"] = shop.printed("tiles.");
    state.counters["tiles_per_second"] = state.counters["tiles"] / cost.seconds;
    state.counters["peak_MB"] = cost.peak_megabytes;
    std::filesystem::remove_all(shop / "tiles");
  }
}

[[maybe_unused]] const bool exchange_registered = [] {
  const auto tiles = [](const char* name, const std::vector<std::string>& words) {
    return benchmark::RegisterBenchmark(name, export_tiles, words);
  };
  for (auto* job : {benchmark::RegisterBenchmark("import/square_degrees", import)->Arg(1)->Arg(10),
                    tiles("export/terrain_real", {"terrain", "real", "--bbox", "10,0,11,1", "--max-level", "13"}),
                    tiles("export/terrain_globe", {"terrain", "earthlike", "--max-level", "5"}),
                    tiles("export/terrain_mountains", {"terrain", "earthlike", "--center", "42.5,-60.7", "--extent",
                                                       "100000", "--max-level", "13"}),
                    tiles("export/3dtiles_mountains", {"3dtiles", "earthlike", "--center", "42.5,-60.7", "--extent",
                                                       "30000", "--max-level", "12"})}) {
    job->UseManualTime()->Unit(benchmark::kSecond)->Iterations(1);
  }
  return true;
}();

}  // namespace
}  // namespace stillpoint::engine
