#include "ground/layers/elevation_layer.h"

#include <algorithm>

#include "ground/layers/lane_vector.h"

namespace stillpoint::engine::terrain {
namespace {

using elevation::CubePoint;
using elevation::Reader;

/// An octave's amplitude over its wavelength, on the steepest land.
constexpr double detail_steepness = 0.16;
constexpr double finest_detail = 0.04;

Site site_of(const Block& block, int i) { return {{block.site[0][i], block.site[1][i], block.site[2][i]}}; }

/// The coarsest level whose nodes are closer than samples this far apart.
int level_for(const Shape& shape, const Layer& layer, double spacing) {
  const elevation::Layout layout = layer.data->summary().layout(shape);
  int level = 0;
  while (level < layer.data->summary().level && layout.cell_width(level) > 0.7 * spacing * elevation::Tile::steps)
    ++level;
  return level;
}

Reader::Accuracy need_of(const Block& block, double spacing) {
  return spacing > 0.0 ? Reader::Accuracy::rough : block.insists ? Reader::Accuracy::urgent : Reader::Accuracy::exact;
}

/// What the data's heights are measured from.
double base_at(const Layer& layer, const CubePoint& point) {
  const auto& geoid = layer.data->summary().geoid;
  return layer.offset + (geoid ? geoid->at(point) : 0.0);
}

Range on_body(const Layer& layer, const elevation::DataBounds& outline) {
  const auto& geoid = layer.data->summary().geoid;
  return Range{outline.low * layer.scale + layer.offset, outline.high * layer.scale + layer.offset}.widened(
      geoid ? geoid->max_undulation() : 0.0);
}

/// By differences along the body's own axes, which no cube edge or pole disturbs. Their step smooths the data to about
/// the wavelength of the layer that reads the slope.
void lay_slope(const Program& program, int index, double spacing, Block& block) {
  const CompiledLayer& stage = program.stages[index];
  LayerPlanes& planes = block.layers[index];
  const double step = std::max(stage.slope_step, spacing);
  const int level = level_for(program.shape, stage.layer, step / 0.7);
  const elevation::Layout layout = stage.layer.data->summary().layout(program.shape);
  for (int i = 0; i < block.count; ++i) {
    const double weight = block.gate[i];
    if (weight == 0.0) continue;
    const Site site = site_of(block, i);
    const double base = base_at(stage.layer, layout.point(site)) - block.height[i];
    const auto rise = [&](int axis) {
      std::array<elevation::Sample, 2> ends;
      for (int end = 0; end < 2; ++end) {
        Site beside = site;
        beside.at[axis] += end == 0 ? -step : step;
        ends[end] = planes.reader->linear_at(layout.point(beside), level, need_of(block, spacing));
      }
      return ((ends[1].height - ends[0].height) * stage.layer.scale + (ends[1].weight - ends[0].weight) * base) /
             (2.0 * step);
    };
    const Vector<double> own = Vector<double>{rise(0), rise(1), rise(2)}.level(Vector<double>::at(block.up, i));
    ((own - Vector<double>::at(block.slope, i)) * weight).add_to(block.slope, i);
    if (stage.seen_bands > 0)
      (Vector<double>::at(planes.state.slope, i) * block.real_roughness[i]).add_to(block.slope, i);
  }
}

/// No sum of a stage's octaves is larger.
double detail_reach(const CompiledLayer& stage) {
  double reach = 0.0;
  for (const Band& band : stage.bands) reach += band.amplitude * stage.kind.range.high;
  return reach;
}

}  // namespace

void choose_detail(const Shape& shape, Layer& layer) {
  const elevation::Summary& summary = layer.data->summary();
  layer.wavelength = summary.spacing * (summary.layout(shape).radius() / summary.radius);
  layer.amplitude = layer.wavelength * detail_steepness * layer.detail;
  layer.octaves = 0;
  double wavelength = layer.wavelength;
  while (layer.detail > 0.0 && wavelength >= finest_detail && layer.octaves < max_octaves) {
    layer.bands.insert(layer.bands.begin(), {wavelength, 1.0 / elevation::steepening_at(wavelength)});
    ++layer.octaves;
    wavelength *= 0.5;
  }
}

bool read_elevation(const Program& program, int stage, double spacing, Block& block) {
  const Layer& layer = program.stages[stage].layer;
  Reader& reader = *block.layers[stage].reader;
  const int level = level_for(program.shape, layer, spacing);
  const Reader::Accuracy need = need_of(block, spacing);
  block.note(program.stages[stage].readings.sum, block.height);
  if (block.survey != nullptr) block.widen(block.survey->stages[stage].shaped, block.height);
  const elevation::Layout layout = layer.data->summary().layout(program.shape);
  bool any = false;
  for (int i = 0; i < block.used; ++i) {
    const CubePoint point = layout.point(site_of(block, i));
    const elevation::Sample sample = reader.at(point, level, need);
    block.gate[i] = sample.weight;
    block.real_roughness[i] = sample.roughness;
    block.real_height[i] =
        sample.weight > 0.0 ? sample.height * layer.scale + sample.weight * base_at(layer, point) : 0.0;
    any |= sample.weight > 0.0;
  }
  for (Plane* plane : {&block.gate, &block.real_roughness, &block.real_height})
    std::fill(plane->begin() + block.used, plane->begin() + block.count, (*plane)[block.used - 1]);
  return any;
}

void lay_elevation(const Program& program, int stage, const Pass& pass, Block& block) {
  const CompiledLayer& own = program.stages[stage];
  LayerPlanes& planes = block.layers[stage];
  if (own.slope_step > 0.0) lay_slope(program, stage, pass.spacing, block);
  // Where the weight is 1, the layers before it leave no trace, not even of rounding.
  const auto laid = [&block](double before, double detail, int i) {
    return before * (1.0 - block.gate[i]) + (block.real_height[i] + detail * block.real_roughness[i]);
  };
  block.each([laid, &block, &planes](int i) {
    const double height = laid(block.height[i], planes.state.value[i], i);
    planes.output[i] = height - block.height[i];
    planes.output_mark[i] = block.gate[i];
    block.height[i] = height;
  });
  if (pass.wanted == Wanted::heights) return;
  const Plane& broad =
      own.straddles() && pass.steps[stage].end > own.broad_bands ? planes.state.broad : planes.state.value;
  block.each([laid, share = own.broad_bands > 0 ? 1.0 : 0.0, &block, &broad](int i) {
    block.broad_height[i] = laid(block.broad_height[i], broad[i] * share, i);
  });
}

Range elevation_range(const CompiledLayer& stage, const Range& detail) {
  const elevation::DataBounds outline = data_bounds(stage.layer.data->summary(), stage.layer.data->extremes());
  return on_body(stage.layer, outline).widened(outline.roughness * detail.high);
}

Overlay::Overlay(const Program& program, int stage, Reader& reader, const Area& area, double reach, const Range& before)
    : shape_(program.shape),
      stage_(program.stages[stage]),
      reach_(reach),
      curvature_(1.0 / stage_.layer.data->summary().layout(shape_).radius()) {
  const double flattening = program.shape.radius() / program.shape.polar_radius();
  // A coarse pass, and a slope, read nodes that are outside the area.
  const double radius = 1.01 * area.radius + 2.5 * stage_.slope_step;
  outline_ = reader.around({area.center * glm::dvec3(1.0, 1.0, flattening * flattening)}, radius * curvature_);
  if (outline_.most_weight == 0.0) return;
  weight_change_ = std::min(outline_.most_weight - outline_.least_weight, outline_.weight_slope * reach * curvature_);
  const Range own = on_body(stage_.layer, outline_).widened(outline_.roughness * detail_reach(stage_));
  gap_ = std::max(own.high - before.low, before.high - own.low);
}

Slack Overlay::height(const Slack& before, const Slack& detail, double spacing) const {
  if (outline_.most_weight == 0.0) return before;
  const Layer& layer = stage_.layer;
  const bool coarse = spacing > 0.0 && level_for(shape_, layer, spacing) < layer.data->summary().level;
  const double angle = (reach_ + (coarse ? spacing : 0.0)) * curvature_;
  Slack own{.change = std::min(outline_.high - outline_.low, outline_.slope * angle) * layer.scale};
  own.miss =
      coarse || angle == 0.0 ? own.change : std::min(own.change, 0.5 * outline_.bend * angle * angle * layer.scale);
  if (const auto& geoid = layer.data->summary().geoid) {
    const double change = std::min(2.0 * geoid->max_undulation(), geoid->steepest() * angle);
    own.add({change, change}, 1.0);
  }
  own.add(detail, outline_.roughness);
  const double rougher = std::min(outline_.roughness, outline_.roughness_slope * angle);
  // The octaves never all peak at once.
  own.add({rougher, 0.5 * rougher}, 0.5 * detail_reach(stage_));

  const double weight_change =
      coarse ? std::min(outline_.most_weight - outline_.least_weight, outline_.weight_slope * angle) : weight_change_;
  Slack total{weight_change * gap_, weight_change * gap_};
  total.add(before, 1.0 - outline_.least_weight);
  total.add(own, outline_.most_weight);
  return total;
}

double Overlay::turn(double before, double detail) const {
  if (outline_.most_weight == 0.0 || stage_.slope_step == 0.0) return before;
  const double steepest =
      (outline_.slope * stage_.layer.scale / elevation::cubic_steepening + outline_.weight_slope * gap_) * curvature_;
  return before * (1.0 - outline_.least_weight) + detail * outline_.roughness +
         steepest * std::min(2.0, reach_ / stage_.slope_step) + weight_change_ * (steepest + 1.0);
}

}  // namespace stillpoint::engine::terrain
