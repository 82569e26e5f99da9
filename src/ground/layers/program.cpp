#include "ground/layers/program.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/random.h"
#include "ground/elevation/pyramid.h"
#include "ground/layers/plan.h"

namespace stillpoint::engine::terrain {
namespace {

/// A float octave's rounding is up to a millionth of its amplitude, which this keeps under 0.3 mm.
constexpr double max_float_amplitude = 256.0;
/// An octave's amplitude times its steepness, up to which 16 bits round it by under 0.07 mm.
constexpr double max_fine_rise = 0.2;
/// A warp would only shear octaves much finer than its own finest, so those skip its cost.
constexpr double warp_reach = 16.0;
constexpr int dragged_octaves = 4;

Kind kind_of(const Layer& layer) {
  switch (layer.kind) {
    case LayerKind::erosion:
      return erosion_kind(layer);
    case LayerKind::craters:
      return craters_kind(layer);
    case LayerKind::dunes:
      return dunes_kind(layer);
    case LayerKind::stones:
      return stones_kind(layer);
    default:
      return fractal_kind(layer);
  }
}

/// Never from the layer's place in the list: adding a layer leaves the others as they were.
std::uint64_t seed_of(const GroundDefinition& definition, const Layer& layer) {
  Hasher digest;
  digest.add_bits(definition.seed);
  if (layer.seed) return digest.add_bits(*layer.seed).value();
  if (!layer.seed_text.empty()) return digest.add_text(layer.seed_text).value();
  if (!layer.name.empty()) return digest.add_text(layer.name).value();
  return digest.add_text(layer_kind_names.at(static_cast<int>(layer.kind))).add_number(layer.wavelength).value();
}

double band_factor(const std::vector<Knot>& knots, double wavelength) {
  if (knots.empty()) return 1.0;
  const auto above = std::find_if(knots.begin(), knots.end(), [&](const Knot& knot) { return knot.x > wavelength; });
  if (above == knots.begin()) return above->y;
  const Knot& below = *(above - 1);
  if (above == knots.end()) return below.y;
  return below.y + (above->y - below.y) * (wavelength - below.x) / (above->x - below.x);
}

void plan_bands(CompiledLayer& stage) {
  const Layer& layer = stage.layer;
  const double finest_warp = layer.warp ? layer.warp->wavelength / (1 << (layer.warp->octaves - 1)) : 0.0;
  double wavelength = layer.wavelength;
  double amplitude = layer.amplitude;
  for (int index = 0; index < layer.octaves; ++index) {
    Band band{.wavelength = wavelength, .amplitude = amplitude * band_factor(layer.bands, wavelength)};
    for (int variant = 0; variant < max_density; ++variant) band.grids[variant] = stage.lattice.octave(index, variant);
    band.warped = layer.warp && (index == 0 || wavelength * warp_reach >= finest_warp);
    band.dragged = layer.drag != 0.0 && index > 0 && index < dragged_octaves;
    if (wavelength >= broad_wavelength) ++stage.broad_bands;
    stage.ladder.set(index, band.grids[0]);
    stage.bands.push_back(band);
    wavelength *= 0.5;
    amplitude *= layer.gain;
  }
}

void add_bends(CompiledLayer& stage) {
  const std::vector<Knot>& curve = stage.layer.curve;
  if (!curve.empty()) stage.shaping_gain = 0.0;
  double slope = 0.0;
  for (std::size_t k = 0; k < curve.size(); ++k) {
    const bool last = k + 1 == curve.size();
    const double after = last ? HUGE_VAL : curve[k + 1].x - curve[k].x;
    const double before = k == 0 ? HUGE_VAL : curve[k].x - curve[k - 1].x;
    const double next_slope = last ? 0.0 : (curve[k + 1].y - curve[k].y) / after;
    stage.bends.push_back({curve[k].x, 0.4 * std::min(before, after), next_slope - slope});
    stage.shaping_gain = std::max(stage.shaping_gain, std::abs(next_slope));
    slope = next_slope;
  }
  if (const auto& terrace = stage.layer.terrace) stage.shaping_gain *= 1.0 + 2.4 * terrace->strength / terrace->cliff;
}

void choose_precisions(CompiledLayer& stage) {
  const Layer& layer = stage.layer;
  // Fine octaves are the last of their layer, so that they are one run. A field may be multiplied by anything.
  bool fine = stage.kind.add_fine != nullptr && !layer.field;
  for (auto band = stage.bands.rbegin(); band != stage.bands.rend(); ++band) {
    const double height = std::abs(band->amplitude) * std::max(stage.shaping_gain, 1.0);
    const bool in_floats =
        band->grids[0].shift <= noise::max_float_shift && std::abs(band->amplitude) <= max_float_amplitude;
    fine &= band->wavelength < broad_wavelength && height * stage.kind.steepness <= max_fine_rise;
    band->precision = fine ? Precision::fine : in_floats ? Precision::floats : Precision::doubles;
  }
}

void find_sources(CompiledLayer& stage, const std::vector<CompiledLayer>& earlier) {
  const Layer& layer = stage.layer;
  stage.reads_slope = layer.kind == LayerKind::erosion;
  const Sum beneath(layer.data ? 1 : 0, Term{{Signal::Source::height}});
  for_each_term(layer.masks, {&layer.input, &layer.relief, &beneath}, [&](const Term& term) {
    const Signal::Source source = term.signal.source;
    if (source == Signal::Source::slope) stage.reads_slope = true;
    if (source == Signal::Source::layer || source == Signal::Source::mark) stage.sources.push_back(term.signal.layer);
    for (int k = 0; source == Signal::Source::height && k < std::ssize(earlier); ++k) {
      if (!earlier[k].layer.field) stage.sources.push_back(k);
    }
  });
}

/// A layer shows its slope down to the wavelength of the next layer that reads slopes. Finer octaves would turn that
/// layer's gullies wherever a patch leaves them out.
void choose_seen_bands(std::vector<CompiledLayer>& stages) {
  double reader_wavelength = HUGE_VAL;
  for (auto stage = stages.rbegin(); stage != stages.rend(); ++stage) {
    for (Band& band : stage->bands) {
      band.seen = stage->kind.has_slope && !stage->layer.field && band.wavelength >= reader_wavelength &&
                  band.precision != Precision::fine;
      if (band.seen) ++stage->seen_bands;
    }
    if (stage->layer.data && reader_wavelength < HUGE_VAL)
      stage->slope_step = std::min(std::max(reader_wavelength / 2, stage->layer.wavelength), 0.1 / stage->curvature);
    if (stage->reads_slope) reader_wavelength = stage->layer.wavelength;
  }
}

void find_runs(CompiledLayer& stage) {
  const auto manner = [](const Band& band) { return std::tie(band.precision, band.warped, band.dragged, band.seen); };
  for (int index = stage.layer.octaves - 1; index >= 0; --index) {
    Band& band = stage.bands[index];
    const bool last =
        index + 1 == stage.layer.octaves || band.dragged || manner(band) != manner(stage.bands[index + 1]);
    band.run_end = last ? index + 1 : stage.bands[index + 1].run_end;
  }
}

}  // namespace

Program::Program(const GroundDefinition& definition)
    : shape(definition.shape), coats(definition.surface.empty() ? default_surface(definition) : definition.surface) {
  const auto note = [this](const Term& term) {
    reads_latitude |= term.signal.source == Signal::Source::latitude;
    reads_distance |= term.signal.source == Signal::Source::distance;
  };
  for (const Layer& layer : definition.layers) {
    const std::uint64_t seed = seed_of(definition, layer);
    CompiledLayer stage{.layer = layer, .kind = kind_of(layer), .lattice = {seed, layer.wavelength}};
    stage.curvature = shape.curvature();
    if (const auto warp = layer.warp) {
      const noise::Lattice lattice(~seed, warp->wavelength);
      for (int index = 0; index < warp->octaves; ++index) stage.warp_grids.push_back(lattice.octave(index));
      stage.warp_lattice = lattice;
    }
    if (layer.data && !geoid) geoid = layer.data->summary().geoid;
    plan_bands(stage);
    add_bends(stage);
    choose_precisions(stage);
    find_sources(stage, stages);
    for_each_term(layer.masks, {&layer.input, &layer.relief}, note);
    reads_slope |= stage.reads_slope;
    // Only a plain sum of noise has no use for it.
    reads_up |= stage.reads_slope || layer.warp || layer.data || stage.kind.has_flow || stage.kind.add_run == nullptr;
    stages.push_back(std::move(stage));
  }
  choose_seen_bands(stages);
  std::ranges::for_each(stages, find_runs);
  exact = single_pass(*this, 0.0, Wanted::heights);
  edit_heights.resize(stages.size(), Range::none());

  for (const MaterialLayer& coat : coats) {
    for_each_term(coat.masks, {&coat.over}, [&](const Term& term) {
      note(term);
      const bool known = std::find(coat_signals.begin(), coat_signals.end(), term.signal) != coat_signals.end();
      if (!known && term.signal.source != Signal::Source::slope) coat_signals.push_back(term.signal);
    });
  }
}

}  // namespace stillpoint::engine::terrain
