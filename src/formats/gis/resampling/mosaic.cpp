#include "formats/gis/resampling/mosaic.h"

#include <unordered_set>

#include <fmt/format.h>

#include "base/errors.h"
#include "formats/gis/resampling/void_fill.h"
#include "ground/elevation/summary.h"
#include "ground/elevation/tile.h"

namespace stillpoint::engine::gis {
namespace {

using elevation::Tile;

/// The cover stays full for this many pixels beyond the outermost pixel centers, and then starts to fade.
constexpr float full_cover_margin = 1.5F;

/// Returns the distance between the nodes of level 0 near a site on a unit sphere, along the axis where it is greater.
double root_spacing(const Site& site) {
  const Shape sphere = Shape::sphere(1.0);
  const Cell cell = sphere.cell(site, Tile::depth);
  const auto corner = [&](int i, int j) { return sphere.site(cell.face, cell.face_point(i, j)).at; };
  return std::max(glm::distance(corner(0, 0), corner(1, 0)), glm::distance(corner(0, 0), corner(0, 1)));
}

/// Returns the coarsest level whose nodes are at most `meters` apart near a site of a globe.
int level_for_nodes(const Site& site, double radius, double meters) {
  return static_cast<int>(std::clamp(std::ceil(std::log2(root_spacing(site) * radius / meters)), 0.0, 100.0));
}

// Toward a pole, the columns of a geographic grid converge, but a file has one node spacing for its whole area. These
// are the pixel aspect ratios up to which the nodes follow the columns: always, if the relief needs it, and if it is
// cheap. The ratios are reached at latitudes 60°, 85.2° and 88.2°.
constexpr double usual_aspect = 2.0;
constexpr double needed_aspect = 12.0;
constexpr double cheap_aspect = 32.0;
/// This many tiles take a few seconds, and about 60 MB.
constexpr double cheap_tiles = 4096.0;

/// Returns the shorter side of a pixel, but no less than the longer side divided by `max_aspect`.
double narrow_side(const glm::dvec2& meters, double max_aspect) {
  return std::max(std::min(meters.x, meters.y), std::max(meters.x, meters.y) / max_aspect);
}

/// Converts a slope to a tile's roughness, which is stored as a square root. Even a plain has some roughness, and a
/// slope of 0.35 has about half of the maximum.
float roughness_of(float slope) { return Tile::full_roughness * std::sqrt(0.03F + 0.97F * slope / (slope + 0.35F)); }

}  // namespace

Mosaic::Mosaic(const Raster& first, int threads)
    : parts_{{&first, {{0, 0}, first.size}}}, bounds_(parts_.front().window), projections_(threads) {}

bool Mosaic::add(const Raster& raster) {
  const Raster& base = first();
  const glm::dmat2 pixel_from_crs = glm::inverse(base.crs_from_pixel);
  const glm::dvec2 low = glm::round(pixel_from_crs * (raster.origin - base.origin));
  if (!(glm::length(low) < 5e8)) return false;
  for (const glm::dvec2& corner : {glm::dvec2(0.0), glm::dvec2(raster.size.x, 0.0), glm::dvec2(0.0, raster.size.y)}) {
    if (glm::distance(pixel_from_crs * (raster.origin + raster.crs_from_pixel * corner - base.origin), low + corner) >
        0.01)
      return false;
  }
  if (raster.datum != base.datum || raster.latitude_factor != base.latitude_factor ||
      (raster.placement == Raster::Placement::crs && raster.crs.IsSame(&base.crs) == 0) ||
      (raster.datum == Raster::Datum::other && raster.full_crs.IsSame(&base.full_crs) == 0))
    return false;
  const Window window = Window{{0, 0}, raster.size}.translated(glm::ivec2(low));
  parts_.push_back({&raster, window});
  bounds_ = {glm::min(bounds_.low, window.low), glm::max(bounds_.high, window.high)};
  return true;
}

const Projection& Mosaic::projection(int thread) {
  std::optional<Projection>& slot = projections_[thread];
  if (slot) return *slot;
  const std::scoped_lock lock(mutex_);
  return slot.emplace(first(), (bounds_.low.x + bounds_.high.x - 1) / 2.0);
}

void Mosaic::finish(std::optional<double> blend, const Notifier& notify) {
  const Projection& grid = projection(0);
  if (grid.period() == std::round(grid.period()) && grid.period() < 5e8) period_ = static_cast<int>(grid.period());
  const bool plane = first().placement == Raster::Placement::plane || first().plane_grid;
  int by_rows = 0;
  int by_columns = 0;
  for (const Part& part : parts_) {
    const glm::dvec2 span(part.window.size() - 1);
    std::array<glm::dvec2, 9> pixels{};
    for (int k = 0; k < 9; ++k) pixels[k] = glm::dvec2(part.window.low) + span * glm::dvec2(k % 3 + 1, k / 3 + 1) / 4.0;
    const std::vector<glm::dvec3> sites = grid.sites_of(pixels);
    for (int k = 0; const glm::dvec2& meters : grid.meters_at(pixels)) {
      const Site site{sites[k++]};
      const double longer = std::max(meters.x, meters.y);
      if (std::isnan(meters.x + meters.y) || longer == 0.0) continue;
      if (plane) {
        node_spacing_ = std::min(node_spacing_, narrow_side(meters, needed_aspect) / 2);
      } else {
        by_rows = std::max(by_rows, level_for_nodes(site, first().radius, narrow_side(meters, usual_aspect) / 2));
        by_columns = std::max(by_columns, level_for_nodes(site, first().radius, narrow_side(meters, cheap_aspect) / 2));
      }
      spacing_ = std::max(spacing_, longer);
      area_ += meters.x * meters.y * part.window.size().x * part.window.size().y / 9.0;
    }
  }
  if (spacing_ == 0.0)
    throw_error("'{}' lies nowhere on its body by {}: give the right one with --crs", first().path,
                name_of(first().crs));
  if (!plane) choose_level(by_rows, by_columns, notify);
  blend_ =
      std::clamp(blend ? *blend / spacing_ : std::min(bounds_.size().x, bounds_.size().y) / 8.0, 1.0, max_blend_pixels);
  if (blend && *blend > max_blend_pixels * spacing_) {
    throw_error("--blend {} is past the limit of {} pixels: give {:.0f} at most", *blend, max_blend_pixels,
                std::floor(max_blend_pixels * spacing_));
  }
}

int Mosaic::level_for_relief() {
  int level = 0;
  for (const Part& part : parts_) {
    std::vector<glm::dvec2> pixels;
    for (int row = part.window.low.y; row < part.window.high.y; ++row)
      pixels.emplace_back((part.window.low.x + part.window.high.x - 1) / 2.0, row);
    const std::vector<glm::dvec3> sites = projection(0).sites_of(pixels);
    const std::vector<glm::dvec2> meters = projection(0).meters_at(pixels);
    for (std::size_t row = 0; row < meters.size(); ++row) {
      const glm::dvec2 sides = meters[row];
      if (!(sides.x > 0.0 && std::max(sides.x, sides.y) > usual_aspect * std::min(sides.x, sides.y))) continue;
      // Only the relief along rows has been measured.
      const double columns = sides.x < sides.y ? std::max(0.5F, part.raster->row_node_spacing[row]) : 0.5;
      level =
          std::max(level, level_for_nodes({sites[row]}, first().radius, columns * narrow_side(sides, needed_aspect)));
    }
  }
  return level;
}

void Mosaic::choose_level(int by_rows, int by_columns, const Notifier& notify) {
  if (by_rows > elevation::Summary::max_level) {
    throw_error(
        "'{}' has pixels of {:.2g} m, which is finer than the limit of a billionth of the radius: check its CRS",
        first().path, spacing_);
  }
  const Shape sphere = Shape::sphere(first().radius);
  const int by_relief = std::min(level_for_relief(), elevation::Summary::max_level);
  const int finest = std::min(std::max(by_columns, by_relief), elevation::Summary::max_level);
  // The interior of the rasters always gets the level that it needs. Their polar fringe gets a finer level only while
  // that is cheap, because it enlarges the whole file.
  level_ = std::max(by_rows, std::min(by_columns, by_relief));
  while (level_ < finest && area_ / std::pow(sphere.cell_width(level_ + 1), 2) <= cheap_tiles) ++level_;
  node_spacing_ = sphere.cell_width(level_) / Tile::steps;
  if (level_ < by_relief) {
    notify.note(fmt::format(
        "Nearest to the pole, '{}' has ridges that are narrower than its nodes can follow. To keep them, also "
        "import that part alone, for a layer of its own.",
        first().path));
  }
}

double Mosaic::cover_margin() const {
  // The notch between two rasters may be filled as a void, which extends the cover further.
  return std::max<double>(full_cover_margin + blend_ + 1.0, parts_.size() > 1 ? max_void_radius : 0.0);
}

glm::dvec3 Mosaic::middle() {
  return projection(0).sites_of(std::array{glm::dvec2(bounds_.low + bounds_.high - 1) / 2.0}).front();
}

std::vector<glm::dvec3> Mosaic::outline() {
  constexpr int side = 17;
  const double around = cover_margin() + 2.0;
  std::vector<glm::dvec2> pixels(std::size_t{side} * side);
  for (int k = 0; k < side * side; ++k) {
    const glm::dvec2 share = glm::dvec2(k % side, k / side) / (side - 1.0);
    pixels[k] = glm::mix(glm::dvec2(bounds_.low) - around, glm::dvec2(bounds_.high - 1) + around, share);
  }
  return projection(0).sites_of(pixels);
}

void Mosaic::find_cells(const elevation::Layout& layout, int level, std::vector<Cell>& cells) {
  // The mosaic is sampled at a few points per cell. The neighbors of the cells found are then added, to catch the cells
  // that the mosaic only grazes.
  const double step = std::max(layout.cell_width(level) / spacing_ / 3.0, 0.1);
  const double around = cover_margin();
  std::unordered_set<Cell, CellHash> found;
  for (const Part& part : parts_) {
    const glm::dvec2 size = glm::dvec2(part.window.size()) + 2.0 * around;
    const glm::ivec2 count(glm::max(glm::ceil(size / step), 16.0));
    for (int j = 0; j <= count.y; ++j) {
      std::vector<glm::dvec2> row(count.x + 1);
      for (int i = 0; i <= count.x; ++i)
        row[i] = glm::dvec2(part.window.low) - around + size * glm::dvec2(i, j) / glm::dvec2(count);
      for (const glm::dvec3& site : projection(0).sites_of(row)) {
        if (!std::isnan(site.x)) found.insert(layout.cell({site}, level));
      }
    }
  }
  for (const Cell& cell : std::vector(found.begin(), found.end())) {
    for (const Edge edge : all_edges) {
      const Cell next = layout.neighbor(cell, edge).value_or(cell);
      found.insert({next, layout.neighbor(next, all_edges[(static_cast<int>(edge) + 1) % 4]).value_or(cell)});
    }
  }
  cells_.assign(found.begin(), found.end());
  std::ranges::sort(cells_);
  cells.insert(cells.end(), cells_.begin(), cells_.end());
}

template <class Visit>
void Mosaic::for_each_part(const Window& window, const Visit& visit) const {
  for (const Part& part : parts_) {
    if (part.window.high.y <= window.low.y || part.window.low.y >= window.high.y) continue;
    const auto turns = [this](int columns) { return period_ == 0 ? 0 : columns / period_; };
    for (int turn = turns(window.low.x - part.window.high.x); turn <= turns(window.high.x - part.window.low.x);
         ++turn) {
      const Window placed = part.window.translated({turn * period_, 0});
      if (!placed.intersection(window).empty()) visit(*part.raster, placed);
    }
  }
}

bool Mosaic::may_cover_block(const glm::ivec2& block) const {
  constexpr int around = static_cast<int>(max_void_radius) + 2;
  bool any = false;
  for_each_part({block * Block::pixels - around, (block + 1) * Block::pixels + around},
                [&](const Raster& /*raster*/, const Window& /*placed*/) { any = true; });
  return any;
}

std::vector<float> Mosaic::read(const Window& window) {
  const int stride = window.size().x;
  std::vector<float> heights(static_cast<std::size_t>(stride) * window.size().y, NAN);
  const std::scoped_lock lock(mutex_);
  for_each_part(window, [&](const Raster& raster, const Window& placed) {
    std::shared_ptr<GDALDataset> dataset = open_.find(&raster);
    if (!dataset) open_.add(&raster, dataset = raster.open());
    const Window common = placed.intersection(window);
    const glm::ivec2 at = common.low - window.low;
    raster.read(*dataset, common.translated(-placed.low), &heights[at.y * stride + at.x], stride);
  });
  return heights;
}

Mosaic::Block Mosaic::block(const glm::ivec2& place, int thread) {
  const glm::ivec2 low = place * Block::pixels;
  int margin = Block::ring + 2;
  std::vector<float> heights = read({low - margin, low + Block::pixels + margin});
  VoidDistances distances;
  if (std::ranges::any_of(heights, [](float height) { return std::isnan(height); })) {
    margin = fill_margin;
    heights = read({low - margin, low + Block::pixels + margin});
    if (std::ranges::all_of(heights, [](float height) { return std::isnan(height); })) return {};
    distances = fill_voids(heights, Block::pixels + 2 * margin);
  }

  std::vector<glm::dvec2> middles(Block::side);
  for (int row = 0; row < Block::side; ++row) middles[row] = low + glm::ivec2(Block::pixels / 2, row - Block::ring);
  const std::vector<glm::dvec2> meters = projection(thread).meters_at(middles);
  const int stride = Block::pixels + 2 * margin;
  Block block;
  block.roughness.resize(std::size_t{Block::side} * Block::side);
  for (int row = 0; row < Block::side; ++row) {
    const int start = (margin - Block::ring + row) * stride + margin - Block::ring;
    const float* const row_heights = &heights[start];
    block.heights.insert(block.heights.end(), row_heights, row_heights + Block::side);
    const glm::dvec2 run =
        std::isnan(meters[row].x + meters[row].y) ? glm::dvec2(spacing_) : glm::max(meters[row], 0.05 * spacing_);
    const glm::vec2 factor = 0.5 * elevation::steepening_at(spacing_) / run;
    float* const roughness = &block.roughness[row * Block::side];
    for (int i = 0; i < Block::side; ++i) {
      const float along = (row_heights[i + 1] - row_heights[i - 1]) * factor.x;
      const float across = (row_heights[i + stride] - row_heights[i - stride]) * factor.y;
      roughness[i] = roughness_of(std::sqrt(along * along + across * across));
    }
    for (int k = start; k < start + Block::side && !distances.to_data.empty(); ++k) {
      block.to_data.push_back(distances.to_data[k]);
      block.cover.push_back(
          std::clamp(1.0F - (distances.to_border[k] - full_cover_margin) / static_cast<float>(blend_), 0.0F, 1.0F));
    }
  }
  return block;
}

}  // namespace stillpoint::engine::gis
