#include "ground/layers/program.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/random.h"
#include "ground/elevation/pyramid.h"
#include "ground/knots.h"
#include "ground/layers/overlay_kind.h"
#include "ground/layers/plan.h"

namespace stillpoint::engine::terrain {
namespace {

/// A float octave's rounding is up to a millionth of its amplitude, which this keeps under 0.3 mm.
constexpr double max_float_amplitude = 256.0;
/// A fine octave's amplitude times its steepness is at most this, which keeps 16-bit rounding under 0.07 mm.
constexpr double max_fine_rise = 0.2;
/// An octave that is this many times finer than the warp's finest would only be sheared, so it is not warped.
constexpr double warp_depth = 16.0;
constexpr int dragged_octaves = 4;

/// Returns a layer's seed. It never depends on the layer's place in the list, so adding a layer leaves the others as
/// they were.
std::uint64_t seed_of(const GroundDefinition& ground, const Layer& definition) {
  Hasher hasher;
  hasher.add_bits(ground.seed);
  if (definition.seed) return hasher.add_bits(*definition.seed).value();
  if (!definition.seed_text.empty()) return hasher.add_text(definition.seed_text).value();
  if (!definition.name.empty()) return hasher.add_text(definition.name).value();
  return hasher.add_text(definition.kind->name()).add_number(definition.wavelength).value();
}

/// Returns the factor that the key `bands` gives to an octave of this wavelength.
double band_factor(const std::vector<Knot>& knots, double wavelength) {
  return knots.empty() ? 1.0 : interpolate(knots, wavelength);
}

void plan_octaves(CompiledLayer& layer) {
  const Layer& definition = layer.definition;
  const std::optional<Warp>& warp = definition.warp;
  const double finest_warp = warp ? warp->wavelength / (1 << (warp->octaves - 1)) : 0.0;
  const double compression = warp ? 1.0 + 2.0 * warp->octaves * std::abs(warp->amplitude) / warp->wavelength : 1.0;
  double wavelength = definition.wavelength;
  double amplitude = definition.amplitude;
  for (int index = 0; index < definition.octaves; ++index) {
    Octave octave{.wavelength = wavelength, .amplitude = amplitude * band_factor(definition.bands, wavelength)};
    for (int variant = 0; variant < max_grids; ++variant) octave.grids[variant] = layer.lattice.octave(index, variant);
    octave.warped = warp && (index == 0 || wavelength * warp_depth >= finest_warp);
    if (octave.warped) octave.warp_compression = compression;
    octave.dragged = layer.traits.drag != 0.0 && index > 0 && index < dragged_octaves;
    if (wavelength >= landform_wavelength) ++layer.landform_octaves;
    definition.kind->plan_octave(octave);
    layer.octave_table.set(index, octave.grids[0]);
    layer.octaves.push_back(octave);
    wavelength *= 0.5;
    amplitude *= definition.gain;
  }
}

/// Finds the curve's corners and `shaping_gain`. A radius of 0.4 times the shorter side keeps corners from overlapping.
void plan_curve(CompiledLayer& layer) {
  const std::vector<Knot>& curve = layer.definition.curve;
  if (!curve.empty()) layer.shaping_gain = 0.0;
  double slope = 0.0;
  for (std::size_t k = 0; k < curve.size(); ++k) {
    const bool last = k + 1 == curve.size();
    const double after = last ? HUGE_VAL : curve[k + 1].x - curve[k].x;
    const double before = k == 0 ? HUGE_VAL : curve[k].x - curve[k - 1].x;
    const double next_slope = last ? 0.0 : (curve[k + 1].y - curve[k].y) / after;
    layer.corners.push_back({curve[k].x, 0.4 * std::min(before, after), next_slope - slope});
    layer.shaping_gain = std::max(layer.shaping_gain, std::abs(next_slope));
    slope = next_slope;
  }
  if (const auto& terrace = layer.definition.terrace) layer.shaping_gain *= 1.0 + terrace->steepening();
}

void choose_precisions(CompiledLayer& layer) {
  const Layer& definition = layer.definition;
  // Fine octaves are the last of their layer, so that they form one run. A field has none, because whatever reads it
  // may magnify their rounding.
  bool fine = layer.traits.has_fine && !definition.field;
  for (auto octave = layer.octaves.rbegin(); octave != layer.octaves.rend(); ++octave) {
    const double height = std::abs(octave->amplitude) * std::max(layer.shaping_gain, 1.0);
    const bool in_floats =
        octave->grids[0].shift <= noise::max_float_shift && std::abs(octave->amplitude) <= max_float_amplitude;
    fine &= octave->wavelength < landform_wavelength && height * layer.traits.steepness <= max_fine_rise;
    octave->precision = fine ? Precision::fine : in_floats ? Precision::floats : Precision::doubles;
  }
}

/// Calls `visit(term)` for each term of the masks and of the other sums.
template <class Visit>
void for_each_term(const std::vector<Mask>& masks, const std::vector<const Sum*>& sums, const Visit& visit) {
  for (const Mask& mask : masks) std::ranges::for_each(mask.of, visit);
  for (const Sum* sum : sums) std::ranges::for_each(*sum, visit);
}

/// Tells the program to compute a signal that depends only on the site.
void require_signal(Program& program, const Signal& signal) {
  program.reads_latitude |= signal.source == Signal::Source::latitude;
  program.reads_distance |= signal.source == Signal::Source::distance;
  if (signal.path && std::ranges::find(program.paths, signal.path) == program.paths.end())
    program.paths.push_back(signal.path);
}

/// Finds what a layer reads. `program` has the layers before it.
void find_sources(CompiledLayer& layer, Program& program) {
  const Layer& definition = layer.definition;
  for (const KindKey& key : definition.kind->keys()) {
    if (const Sum* sum = key.value_in<Sum>(*definition.kind)) layer.kind_signals.push_back(sum);
  }
  if (layer.traits.replaces_ground) {
    for_each_term({}, std::exchange(layer.kind_signals, {}),
                  [&](const Term& term) { require_signal(program, term.signal); });
    program.first_visible = static_cast<int>(program.layers.size());
    return;
  }
  if (layer.traits.is_placed) return;
  layer.reads_slope = layer.traits.reads_slope;
  layer.starts_from_ground = layer.traits.reads_slope || !layer.kind_signals.empty();

  const Sum height{{{Signal::Source::height}}};
  std::vector<const Sum*> sums = layer.kind_signals;
  sums.push_back(layer.overlay != nullptr ? &height : &definition.input);
  for_each_term(definition.masks, sums, [&](const Term& term) {
    require_signal(program, term.signal);
    if (term.signal.source == Signal::Source::slope) layer.reads_slope = true;
    if (term.signal.is_of_layer()) layer.sources.push_back(term.signal.layer);
    for (int k = program.first_visible; term.signal.source == Signal::Source::height && k < std::ssize(program.layers);
         ++k) {
      if (!program.layers[k].definition.field) layer.sources.push_back(k);
    }
  });
}

/// A layer exports its slope down to the wavelength of the next layer that reads slopes. If finer octaves counted, that
/// layer's gullies would change direction wherever a patch leaves those octaves out.
void choose_exported_slopes(std::vector<CompiledLayer>& layers) {
  double reader_wavelength = HUGE_VAL;
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    for (Octave& octave : layer->octaves) {
      octave.exports_slope = layer->traits.has_slope && !layer->definition.field &&
                             octave.wavelength >= reader_wavelength && octave.precision != Precision::fine;
      if (octave.exports_slope) ++layer->slope_octaves;
    }
    if (layer->overlay != nullptr && reader_wavelength < HUGE_VAL)
      layer->slope_step =
          std::min(std::max(reader_wavelength / 2, layer->definition.wavelength), 0.1 / layer->curvature);
    if (layer->traits.replaces_ground) reader_wavelength = HUGE_VAL;
    if (layer->reads_slope) reader_wavelength = layer->definition.wavelength;
  }
}

void find_runs(CompiledLayer& layer) {
  const auto manner = [](const Octave& octave) {
    return std::tie(octave.precision, octave.warped, octave.dragged, octave.exports_slope);
  };
  for (int index = layer.definition.octaves - 1; index >= 0; --index) {
    Octave& octave = layer.octaves[index];
    const bool last =
        index + 1 == layer.definition.octaves || octave.dragged || manner(octave) != manner(layer.octaves[index + 1]);
    octave.run_end = last ? index + 1 : layer.octaves[index + 1].run_end;
  }
}

}  // namespace

Program::Program(const GroundDefinition& ground)
    : shape(ground.shape), materials(ground.surface.empty() ? default_materials(ground) : ground.surface) {
  for (const Layer& definition : ground.layers) {
    const std::uint64_t seed = seed_of(ground, definition);
    CompiledLayer layer{.definition = definition,
                        .traits = definition.kind->traits(),
                        .seed = seed,
                        .lattice = {seed, definition.wavelength}};
    layer.overlay = dynamic_cast<const OverlayKind*>(definition.kind.get());
    layer.curvature = shape.curvature();
    if (const auto warp = definition.warp) {
      const noise::Lattice lattice(~seed, warp->wavelength);
      for (int index = 0; index < warp->octaves; ++index) layer.warp_grids.push_back(lattice.octave(index));
      layer.warp_lattice = lattice;
    }
    if (definition.data && !geoid) geoid = definition.data->summary().geoid;
    plan_octaves(layer);
    plan_curve(layer);
    choose_precisions(layer);
    find_sources(layer, *this);
    reads_slope |= layer.reads_slope;
    // Only a plain sum of noise has no use for the up vector.
    reads_up |= layer.reads_slope || definition.warp || layer.overlay != nullptr || layer.traits.has_flow ||
                !layer.traits.has_runs;
    layers.push_back(std::move(layer));
  }
  choose_exported_slopes(layers);
  std::ranges::for_each(layers, find_runs);
  exact = single_pass(*this, 0.0, Wanted::heights);
  edit_heights.resize(layers.size(), Range::none());

  for (const MaterialLayer& material : materials) {
    for_each_term(material.masks, {&material.over}, [&](const Term& term) {
      require_signal(*this, term.signal);
      const bool known = std::ranges::count(material_signals, term.signal) > 0;
      if (!known && term.signal.source != Signal::Source::slope) material_signals.push_back(term.signal);
    });
  }
}

}  // namespace stillpoint::engine::terrain
