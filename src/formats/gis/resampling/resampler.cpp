#include "formats/gis/resampling/resampler.h"

#include <algorithm>

#include "ground/elevation/limited_cubic.h"

namespace stillpoint::engine::gis {
namespace {

using elevation::Tile;
using Block = Mosaic::Block;

/// Projecting every node would be slow. The nodes' pixel coordinates are instead interpolated over squares of this many
/// steps, from 3 by 3 exact points. A square is projected exactly if that is off by more than `tolerance`, in pixels
/// and in meters of datum shift.
constexpr int square_steps = 32;
constexpr double tolerance = 0.005;
/// The lattice has an extra square beyond each edge of a tile, for the tile's ring.
constexpr int lattice_squares = Tile::steps / square_steps + 2;
constexpr int lattice_side = 2 * lattice_squares + 1;

Site site_of(const elevation::Layout& layout, const Cell& cell, const glm::ivec2& node) {
  return layout.site(cell.face, cell.face_point(1.0 * node.x / Tile::steps, 1.0 * node.y / Tile::steps));
}

/// Evaluates the parabola through three points that are `stride` elements apart, at a step of their square.
glm::dvec3 parabola(const glm::dvec3* first, int stride, int step) {
  const double t = 2.0 * step / square_steps - 1.0;
  return first[0] * (0.5 * t * (t - 1.0)) + first[stride] * (1.0 - t * t) + first[2 * stride] * (0.5 * t * (t + 1.0));
}

std::array<glm::dvec3, 3> row_of(const glm::dvec3* corner, int step) {
  return {parabola(corner, lattice_side, step), parabola(corner + 1, lattice_side, step),
          parabola(corner + 2, lattice_side, step)};
}

/// Returns the pixel coordinates of each of a tile's nodes. Neighboring tiles agree on them, because the squares are
/// aligned across a whole face, and the nodes that two faces share are projected exactly.
std::vector<glm::dvec3> project_nodes(const Projection& projection, const elevation::Layout& layout, const Cell& cell) {
  constexpr std::array<glm::ivec2, 2> trials{{{7, 7}, {25, 25}}};
  std::vector<glm::dvec3> known;
  known.reserve(std::size_t{lattice_side} * lattice_side);
  const auto site_at = [&](const glm::ivec2& node) { return site_of(layout, cell, node).at; };
  for (int k = 0; k < lattice_side * lattice_side; ++k)
    known.push_back(site_at((glm::ivec2(k % lattice_side, k / lattice_side) - 2) * (square_steps / 2)));
  const auto low_node = [](int k) { return (glm::ivec2(k % lattice_squares, k / lattice_squares) - 1) * square_steps; };
  for (int k = 0; k < lattice_squares * lattice_squares; ++k) {
    for (const glm::ivec2& trial : trials) known.push_back(site_at(low_node(k) + trial));
  }
  projection.to_pixels(known);

  std::vector<glm::dvec3> pixels(Tile::nodes);
  std::vector<int> exact;
  std::vector<glm::dvec3> sites;
  const int last = (1 << cell.level) - 1;
  const auto is_shared = [last](int node, int cell_index) {
    return (node == 0 && cell_index == 0) || (node == Tile::steps && cell_index == last);
  };
  for (int k = 0; k < lattice_squares * lattice_squares; ++k) {
    const glm::dvec3* const corner = &known[2 * (k / lattice_squares * lattice_side + k % lattice_squares)];
    bool smooth = true;
    for (int trial = 0; trial < 2; ++trial) {
      const glm::dvec3 guess = parabola(row_of(corner, trials[trial].y).data(), 1, trials[trial].x);
      smooth &= glm::distance(guess, known[lattice_side * lattice_side + 2 * k + trial]) < tolerance;
    }
    const glm::ivec2 low = low_node(k);
    for (int j = std::max(low.y, -1); j < std::min(low.y + square_steps, Tile::steps + 2); ++j) {
      const std::array<glm::dvec3, 3> row = row_of(corner, j - low.y);
      for (int i = std::max(low.x, -1); i < std::min(low.x + square_steps, Tile::steps + 2); ++i) {
        pixels[Tile::index(i, j)] = parabola(row.data(), 1, i - low.x);
        if (smooth && !is_shared(i, cell.i) && !is_shared(j, cell.j)) continue;
        exact.push_back(Tile::index(i, j));
        sites.push_back(site_at({i, j}));
      }
    }
  }
  projection.to_pixels(sites);
  for (std::size_t k = 0; k < exact.size(); ++k) pixels[exact[k]] = sites[k];
  return pixels;
}

}  // namespace

std::shared_ptr<const Resampler::CachedBlock> Resampler::block(Mosaic& mosaic, const glm::ivec2& place, int thread) {
  if (!mosaic.may_cover_block(place)) return nullptr;
  std::unique_lock lock(mutex_);
  const std::tuple key(&mosaic, place.x, place.y);
  std::shared_ptr<CachedBlock> cached = blocks_.find(key);
  if (!cached) blocks_.add(key, cached = std::make_shared<CachedBlock>());
  lock.unlock();
  std::call_once(cached->computed, [&] {
    cached->block = mosaic.block(place, thread);
    cached->slopes = limited_slopes(cached->block.heights, Block::side);
  });
  return cached->block.heights.empty() ? nullptr : cached;
}

void Resampler::blend_mosaic(Mosaic& mosaic, const Cell& cell, int thread, std::vector<Node>& nodes) {
  const std::vector<glm::dvec3> pixels = project_nodes(mosaic.projection(thread), layout_, cell);
  const auto spacing = static_cast<float>(mosaic.spacing());
  const bool subtracts_geoid = mosaic.first().datum != Raster::Datum::as_given;
  std::vector<int> left;
  left.reserve(Tile::nodes);
  for (int k = 0; k < Tile::nodes; ++k) {
    if (std::abs(pixels[k].x) + std::abs(pixels[k].y) < 1e9) left.push_back(k);
  }
  // The nodes are handled block by block. Around a pole, one row of nodes crosses more blocks than the cache holds.
  while (!left.empty()) {
    const glm::dvec2 place = glm::floor(glm::dvec2(pixels[left.front()]) / double{Block::pixels});
    const std::shared_ptr<const CachedBlock> cached = block(mosaic, place, thread);
    const glm::dvec2 low = place * double{Block::pixels};
    std::erase_if(left, [&](int k) {
      const glm::dvec2 pixel(pixels[k]);
      if (pixel.x < low.x || pixel.y < low.y || pixel.x >= low.x + Block::pixels || pixel.y >= low.y + Block::pixels)
        return false;
      if (!cached) return true;
      const Block& source = cached->block;
      const glm::ivec2 corner = glm::min(glm::ivec2(pixel - low), Block::pixels - 1);
      const glm::dvec2 fraction = pixel - low - glm::dvec2(corner);
      const int index = (corner.y + Block::ring) * Block::side + corner.x + Block::ring;
      const auto linear = [&](const std::vector<float>& of, float otherwise) {
        return of.empty() ? otherwise : static_cast<float>(elevation::bilinear(&of[index], Block::side, fraction));
      };
      const auto knot = [&](int at) {
        const PixelSlopes& slopes = cached->slopes[at];
        return elevation::Knot{source.heights[at], slopes.along_x, slopes.along_y, slopes.twist};
      };
      Node next{elevation::hermite(
                    {knot(index), knot(index + 1), knot(index + Block::side), knot(index + Block::side + 1)}, fraction),
                linear(source.cover, 1.0F), linear(source.roughness, 0.0F), linear(source.to_data, 0.0F) * spacing};
      if (subtracts_geoid)
        next.height -= pixels[k].z + geoid_->at(site_of(layout_, cell, {k % Tile::side - 1, k / Tile::side - 1}));
      Node& node = nodes[k];
      if (node.cover > 0.0F) {
        // Real heights replace filled ones within the width of a pixel. Where both are real, the finer mosaic wins.
        const double ratio = next.to_data / (node.to_data + 0.5F * spacing);
        const double weight = next.cover / (next.cover + node.cover * ratio * ratio * ratio * ratio + 1e-30);
        next = {glm::mix(node.height, next.height, weight), std::max(node.cover, next.cover),
                glm::mix(node.roughness, next.roughness, weight), std::min(node.to_data, next.to_data)};
      }
      if (next.cover > 0.0F || next.to_data < node.to_data) node = next;
      return true;
    });
  }
}

std::optional<Tile> Resampler::tile(const Cell& cell, int thread) {
  std::vector<Node> nodes(Tile::nodes, {.to_data = HUGE_VALF});
  for (Mosaic& mosaic : mosaics_) {
    if (mosaic.may_cover(cell)) blend_mosaic(mosaic, cell, thread, nodes);
  }
  Tile tile{.head = {cell}};
  for (int k = 0; k < Tile::nodes; ++k) {
    const double units = std::clamp<double>(nodes[k].height / unit_, -Tile::max_units, Tile::max_units);
    tile.heights[k] = static_cast<std::int32_t>(units + std::copysign(0.5, units));
    tile.cover[k] = static_cast<std::uint16_t>(nodes[k].cover * Tile::full_cover + 0.5F);
    tile.roughness[k] = static_cast<std::uint8_t>(nodes[k].roughness + 0.5F);
  }
  tile.measure();
  return tile.head.extremes.most_cover > 0 ? std::optional(std::move(tile)) : std::nullopt;
}

}  // namespace stillpoint::engine::gis
