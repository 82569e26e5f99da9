// The `drainage` kind, which replaces the earlier layers with a landscape that drains. They are sampled once, when the
// ground is built, and steer a network of rivers (ground/drainage/). docs/drainage.md has the method.

#include "base/toml_table.h"
#include "ground/drainage/valleys.h"
#include "ground/layers/lane_vector.h"
#include "ground/layers/overlay_kind.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine::terrain {
namespace {

/// Without the key `relief`, it is this plus the height above the sea over `height_of_ranges`.
constexpr double lowland_relief = 0.15;
constexpr double height_of_ranges = 3500.0;
/// Without the key `rain`, this many meters run off in a year.
constexpr double temperate_rain = 0.5;

class Drainage final : public OverlayKind {
 public:
  [[nodiscard]] std::string_view name() const override { return "drainage"; }

  [[nodiscard]] std::vector<KindKey> keys() const override {
    return {KindKey("relief", &Drainage::relief_, {0.0, 1.0}).or_number(&Drainage::even_relief_),
            KindKey("rain", &Drainage::rain_, {0.0, 10.0}).or_number(&Drainage::even_rain_),
            {"runoff", &Drainage::runoff_, {0.0, 10.0}},
            {"lakes", &Drainage::lakes_, {0.0, 10.0}},
            {"spacing", &Drainage::spacing_, {0.0, 1e7}}};
  }

  [[nodiscard]] KindTraits traits() const override { return {.mark_range = {0.0, 1.0}, .replaces_ground = true}; }

  void prepare(const world_file::Table& table, const GroundDefinition& so_far, const GroundFiles& /*files*/,
               Layer& layer) const override {
    for (const auto& [key, sum] : {std::pair("relief", &relief_), {"rain", &rain_}}) {
      if (std::ranges::any_of(*sum, [](const Term& term) { return term.signal.source == Signal::Source::slope; }))
        table.require(key, "").fail("'{}' cannot read the slope, which the drainage itself shapes: use another signal",
                                    key);
    }
    // The smooth surface has no shorter wavelength than this.
    layer.wavelength = 3.0 * drainage::finest_spacing * drainage::Scale(so_far.shape, spacing_).unit;
    layer.amplitude = 0.0;
    layer.octaves = 0;
  }

  /// A later layer fades out toward the water, over a distance that keeps its slope there moderate.
  [[nodiscard]] std::optional<Mask> mask_for_later(const Layer& own, int index, const Layer& later) const override {
    const double range = drainage::bank_range;
    const double unit = own.wavelength / (3.0 * drainage::finest_spacing);
    double size = 0.0;
    for (const Knot& knot : later.curve) size = std::max(size, std::abs(knot.y));
    if (later.curve.empty())
      size = std::abs(later.amplitude) + std::abs(later.offset) + (later.input.empty() ? 0.0 : 1e4);
    const double start = 1.5 * drainage::bank_margin;
    const double end = std::min(start + std::max(5.0 * size / unit, 3.0), 0.98 * range);
    return Mask{.of = {{{Signal::Source::mark, index}}}, .from = 1.0 - start / range, .to = 1.0 - end / range};
  }

  void build(const Ground& ground, int index, Program& program) const override {
    const drainage::Scale scale(program.shape, spacing_);
    const std::optional<double>& sea = ground.definition().sea_level;
    const Sum height{{{Signal::Source::height}}};
    const std::array<const Sum*, 3> sums{&height, &relief_, &rain_};
    Sampler sampler(ground);
    const auto steer = [&](std::span<const Site> sites, std::span<drainage::Steering> found) {
      const std::vector<double> values = sampler.sums_before(index, sums, sites, scale.spacing(0) * scale.unit / 2);
      for (std::size_t k = 0; k < sites.size(); ++k) {
        const double* own = &values[sums.size() * k];
        const double above_sea = (own[0] - sea.value_or(0.0)) / scale.unit;
        const double relief = even_relief_ >= 0.0 ? even_relief_ : lowland_relief + above_sea / height_of_ranges;
        const double rain = even_rain_ >= 0.0 ? even_rain_ : temperate_rain;
        found[k] = {own[0], relief_.empty() ? relief : own[1], (rain_.empty() ? rain : own[2]) * runoff_};
      }
    };
    drainage::Network::Options options{program.layers[index].seed, sea, lakes_};
    for (const CompiledLayer& earlier : std::span(program.layers).first(index)) {
      if (earlier.definition.landform) options.landforms.push_back(earlier.definition.landform);
    }
    program.drainage = std::make_shared<drainage::Network>(program.shape, scale, options, steer);
  }

  void add_octave(const CompiledLayer& /*layer*/, const Octave& /*octave*/, Block& /*block*/,
                  LayerState& /*state*/) const override {}

  bool find_coverage(const Program& /*program*/, int /*index*/, double /*spacing*/, Block& /*block*/) const override {
    return true;
  }

  void apply(const Program& program, int index, const Pass& pass, Block& block) const override {
    LayerPlanes& planes = block.layers[index];
    const bool wants_slope = program.layers[index].slope_step > 0.0;
    drainage::ValleySample sample;
    for (int i = 0; i < block.count; ++i) {
      if (i < block.used) block.valleys->sample(block.site_at(i), pass.spacing, wants_slope, block.wants_flow, sample);
      block.height[i] = block.landform_height[i] = sample.height;
      planes.output[i] = sample.above_water;
      planes.output_mark[i] = sample.mark;
      Vector<double>{sample.slope.x, sample.slope.y, sample.slope.z}.store(block.slope, i);
      block.water[i] = sample.water;
    }
  }

  [[nodiscard]] OverlayRanges ranges(const Program& program, int /*index*/, const Range& /*octaves*/,
                                     const Range& /*before*/) const override {
    const Range& heights = program.drainage->heights();
    const double unit = program.drainage->unit();
    return {{heights.low * unit, heights.high * unit}, {0.0, heights.span() * unit}};
  }

  [[nodiscard]] OverlayBounds bound(const Program& program, int /*index*/, const Block& block,
                                    const OverlayInput& input) const override {
    const drainage::ValleyBounds found = block.valleys->bound(program.shape.locate(input.area.center).site,
                                                              1.01 * input.area.radius, input.radius, input.spacing);
    // The height of the water that a site drains to has creases everywhere, but is no steeper than the ground.
    return {found.height, found.mark, found.slope, ErrorBound{3.0 * found.height.change, 3.0 * found.height.change}};
  }

 private:
  Sum relief_;
  Sum rain_;
  double even_relief_ = -1.0;
  double even_rain_ = -1.0;
  double runoff_ = 1.0;
  double lakes_ = 1.0;
  double spacing_ = 0.0;
};

}  // namespace

std::shared_ptr<LayerKind> make_drainage_kind() { return std::make_shared<Drainage>(); }

}  // namespace stillpoint::engine::terrain
