#include "ground/query/height_tiles.h"

#include <algorithm>

#include "ground/edits/edit_visibility.h"
#include "ground/layers/segment_bounds.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine {
namespace {

constexpr int node_samples = HeightNode::side * HeightNode::side;
constexpr std::size_t tile_samples = std::size_t{HeightTile::quads + 1} * (HeightTile::quads + 1);
// These were fitted to the ground of the presets. docs/architecture.md, "Queries", gives the results.
/// A node's error is this share of its largest second difference, plus this share of its margin for features that are
/// too small to show in any sample.
constexpr float bend_share = 0.3F;
constexpr float hidden_share = 0.035F;
/// The likely margin is this share of the margin, plus twice the error.
constexpr float likely_share = 0.12F;
/// Noise gives margins of up to this many quad widths. The rest of a larger margin is a wall or a cliff, and counts in
/// full.
constexpr float widths_of_noise = 8.0F;

/// Fits a node's plane and residuals to its samples.
void fit_plane(const std::array<double, node_samples>& heights, HeightNode& node) {
  constexpr int middle = HeightNode::quads / 2;
  constexpr double sum_of_squares = 50.0;
  glm::dvec2 moments(0.0);
  for (int k = 0; k < node_samples; ++k)
    moments += glm::dvec2(k % HeightNode::side - middle, k / HeightNode::side - middle) * (heights[k] - heights[0]);
  node.slope = moments / sum_of_squares;
  std::array<double, node_samples> level{};
  Range range = Range::none();
  for (int k = 0; k < node_samples; ++k) {
    level[k] = heights[k] - glm::dot(glm::dvec2(node.slope), glm::dvec2(k % HeightNode::side, k / HeightNode::side));
    range.include(level[k]);
  }
  node.base = (range.low + range.high) / 2;
  for (int k = 0; k < node_samples; ++k) node.residuals[k] = static_cast<float>(level[k] - node.base);
  node.thickness = static_cast<float>(range.span() * 0.500001);
}

/// Returns the largest second difference of a node's samples along its rows, columns and diagonals.
float greatest_bend(const HeightNode& node) {
  float bend = 0.0F;
  const auto at = [&](int i, int j) { return node.residuals[j * HeightNode::side + i]; };
  for (int line = 0; line < HeightNode::side; ++line) {
    for (int k = 1; k < HeightNode::quads; ++k) {
      bend = std::max({bend, std::abs(at(k - 1, line) - 2.0F * at(k, line) + at(k + 1, line)),
                       std::abs(at(line, k - 1) - 2.0F * at(line, k) + at(line, k + 1))});
      if (line > 0 && line < HeightNode::quads)
        bend = std::max(bend, 0.5F * std::abs(at(k - 1, line - 1) - 2.0F * at(k, line) + at(k + 1, line + 1)));
    }
  }
  return bend;
}

/// Sets the error and the likely margin of a node whose quads are `width` meters wide.
void estimate_error(float width, HeightNode& node) {
  const float wall = std::max(node.margin - widths_of_noise * width, 0.0F);
  const float error = bend_share * greatest_bend(node) + hidden_share * node.margin + wall;
  node.likely_margin = std::min(likely_share * node.margin + 2.0F * error, node.margin);
  // However steep a quad is, its triangles are no farther from the ground than it is wide.
  node.error = std::min({error, node.margin, width});
}

}  // namespace

Range HeightNode::heights() const {
  const double middle = base + 2.0 * slope.x + 2.0 * slope.y;
  return Range{middle, middle}.widened(2.0 * (std::abs(slope.x) + std::abs(slope.y)) + thickness);
}

glm::dvec2 tile_sample(const Cell& tile, int i, int j) {
  return tile.face_point(static_cast<double>(i) / HeightTile::quads, static_cast<double>(j) / HeightTile::quads);
}

void HeightTiles::make_nodes(const Cell& tile, const glm::ivec2& first, int count, HeightNode* nodes) {
  const Shape& shape = ground_.shape();
  const terrain::Program& program = ground_.program();
  const int side = count * HeightNode::quads + 1;
  const auto total = static_cast<std::size_t>(side) * side;
  std::array<Site, tile_samples> sites;
  std::array<double, tile_samples> heights;  // NOLINT(*-member-init): the sampler fills it.
  const glm::ivec2 corner = first * HeightNode::quads;
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i)
      sites[j * side + i] = shape.site(tile.face, tile_sample(tile, corner.x + i, corner.y + j));
  }
  Sampler sampler(ground_);
  sampler.read(std::span(sites).first(total), std::span(heights).first(total), readings_);

  std::array<terrain::Area, std::size_t{HeightTile::nodes_per_side} * HeightTile::nodes_per_side> areas;
  for (int index = 0; index < count * count; ++index) {
    const int start = (index / count * side + index % count) * HeightNode::quads;
    const auto at = [&](int i, int j) { return start + j * side + i; };
    std::array<double, node_samples> own{};
    std::array<const float*, node_samples> readings{};
    for (int k = 0; k < node_samples; ++k) {
      const int sample = at(k % HeightNode::side, k / HeightNode::side);
      own[k] = heights[sample];
      readings[k] = readings_.data() + static_cast<std::ptrdiff_t>(sample) * program.readings;
    }
    HeightNode& node = nodes[index];
    fit_plane(own, node);

    const double diagonal = std::max(glm::distance(sites[at(0, 0)].at, sites[at(4, 4)].at),
                                     glm::distance(sites[at(4, 0)].at, sites[at(0, 4)].at));
    const double angle = diagonal * shape.curvature();
    terrain::Area& area = areas[index];
    area = {shape.point({sites[at(2, 2)], 0.0}), diagonal * (0.55 + 0.2 * angle)};
    sampler.segment_bounds().add(program, readings, area, diagonal * (1.0 + 0.3 * angle) / (2 * HeightNode::quads));
    // Face coordinates are not quite linear on a globe, which moves a sloping triangle sideways.
    node.margin =
        static_cast<float>(angle / 8) * (std::abs(node.slope.x) + std::abs(node.slope.y) + 2 * node.thickness);
  }
  const double width = shape.cell_width(tile.level) / HeightTile::quads;
  for (int index = 0; const float margin : sampler.margins()) {
    HeightNode& node = nodes[index];
    node.margin += margin;
    estimate_error(static_cast<float>(width), node);
    // An edit that is narrower than the quads may lie wholly between the samples.
    if (terrain::unsampled_edits(ground_, areas[index], width).size > 0.0)
      node.error = node.likely_margin = node.margin;
    ++index;
  }
}

std::shared_ptr<const HeightTile> HeightTiles::build(const Cell& cell) {
  const auto tile = std::make_shared<HeightTile>();
  make_nodes(cell, {0, 0}, HeightTile::nodes_per_side, tile->nodes.data());
  tile->area = terrain::Area::around(ground_.shape(), cell);
  tile->area.radius *= 1.0 + tile->area.radius * ground_.shape().curvature();
  return tile;
}

const HeightNode& HeightTiles::make_node(const Cell& tile, int i, int j) {
  make_nodes(tile, {i, j}, 1, &single_);
  return single_;
}

HeightNode HeightTiles::node(const Cell& tile, int i, int j, int threshold) {
  release();
  const HeightTile* const whole = find(tile, threshold);
  return whole != nullptr ? whole->nodes[j * HeightTile::nodes_per_side + i] : make_node(tile, i, j);
}

}  // namespace stillpoint::engine
