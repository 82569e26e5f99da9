// The kinds `landform` and `stamp`, which add a `Landform` to the ground at one place. Later layers see its slope, so
// erosion works on it. Before a drainage layer it adds nothing by itself, because the network takes it in
// (ground/drainage/local_network.h).

#include "ground/landforms/landform.h"

#include <algorithm>

#include "base/random.h"
#include "ground/landforms/place_keys.h"
#include "ground/layers/lane_vector.h"
#include "ground/layers/overlay_kind.h"

namespace stillpoint::engine::terrain {
namespace {

using world_file::Table;
using world_file::Value;

constexpr std::size_t max_path_points = 256;
/// No landform reaches farther from its center or its path than this share of a globe's radius.
constexpr double max_width_share = 0.5;

/// Returns the step of the differences that give the slope to later layers. Differences vary smoothly even where the
/// true slope jumps, as it does inside the bend of a path, and where gullies would otherwise tear.
double slope_step_of(const CompiledLayer& layer) { return 0.25 * layer.definition.landform->detail; }

class PlacedKind : public OverlayKind {
 public:
  [[nodiscard]] KindTraits traits() const override { return {.mark_range = {0.0, 1.0}, .is_placed = true}; }

  void prepare(const Table& table, const GroundDefinition& so_far, const GroundFiles& files,
               Layer& layer) const override {
    layer.landform = read(table, so_far, files, layer);
    layer.wavelength = 2.0 * layer.landform->detail;
    layer.amplitude = 0.0;
    layer.octaves = 0;
  }

  void add_octave(const CompiledLayer& /*layer*/, const Octave& /*octave*/, Block& /*block*/,
                  LayerState& /*state*/) const override {}

  bool find_coverage(const Program& program, int index, double /*spacing*/, Block& block) const override {
    Aabb<glm::dvec3> bounds;
    for (int i = 0; i < block.used; ++i) bounds.include(block.site_at(i).at);
    const CompiledLayer& layer = program.layers[index];
    // A coarser pass than the last applies the layer whatever this returns.
    return layer.definition.landform->is_near(block.site_at(0),
                                              glm::length(bounds.size()) + 2.0 * slope_step_of(layer));
  }

  void apply(const Program& program, int index, const Pass& pass, Block& block) const override {
    const CompiledLayer& layer = program.layers[index];
    const Landform& landform = *layer.definition.landform;
    LayerPlanes& planes = block.layers[index];
    const double step = slope_step_of(layer);
    const bool adds = index >= program.first_visible;
    for (int i = 0; i < block.count; ++i) {
      const Site site = block.site_at(i);
      const Landform::Sample sample = landform.at(site);
      planes.output[i] = sample.height;
      planes.output_mark[i] = sample.mark;
      if (!adds) continue;
      block.height[i] += sample.height;
      if (pass.wanted != Wanted::heights) block.landform_height[i] += sample.height;
      if (layer.slope_step == 0.0 || !landform.is_near(site, 2.0 * step)) continue;
      // The corners of a tetrahedron on the body's axes give a gradient with no trouble at a pole.
      const glm::dvec3 up = program.shape.up(site);
      glm::dvec3 slope(0.0);
      for (const glm::dvec3& corner : {glm::dvec3(1, 1, 1), {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}) {
        const glm::dvec3 level = corner - up * glm::dot(corner, up);
        slope += level * (landform.at({site.at + level * step}).height - sample.height);
      }
      (Vector<double>{slope.x, slope.y, slope.z} * (0.25 / step)).add_to(block.slope, i);
    }
  }

  [[nodiscard]] OverlayRanges ranges(const Program& program, int index, const Range& /*octaves*/,
                                     const Range& before) const override {
    const Range& own = program.layers[index].definition.landform->heights;
    return {{before.low + own.low, before.high + own.high}, own};
  }

  [[nodiscard]] OverlayBounds bound(const Program& program, int index, const Block& /*block*/,
                                    const OverlayInput& input) const override {
    const CompiledLayer& layer = program.layers[index];
    const Landform& landform = *layer.definition.landform;
    const Site site = program.shape.locate(input.area.center).site;
    const double step = layer.slope_step > 0.0 ? slope_step_of(layer) : 0.0;
    const double radius = 1.01 * input.area.radius + 2.0 * step;
    OverlayBounds bounds{input.height, 0.0, input.slope, ErrorBound{}};
    if (!landform.is_near(site, radius)) return bounds;
    const Landform::Steepness steepness = landform.steepness(site, radius);
    const double change = std::min(steepness.height * input.radius, landform.heights.span());
    bounds.output = {change, change};
    bounds.height.add(*bounds.output, 1.0);
    bounds.mark = std::min(steepness.mark * input.radius, 1.0);
    if (step > 0.0) bounds.slope += steepness.height * std::min(2.0, 2.0 * input.radius / step);
    return bounds;
  }

 protected:
  [[nodiscard]] virtual std::shared_ptr<const Landform> read(const Table& table, const GroundDefinition& so_far,
                                                             const GroundFiles& files, const Layer& layer) const = 0;

  static double max_width(const Shape& shape) { return shape.radius() * (shape.flat() ? 4.0 : max_width_share); }
};

class ProfileKind final : public PlacedKind {
 public:
  [[nodiscard]] std::string_view name() const override { return "landform"; }
  [[nodiscard]] std::vector<KindKey> keys() const override {
    return {KindKey("irregularity", &ProfileKind::irregularity_, {0.0, 1.0}).hashed_through_layer()};
  }
  [[nodiscard]] std::vector<std::string_view> prepared_keys() const override { return {"at", "path", "profile"}; }

 private:
  [[nodiscard]] std::shared_ptr<const Landform> read(const Table& table, const GroundDefinition& so_far,
                                                     const GroundFiles& /*files*/, const Layer& layer) const override {
    const std::vector<Site> path = read_place_or_path(table, so_far.shape, max_path_points);
    constexpr std::string_view example = "[[0, 1800], [600, 2000], [15000, 0]]";
    const Value value = table.require("profile", example);
    std::vector<Knot> profile = read_knots(value, 2, {-max_height, max_height}, example);
    if (profile.front().x < 0.0 || profile.back().x > max_width(so_far.shape))
      value.fail("the first numbers of 'profile' are distances: keep them from 0 to {} m", max_width(so_far.shape));
    if (profile.back().y != 0.0)
      value.fail("'profile' must end at a height of 0, where it meets the ground around it, as in {}", example);
    Hasher seed;
    seed.add_bits(so_far.seed).add_bits(layer.seed.value_or(0));
    if (!layer.seed) seed.add_text(layer.seed_text.empty() ? layer.name : layer.seed_text);
    return table.value().with_location(
        [&] { return profiled_landform(so_far.shape, path, std::move(profile), irregularity_, seed.value()); });
  }

  double irregularity_ = 0.5;
};

class StampKind final : public PlacedKind {
 public:
  [[nodiscard]] std::string_view name() const override { return "stamp"; }
  [[nodiscard]] std::vector<KindKey> keys() const override {
    return {KindKey("heightmap", &StampKind::file_, {}, "\"crater.png\"").hashed_through_layer()};
  }
  [[nodiscard]] std::vector<std::string_view> prepared_keys() const override {
    return {"at", "extent", "heading", "amplitude", "offset", "falloff"};
  }

 private:
  [[nodiscard]] std::shared_ptr<const Landform> read(const Table& table, const GroundDefinition& so_far,
                                                     const GroundFiles& files, const Layer& /*layer*/) const override {
    StampOptions options{.center = read_coordinates(table.require("at", "[46.5, 8.0]"), so_far.shape),
                         .extent = table.require("extent", "5000").number({1.0, 2.0 * max_width(so_far.shape) / 1.5}),
                         .amplitude = table.require("amplitude", "600").number({-max_height, max_height})};
    table.read("heading", options.heading);
    table.read("offset", options.offset, {-max_height, max_height});
    const auto heightmap = table.require("heightmap", "").with_location([&] { return files.heightmap(file_); });
    const double shorter =
        options.extent * std::min(heightmap->width, heightmap->height) / std::max(heightmap->width, heightmap->height);
    options.falloff = 0.15 * shorter;
    table.read("falloff", options.falloff, {0.001 * shorter, 0.5 * shorter});
    return stamped_landform(so_far.shape, heightmap, options);
  }

  std::string file_;
};

}  // namespace

std::shared_ptr<LayerKind> make_landform_kind() { return std::make_shared<ProfileKind>(); }
std::shared_ptr<LayerKind> make_stamp_kind() { return std::make_shared<StampKind>(); }

}  // namespace stillpoint::engine::terrain
