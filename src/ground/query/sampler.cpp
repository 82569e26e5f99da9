#include "ground/query/sampler.h"

#include <algorithm>
#include <cassert>

#include "ground/edits/flatten.h"
#include "ground/landforms/path_distance.h"
#include "ground/layers/evaluate.h"
#include "ground/layers/lane_vector.h"
#include "ground/query/workspace.h"
#include "ground/water/water.h"

namespace stillpoint::engine {

using terrain::Block;
using terrain::Extent;
using terrain::Pass;
using terrain::Program;
using terrain::tier_count;
using terrain::Wanted;

namespace {

/// Up to this many sites are faster one at a time, each with its octaves side by side in the lanes.
constexpr std::size_t max_single_sites = 2;

/// Writes one row of sites into a block, from lane `start` on. `along` and `across` are face coordinates, and on a
/// globe `along` is already mapped to the cube.
void place_row(const Shape& shape, int face, std::span<const double> along, double across, Block& block, int start) {
  using Vector = terrain::Vector<double>;
  const auto count = static_cast<int>(along.size());
  const double radius = shape.radius();
  if (shape.flat()) {
    noise::for_lanes(block.simd, count, [=, &block](int i) {
      Vector{along[i] * radius, across * radius, 0.0}.store(block.site, start + i);
    });
    return;
  }
  const auto vector = [](const glm::ivec3& axis) { return Vector{1.0 * axis.x, 1.0 * axis.y, 1.0 * axis.z}; };
  const FaceAxes& axes = face_axes(face);
  const Vector origin = vector(axes.normal) + vector(axes.j) * cube_from_face(across);
  noise::for_lanes(block.simd, count, [=, step = vector(axes.i), &block](int i) {
    const Vector cube = origin + step * along[i];
    (cube * (radius / std::sqrt(cube.dot(cube)))).store(block.site, start + i);
  });
}

/// Copies a block's results into a grid. The materials get heights above the geoid, if there is one.
void store(const Program& program, const Block& block, Wanted wanted, int start, int count, Grid& grid) {
  std::copy_n(block.height.begin(), count, &grid.height[start]);
  if (wanted == Wanted::heights) return;
  std::copy_n(block.landform_height.begin(), count, &grid.landform_height[start]);
  grid.inland_water.resize(program.drainage ? grid.height.size() : 0);
  if (program.drainage) std::copy_n(block.water.begin(), count, &grid.inland_water[start]);
  grid.signals.resize(program.material_signals.size());
  for (std::size_t k = 0; k < grid.signals.size(); ++k) {
    grid.signals[k].resize(grid.height.size());
    noise::for_lanes(block.simd, count,
                     [from = block.plane(program.material_signals[k]).data(), to = &grid.signals[k][start]](int i) {
                       to[i] = static_cast<float>(from[i]);
                     });
    if (!program.geoid || program.material_signals[k].source != Signal::Source::height) continue;
    for (int i = 0; i < count; ++i)
      grid.signals[k][start + i] = static_cast<float>(block.height[i] - program.geoid->at(block.site_at(i)));
  }
}

}  // namespace

void Grid::resize(int new_columns, int new_rows) {
  columns = new_columns;
  rows = new_rows;
  const std::size_t count = static_cast<std::size_t>(columns) * rows;
  for (std::vector<double>& axis : site) axis.resize(count);
  height.resize(count);
  landform_height.resize(count);
}

void Grid::set_site(int column, int row, const Site& value) {
  for (int axis = 0; axis < 3; ++axis) site[axis][row * columns + column] = value.at[axis];
}

Water Grid::water_at(const Ground& ground, int index) const {
  return water_over(ground, site_at(index), height[index], inland_water.empty() ? InlandWater() : inland_water[index]);
}

Sampler::Sampler(const Ground& ground) : ground_(ground), memory_(ground.workspaces().take()) {
  Block& block = memory_->block;
  block.simd = ground.simd();
  block.gradient = &ground.kernels();
  block.layers.resize(ground.program().layers.size());
  block.edits = &ground.edits();
  block.brushes = &ground.brushes();
  block.survey = nullptr;
  block.readings = nullptr;
  block.wants_flow = false;
  if (const auto& network = ground.program().drainage; network && !memory_->valleys)
    block.valleys = &memory_->valleys.emplace(network, ground.simd());
  block.requires_tiles = ground.requires_tiles();
  for (const auto& [index, pyramid] : ground.pyramids()) {
    auto& reader = block.layers[index].reader;
    if (!reader) reader = std::make_unique<elevation::Reader>();
    reader->open(pyramid);
  }
  memory_->segment_bounds.clear();
}

Sampler::~Sampler() { ground_.workspaces().give_back(std::move(memory_)); }

Grid& Sampler::spare_grid() { return memory_->grid; }

terrain::SegmentBounds& Sampler::segment_bounds() { return memory_->segment_bounds; }

std::span<const float> Sampler::margins() { return memory_->segment_bounds.finish(ground_.program(), memory_->block); }

const Block& Sampler::block() const { return memory_->block; }

void Sampler::check_exact() {
  if (!ground_.requires_tiles()) return;
  bool lacked = false;
  for (const auto& [index, pyramid] : ground_.pyramids()) lacked |= block().layers[index].reader->take_missing_flag();
  if (lacked)
    throw Pending("the elevation data there has yet to come from the server: update the client, and ask again");
}

template <class Consume>
void Sampler::run_blocks(const Pass& pass, std::span<const Site> sites, const Consume& consume) {
  Block& block = memory_->block;
  const std::size_t stride = sites.size() <= max_single_sites ? 1 : noise::block_size;
  for (std::size_t start = 0; start < sites.size(); start += stride) {
    const auto count = static_cast<int>(std::min(stride, sites.size() - start));
    for (int i = 0; i < count; ++i) {
      for (int axis = 0; axis < 3; ++axis) block.site[axis][i] = sites[start + i].at[axis];
    }
    evaluate(ground_.program(), pass, count, block);
    consume(start, count);
    if (block.readings != nullptr) block.readings += count * block.reading_count;
  }
  block.survey = nullptr;
  block.readings = nullptr;
  block.wants_flow = false;
  check_exact();
}

void Sampler::run(const Pass& pass, std::span<const Site> sites, std::span<double> heights) {
  assert(sites.size() == heights.size());
  run_blocks(pass, sites,
             [&](std::size_t start, int count) { std::copy_n(block().height.begin(), count, &heights[start]); });
}

void Sampler::waters(std::span<const Site> sites, std::span<Water> waters) {
  memory_->block.wants_flow = true;
  run_blocks(ground_.program().exact, sites, [&](std::size_t start, int count) {
    for (int i = 0; i < count; ++i)
      waters[start + i] = water_over(ground_, sites[start + i], block().height[i], block().water[i]);
  });
}

std::vector<double> Sampler::signals(std::span<const Signal> signals, std::span<const Site> sites, double spacing,
                                     std::span<Water> waters) {
  const Program& program = ground_.program();
  const Shape& shape = program.shape;
  const auto value_of = [&](const Signal& signal, const Site& site, int i) {
    switch (signal.source) {
      case Signal::Source::height:
        return block().height[i] - ground_.geoid_at(site);
      case Signal::Source::latitude:
        return shape.flat() ? 0.0 : std::abs(shape.coordinates(site).lat);
      case Signal::Source::distance:
        return glm::distance(site.at, glm::dvec3(shape.flat() ? 0.0 : shape.radius(), 0.0, 0.0));
      case Signal::Source::path:
        return signal.path->at(site);
      default:
        return block().plane(signal)[i];
    }
  };
  std::vector<double> values;
  values.reserve(signals.size() * sites.size());
  memory_->block.wants_flow = !waters.empty();
  const Pass pass = terrain::partial_pass(program, static_cast<int>(program.layers.size()), spacing, signals);
  run_blocks(pass, sites, [&](std::size_t start, int count) {
    for (int i = 0; i < count; ++i) {
      for (const Signal& signal : signals) values.push_back(value_of(signal, sites[start + i], i));
      if (!waters.empty())
        waters[start + i] = water_over(ground_, sites[start + i], block().height[i], block().water[i]);
    }
  });
  return values;
}

std::vector<double> Sampler::sums_before(int layer, std::span<const Sum* const> sums, std::span<const Site> sites,
                                         double spacing) {
  std::vector<Signal> signals;
  for (const Sum* sum : sums) {
    for (const Term& term : *sum) signals.push_back(term.signal);
  }
  std::vector<double> values(sums.size() * sites.size());
  run_blocks(terrain::partial_pass(ground_.program(), layer, spacing, signals), sites,
             [&](std::size_t start, int count) {
               for (std::size_t k = 0; k < sums.size(); ++k) {
                 evaluate_sum(*sums[k], block(), memory_->block.sum);
                 for (int i = 0; i < count; ++i) values[(start + i) * sums.size() + k] = block().sum[i];
               }
             });
  return values;
}

void Sampler::heights(std::span<const Site> sites, std::span<double> heights, terrain::Survey* survey) {
  memory_->block.survey = survey;
  run(ground_.program().exact, sites, heights);
}

void Sampler::read(std::span<const Site> sites, std::span<double> heights, std::vector<float>& readings) {
  readings.resize(sites.size() * ground_.program().readings);
  memory_->block.readings = readings.data();
  memory_->block.reading_count = ground_.program().readings;
  run(ground_.program().exact, sites, heights);
}

void Sampler::heights_after(int layers, std::span<const Site> sites, std::span<double> heights) {
  Pass pass = ground_.program().exact;
  pass.steps.resize(layers);
  run(pass, sites, heights);
}

std::vector<Sampler::LayerSample> Sampler::layer_samples(int layer, std::span<const Site> sites) {
  const Program& program = ground_.program();
  const int coverage = program.layers[layer].readings.coverage;
  std::vector<LayerSample> samples;
  std::vector<float> readings;
  std::array<double, noise::block_size> found{};
  while (!sites.empty()) {
    // The block must still hold every site of a part once the part is done.
    const std::span part = sites.first(sites.size() <= max_single_sites ? 1 : std::min(sites.size(), found.size()));
    sites = sites.subspan(part.size());
    read(part, std::span(found).first(part.size()), readings);
    for (std::size_t i = 0; i < part.size(); ++i) {
      double weight = layer < program.first_visible ? 0.0
                      : coverage < 0                ? 1.0
                                                    : readings[i * program.readings + coverage];
      const double sum = weight > 0.0 ? block().layers[layer].state.value[i] : 0.0;
      for (std::size_t later = layer + 1; later < program.layers.size(); ++later) {
        if (program.layers[later].overlay != nullptr && !program.layers[later].traits.is_placed)
          weight *= 1.0 - block().layers[later].output_mark[i];
      }
      if (!ground_.edits().empty())
        weight *= unedited_share(ground_.edits(), layer, program.shape.point({part[i], 0.0}));
      samples.push_back({found[i], sum, weight});
    }
  }
  return samples;
}

glm::dvec3 Sampler::warped(int layer, const Site& site) {
  return warped_site(ground_.program(), layer, site, memory_->block);
}

std::vector<double> Sampler::coarse_heights(std::span<const Site> sites, double spacing) {
  std::vector<double> heights(sites.size());
  run(terrain::single_pass(ground_.program(), spacing, Wanted::heights), sites, heights);
  return heights;
}

double Sampler::height(const Site& site) {
  double result = 0.0;
  heights({&site, 1}, {&result, 1});
  return result;
}

void Sampler::sample(Grid& grid, double spacing) {
  Block& block = memory_->block;
  const Pass pass = terrain::single_pass(ground_.program(), spacing, Wanted::heights_and_surface);
  const int total = grid.columns * grid.rows;
  grid.spacing = spacing;
  block.wants_flow = true;
  for (int start = 0; start < total; start += noise::block_size) {
    const int count = std::min(noise::block_size, total - start);
    for (int axis = 0; axis < 3; ++axis) std::copy_n(&grid.site[axis][start], count, block.site[axis].begin());
    evaluate(ground_.program(), pass, count, block);
    store(ground_.program(), block, pass.wanted, start, count, grid);
  }
  check_exact();
}

void Sampler::sample(const Cell& cell, int steps, Wanted wanted, Grid& grid) {
  assert(steps + 3 <= noise::block_size);
  const Program& program = ground_.program();
  const Shape& shape = program.shape;
  Block& block = memory_->block;
  grid.spacing = shape.cell_width(cell.level) / steps;
  const auto passes = terrain::tiered_passes(program, grid.spacing, wanted);
  std::array<Extent, tier_count> extents;
  extents.back() = {-1, steps + 3};
  for (int tier = tier_count - 2; tier >= 0; --tier) extents[tier] = extents[tier + 1].coarser();
  grid.resize(steps + 3, steps + 3);

  for (int tier = 0; tier < tier_count; ++tier) {
    const Pass& pass = passes[tier];
    const Extent extent = extents[tier];
    const double step = std::pow(terrain::tier_ratio, tier_count - 1 - tier) / steps;
    std::vector<double>& along = memory_->along;
    along.resize(extent.size);
    for (int i = 0; i < extent.size; ++i) {
      const double coordinate = cell.face_point((extent.first + i) * step, 0.0).x;
      along[i] = shape.flat() ? coordinate : cube_from_face(coordinate);
    }
    if (!pass.last) memory_->tiers[tier].reset(program, pass, extent, block);

    const int rows_per_block = noise::block_size / extent.size;
    for (int row = 0; row < extent.size; row += rows_per_block) {
      const int rows = std::min(rows_per_block, extent.size - row);
      const int count = rows * extent.size;
      for (int r = 0; r < rows; ++r) {
        place_row(shape, cell.face, along, cell.face_point(0.0, (extent.first + row + r) * step).y, block,
                  r * extent.size);
      }
      const auto resume = [&](int index) { memory_->tiers[tier - 1].resume(index, extent, row, rows, block); };
      block.wants_flow = pass.last && wanted != Wanted::heights;
      evaluate(program, pass, count, block, std::ref(resume));
      if (!pass.last) {
        memory_->tiers[tier].keep(row, rows);
        continue;
      }
      store(program, block, wanted, row * extent.size, count, grid);
      for (int axis = 0; axis < 3; ++axis) {
        std::copy_n(block.site[axis].begin(), count, &grid.site[axis][row * extent.size]);
      }
    }
  }
}

}  // namespace stillpoint::engine
