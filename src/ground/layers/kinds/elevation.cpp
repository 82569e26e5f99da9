// The `elevation` kind, which lays real elevation data over the earlier layers. The data has a weight that is 1 inside
// it and fades to 0 beyond its border, and the height is blended toward the data by that weight. The layer's octaves
// are fBm that adds detail below the data's resolution, scaled by the data's local roughness.

#include <algorithm>

#include "base/toml_table.h"
#include "ground/layers/lane_vector.h"
#include "ground/layers/overlay_kind.h"

namespace stillpoint::engine::terrain {

std::shared_ptr<LayerKind> make_fbm_kind();

namespace {

using elevation::CubePoint;
using elevation::Reader;

/// The amplitude of a detail octave divided by its wavelength, on the steepest land.
constexpr double detail_steepness = 0.16;
/// No detail octave has a shorter wavelength, in meters.
constexpr double finest_detail = 0.04;

/// Returns the coarsest level of the pyramid whose nodes are closer together than samples that are `spacing` apart.
int level_for(const Shape& shape, const Layer& layer, double spacing) {
  const elevation::Layout layout = layer.data->summary().layout(shape);
  int level = 0;
  while (level < layer.data->summary().level && layout.cell_width(level) > 0.7 * spacing * elevation::Tile::steps)
    ++level;
  return level;
}

Reader::Accuracy need_of(const Block& block, double spacing) {
  return spacing > 0.0          ? Reader::Accuracy::rough
         : block.requires_tiles ? Reader::Accuracy::urgent
                                : Reader::Accuracy::exact;
}

/// Returns the height above the datum that the data's heights are measured from.
double base_at(const Layer& layer, const CubePoint& point) {
  const auto& geoid = layer.data->summary().geoid;
  return layer.offset + (geoid ? geoid->at(point) : 0.0);
}

/// Converts the range of the data's own heights to heights above the datum.
Range on_body(const Layer& layer, const elevation::DataBounds& outline) {
  const auto& geoid = layer.data->summary().geoid;
  return Range{outline.low * layer.scale + layer.offset, outline.high * layer.scale + layer.offset}.widened(
      geoid ? geoid->max_undulation() : 0.0);
}

/// Blends the data's slope into the slope that later layers read. It takes central differences along the body's own
/// axes, which have no trouble at a cube edge or a pole. Their step smooths the data to about the wavelength of the
/// layer that reads the slope.
void blend_slope(const Program& program, int index, double spacing, Block& block) {
  const CompiledLayer& layer = program.layers[index];
  const Layer& definition = layer.definition;
  LayerPlanes& planes = block.layers[index];
  const double step = std::max(layer.slope_step, spacing);
  const int level = level_for(program.shape, definition, step / 0.7);
  const elevation::Layout layout = definition.data->summary().layout(program.shape);
  for (int i = 0; i < block.count; ++i) {
    const double weight = block.coverage[i];
    if (weight == 0.0) continue;
    const Site site = block.site_at(i);
    const double base = base_at(definition, layout.point(site)) - block.height[i];
    const auto rise = [&](int axis) {
      std::array<elevation::Sample, 2> ends;
      for (int end = 0; end < 2; ++end) {
        Site beside = site;
        beside.at[axis] += end == 0 ? -step : step;
        ends[end] = planes.reader->linear_at(layout.point(beside), level, need_of(block, spacing));
      }
      return ((ends[1].height - ends[0].height) * definition.scale + (ends[1].weight - ends[0].weight) * base) /
             (2.0 * step);
    };
    const Vector<double> own = Vector<double>{rise(0), rise(1), rise(2)}.level(Vector<double>::at(block.up, i));
    ((own - Vector<double>::at(block.slope, i)) * weight).add_to(block.slope, i);
    if (layer.slope_octaves > 0)
      (Vector<double>::at(planes.state.slope, i) * block.overlay_gain[i]).add_to(block.slope, i);
  }
}

class Elevation final : public OverlayKind {
 public:
  [[nodiscard]] std::string_view name() const override { return "elevation"; }

  [[nodiscard]] std::vector<KindKey> keys() const override {
    return {KindKey("file", &Elevation::file_, {}, "\"alps.elev\"").hashed_through_layer(),
            KindKey("detail", &Elevation::detail_, {0.0, 10.0}).hashed_through_layer(),
            KindKey("scale", &Elevation::scale_, {0.0, 100.0}).hashed_through_layer(),
            KindKey("offset", &Elevation::offset_, {-max_height, max_height}).hashed_through_layer()};
  }

  [[nodiscard]] KindTraits traits() const override {
    KindTraits traits = fbm_->traits();
    traits.mark_range = {0.0, 1.0};
    traits.has_fine = false;  // The octaves are scaled by the data's roughness afterwards.
    return traits;
  }

  void prepare(const world_file::Table& table, const GroundDefinition& so_far, const GroundFiles& files,
               Layer& layer) const override {
    const Shape& shape = so_far.shape;
    const world_file::Value file = table.require("file", "");
    layer.file = file_;
    layer.scale = scale_;
    layer.offset = offset_;
    layer.data = file.with_location([&] { return files.elevation(file_); });
    const elevation::Summary& summary = layer.data->summary();
    if (shape.flat() != summary.plane_center.has_value()) {
      file.fail("'{}' was imported for a {}, and this body is a {}: import it again {} --plane", file_,
                shape.flat() ? "globe" : "plane", shape.flat() ? "plane" : "globe", shape.flat() ? "with" : "without");
    }
    if (const auto& center = summary.plane_center;
        center && std::max(std::abs(center->x), std::abs(center->y)) > shape.radius() + summary.radius) {
      file.fail("'{}' lies around {:.0f}, {:.0f}, which is off this plane: import it again with --center 0,0", file_,
                center->x, center->y);
    }

    // The detail starts at the spacing of the rasters.
    layer.wavelength = summary.spacing * (summary.layout(shape).radius() / summary.radius);
    layer.amplitude = layer.wavelength * detail_steepness * detail_;
    layer.octaves = 0;
    double wavelength = layer.wavelength;
    while (detail_ > 0.0 && wavelength >= finest_detail && layer.octaves < max_octaves) {
      layer.bands.insert(layer.bands.begin(), {wavelength, 1.0 / elevation::steepening_at(wavelength)});
      ++layer.octaves;
      wavelength *= 0.5;
    }
  }

  void add_octave(const CompiledLayer& layer, const Octave& octave, Block& block, LayerState& state) const override {
    fbm_->add_octave(layer, octave, block, state);
  }

  void add_run(const CompiledLayer& layer, int first, int end, Block& block, LayerState& state) const override {
    fbm_->add_run(layer, first, end, block, state);
  }

  bool find_coverage(const Program& program, int index, double spacing, Block& block) const override {
    const Layer& layer = program.layers[index].definition;
    Reader& reader = *block.layers[index].reader;
    const int level = level_for(program.shape, layer, spacing);
    const Reader::Accuracy need = need_of(block, spacing);
    const elevation::Layout layout = layer.data->summary().layout(program.shape);
    bool any = false;
    for (int i = 0; i < block.used; ++i) {
      const CubePoint point = layout.point(block.site_at(i));
      const elevation::Sample sample = reader.at(point, level, need);
      block.coverage[i] = sample.weight;
      block.overlay_gain[i] = sample.roughness;
      block.overlay_height[i] =
          sample.weight > 0.0 ? sample.height * layer.scale + sample.weight * base_at(layer, point) : 0.0;
      any |= sample.weight > 0.0;
    }
    for (Plane* plane : {&block.coverage, &block.overlay_gain, &block.overlay_height}) block.pad(*plane);
    return any;
  }

  void apply(const Program& program, int index, const Pass& pass, Block& block) const override {
    const CompiledLayer& layer = program.layers[index];
    LayerPlanes& planes = block.layers[index];
    if (layer.slope_step > 0.0) blend_slope(program, index, pass.spacing, block);
    // In this form, the earlier layers leave no trace where the weight is 1, not even by rounding.
    const auto blended = [&block](double before, double detail, int i) {
      return before * (1.0 - block.coverage[i]) + (block.overlay_height[i] + detail * block.overlay_gain[i]);
    };
    block.each([blended, &block, &planes](int i) {
      const double height = blended(block.height[i], planes.state.value[i], i);
      planes.output[i] = height - block.height[i];
      planes.output_mark[i] = block.coverage[i];
      block.height[i] = height;
    });
    if (pass.wanted == Wanted::heights) return;
    const bool past_landform = layer.splits_landform() && pass.steps[index].end > layer.landform_octaves;
    const Plane& landform = past_landform ? planes.state.landform : planes.state.value;
    block.each([blended, share = layer.landform_octaves > 0 ? 1.0 : 0.0, &block, &landform](int i) {
      block.landform_height[i] = blended(block.landform_height[i], landform[i] * share, i);
    });
  }

  [[nodiscard]] OverlayRanges ranges(const Program& program, int index, const Range& octaves,
                                     const Range& before) const override {
    const Layer& layer = program.layers[index].definition;
    const elevation::DataBounds outline = data_bounds(layer.data->summary(), layer.data->extremes());
    const Range target = on_body(layer, outline).widened(outline.roughness * octaves.high);
    OverlayRanges result{before, {std::min(target.low - before.high, 0.0), std::max(target.high - before.low, 0.0)}};
    result.heights.include(target);
    return result;
  }

  /// The formulas are in docs/layer-kinds.md, "Overlays".
  [[nodiscard]] OverlayBounds bound(const Program& program, int index, const Block& block,
                                    const OverlayInput& input) const override {
    const CompiledLayer& layer = program.layers[index];
    const elevation::Summary& summary = layer.definition.data->summary();
    // An outline measures distances in radii of the data's layout.
    const double per_meter = 1.0 / summary.layout(program.shape).radius();
    const double flattening = program.shape.radius() / program.shape.polar_radius();
    // A coarse pass and a slope both read nodes outside the area.
    const double search_radius = 1.01 * input.area.radius + 2.5 * layer.slope_step;
    const elevation::DataBounds outline = block.layers[index].reader->around(
        {input.area.center * glm::dvec3(1.0, 1.0, flattening * flattening)}, search_radius * per_meter);
    if (outline.most_weight == 0.0) return {input.height, 0.0, input.slope};

    double max_detail = 0.0;
    for (const Octave& octave : layer.octaves) max_detail += octave.amplitude * layer.traits.range.high;
    const Range target = on_body(layer.definition, outline).widened(outline.roughness * max_detail);
    const double gap = std::max(target.high - input.heights.low, input.heights.high - target.low);

    const bool coarse =
        input.spacing > 0.0 && level_for(program.shape, layer.definition, input.spacing) < summary.level;
    const double angle = (input.radius + (coarse ? input.spacing : 0.0)) * per_meter;
    ErrorBound data{.change = std::min(outline.high - outline.low, outline.slope * angle) * scale_};
    data.error =
        coarse || angle == 0.0 ? data.change : std::min(data.change, 0.5 * outline.bend * angle * angle * scale_);
    if (summary.geoid) {
      const double change = std::min(2.0 * summary.geoid->max_undulation(), summary.geoid->steepest() * angle);
      data.add({change, change}, 1.0);
    }
    data.add(input.octaves, outline.roughness);
    const double roughness_change = std::min(outline.roughness, outline.roughness_slope * angle);
    // Half of the largest detail is enough, because the octaves never all peak at once.
    data.add({roughness_change, 0.5 * roughness_change}, 0.5 * max_detail);

    const double weight_span = outline.most_weight - outline.least_weight;
    const double weight_change = std::min(weight_span, outline.weight_slope * input.radius * per_meter);
    const double border = (coarse ? std::min(weight_span, outline.weight_slope * angle) : weight_change) * gap;
    OverlayBounds bounds{
        {border, border}, input.spacing > 0.0 ? std::min(3.0 * weight_change, 1.0) : weight_change, input.slope};
    bounds.height.add(input.height, 1.0 - outline.least_weight);
    bounds.height.add(data, outline.most_weight);
    if (layer.slope_step == 0.0) return bounds;
    const double steepest =
        (outline.slope * scale_ / elevation::cubic_steepening + outline.weight_slope * gap) * per_meter;
    bounds.slope = input.slope * (1.0 - outline.least_weight) + input.octave_slope * outline.roughness +
                   steepest * std::min(2.0, input.radius / layer.slope_step) + weight_change * (steepest + 1.0);
    return bounds;
  }

 private:
  std::string file_;
  double detail_ = 1.0;
  double scale_ = 1.0;
  double offset_ = 0.0;
  std::shared_ptr<const LayerKind> fbm_ = make_fbm_kind();
};

}  // namespace

std::shared_ptr<LayerKind> make_elevation_kind() { return std::make_shared<Elevation>(); }

}  // namespace stillpoint::engine::terrain
