#include "formats/gis/import.h"

#include <algorithm>
#include <deque>
#include <list>

#include <fmt/format.h>

#include "base/errors.h"
#include "base/paths.h"
#include "formats/elev/compression.h"
#include "formats/elev/file_writer.h"
#include "formats/files/output_file.h"
#include "formats/gis/resampling/egm96.h"
#include "formats/gis/resampling/plane.h"
#include "formats/gis/resampling/resampler.h"
#include "ground/elevation/packing.h"

namespace stillpoint::engine::gis {
namespace {

using elevation::Tile;

/// The estimated size of a tile. Rough land takes a little more, and the sea far less.
constexpr double bytes_per_tile = 16000.0;
/// The limit on how much larger one file may be than separate files. A file has a single finest level, so a coarse
/// raster that is imported with a fine one grows by the square of the ratio of their pixel sizes.
constexpr double max_size_ratio = 256.0;

/// Rejects an import that is too large, before any pixel is read. Each pixel needs at least four nodes.
void check_pixels(const std::deque<Raster>& rasters, const std::filesystem::path& output) {
  double pixels = 0.0;
  for (const Raster& raster : rasters) pixels += 1.0 * raster.size.x * raster.size.y;
  const Raster& first = rasters.front();
  check_pixel_count(pixels, rasters.size() > 1
                                ? "the rasters have"
                                : fmt::format("'{}' has {} by {}, or", first.path, first.size.x, first.size.y));
  check_disk_space(output, 4.0 * pixels / (Tile::steps * Tile::steps) * bytes_per_tile, "import a part of the rasters");
}

std::deque<Raster> read_rasters(const std::vector<std::string>& names, const std::filesystem::path& output,
                                const ImportOptions& options, SampleStore& store, const tiles::WorkerPool& workers,
                                const Notifier& notify) {
  std::deque<Raster> rasters = open_rasters(names, options, store, notify);
  check_pixels(rasters, output);
  if (options.plane && !options.is_heightmap()) move_to_plane(rasters, options.center);
  // The rasters are scanned in parallel, and their messages are then sent in order.
  std::vector<std::vector<std::pair<std::string, bool>>> notices(rasters.size());
  workers.start("Reading", rasters.size());
  workers.map_in_order(0, rasters.size(), [&](std::size_t index, int /*thread*/) {
    const auto keep = [&](const std::string& text, bool warning) { notices[index].emplace_back(text, warning); };
    rasters[index].scan(Notifier{keep});
    return std::string();
  });
  for (const auto& raster_notices : notices) {
    for (const auto& [text, warning] : raster_notices) notify.send(text, warning);
  }
  return rasters;
}

/// Joins the rasters that share a pixel grid into mosaics, and skips rasters that are entirely void. The result is
/// sorted from coarsest to finest.
std::list<Mosaic> group_into_mosaics(const std::deque<Raster>& rasters, const ImportOptions& options, int threads,
                                     const Notifier& notify) {
  std::list<Mosaic> mosaics;
  for (const Raster& raster : rasters) {
    if (raster.heights.span() < 0.0) continue;
    if (std::ranges::none_of(mosaics, [&](Mosaic& mosaic) { return mosaic.add(raster); }))
      mosaics.emplace_back(raster, threads);
  }
  if (mosaics.empty()) {
    throw_error("'{}' has no heights: every pixel is nodata{}", rasters.front().path,
                rasters.size() > 1 ? ", as in the other rasters" : "");
  }
  for (Mosaic& mosaic : mosaics) mosaic.finish(options.blend, notify);
  // Rounding the resolution lets mosaics that are about equally fine keep their order from the command line.
  const auto coarseness = [](const Mosaic& mosaic) { return std::round(4.0 * std::log2(mosaic.spacing())); };
  mosaics.sort([&](const Mosaic& a, const Mosaic& b) { return coarseness(a) > coarseness(b); });
  return mosaics;
}

/// Rejects mosaics whose resolutions are too far apart, or that will not fit on the disk. They must be sorted from
/// coarsest to finest.
void check_size(const std::list<Mosaic>& mosaics, double node_spacing, const std::filesystem::path& output) {
  double needed = 0.0;
  double apart = 0.0;
  for (const Mosaic& mosaic : mosaics) {
    needed += mosaic.area() / std::pow(node_spacing * Tile::steps, 2);
    apart += mosaic.area() / std::pow(mosaic.node_spacing() * Tile::steps, 2);
  }
  if (needed > max_size_ratio * apart && needed > 20000.0) {
    throw_error(
        "'{}' has pixels of {:.4g} m, and '{}' of {:.4g} m, which is too far apart for one file. Import "
        "each into its own, and give the body a layer for each, the coarser first",
        mosaics.front().first().path, mosaics.front().spacing(), mosaics.back().first().path, mosaics.back().spacing());
  }
  check_disk_space(output, needed * bytes_per_tile * 4 / 3, "import a part of the rasters");
}

/// Writes each tile for which `make` returns bytes, and returns the cells of those tiles.
std::vector<Cell> write_level(const std::vector<Cell>& cells, elevation::FileWriter& writer,
                              const tiles::WorkerPool& workers,
                              const std::function<std::string(const Cell&, int)>& make) {
  std::vector<Cell> written;
  workers.map_in_order(
      0, cells.size(), [&](std::size_t index, int thread) { return make(cells[index], thread); },
      [&](std::size_t index, const std::string& bytes) {
        if (bytes.empty()) return;
        writer.add(bytes);
        written.push_back(cells[index]);
      });
  return written;
}

/// Returns the distinct parents of cells that are sorted by id, an order which keeps siblings together.
std::vector<Cell> parents_of(std::vector<Cell> cells) {
  for (Cell& cell : cells) cell = cell.parent();
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return cells;
}

}  // namespace

ImportReport import_rasters(const std::vector<std::string>& names, const std::filesystem::path& output,
                            const ImportOptions& options, const tiles::WorkerPool& workers,
                            const NoticeCallback& notify) {
  start_gdal();
  if (std::filesystem::is_other(output))
    throw_error("cannot write '{}': an elevation file must be a plain file", utf8(output));
  const UnnamedFile file(output);
  SampleStore store(output);
  std::vector<std::string> notes;
  const Notifier notify_once{[&](const std::string& text, bool warning) {
    if (std::ranges::find(notes, text) == notes.end()) notify(notes.emplace_back(text), warning);
  }};
  const std::deque<Raster> rasters = read_rasters(names, output, options, store, workers, notify_once);
  std::list<Mosaic> mosaics = group_into_mosaics(rasters, options, workers.pool.threads(), notify_once);

  const Raster& first = rasters.front();
  elevation::Summary summary{.level = std::ranges::max_element(mosaics, {}, &Mosaic::level)->level(),
                             .radius = first.radius,
                             .spacing = mosaics.back().spacing(),
                             .limited = true};
  if (options.plane) fit_square(mosaics, summary);
  const elevation::Layout layout = summary.layout(Shape::sphere(first.radius));
  ImportReport report{.radius = first.radius, .earth = first.earth, .heights = Range::none()};
  report.spacing = layout.cell_width(summary.level) / Tile::steps;
  summary.unit = std::ldexp(1.0, std::clamp(std::ilogb(report.spacing / 1024), -12, -6));
  check_size(mosaics, report.spacing, output);
  // A heightmap is usually fictional terrain, whose heights are above the datum and not above a geoid.
  const Vertical vertical = options.vertical.value_or(options.is_heightmap() ? Vertical::ellipsoid : Vertical::egm96);
  if (first.earth && !options.plane && vertical == Vertical::egm96)
    summary.geoid = std::make_shared<elevation::Geoid>(read_egm96(workers.pool));

  std::vector<Cell> cells;
  for (Mosaic& mosaic : mosaics) mosaic.find_cells(layout, summary.level, cells);
  std::ranges::sort(cells, {}, &Cell::id);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  {
    elevation::FileWriter writer(file.open_database(), summary.unit);
    Resampler resampler(mosaics, layout, summary.geoid.get(), summary.unit);
    const auto make_finest = [&](const Cell& cell, int thread) {
      const std::optional<Tile> tile = resampler.tile(cell, thread);
      return tile ? tile->encode(elevation::zstd_compress) : std::string();
    };
    const auto make_coarser = [&](const Cell& cell, int /*thread*/) {
      Tile tile{.head = {cell}};
      for (int quadrant = 0; quadrant < 4; ++quadrant) {
        const std::string bytes = writer.bytes_of(cell.child(quadrant));
        const std::optional<Tile> child =
            bytes.empty() ? std::nullopt : std::optional(Tile::decode(bytes, elevation::zstd_decompress));
        tile.adopt(quadrant, child ? &*child : nullptr, child ? elevation::digest_of(bytes) : 0);
      }
      return tile.encode(elevation::zstd_compress);
    };
    workers.start("Resampling", cells.size());
    cells = write_level(cells, writer, workers, make_finest);
    if (cells.empty()) throw_error("'{}' has no heights on its body: check its CRS", first.path);
    report.tiles = report.finest_tiles = cells.size();
    for (int level = summary.level - 1; level >= 0; --level) {
      cells = parents_of(std::move(cells));
      workers.start(fmt::format("Level {}", level), cells.size());
      report.tiles += write_level(cells, writer, workers, make_coarser).size();
    }
    writer.finish(summary, notes);
  }
  file.publish();
  for (const Raster& raster : rasters) report.heights.include(raster.heights);
  if (options.plane) report.plane_size = plane_size_for(rasters);
  return report;
}

}  // namespace stillpoint::engine::gis
