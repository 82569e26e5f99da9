#include "ground/layers/plan.h"

#include <algorithm>
#include <cmath>

#include "ground/layers/bounds.h"

namespace stillpoint::engine::terrain {
namespace {

/// The error that interpolating one octave may cause in a material, as a share of the width of a mask or of half a
/// ramp.
constexpr double surface_tolerance = 0.3;

/// The allowed error of a layer's value and of its mark.
struct Tolerance {
  double value = HUGE_VAL;
  double mark = HUGE_VAL;
};

/// Finds each layer's tolerance by working backward from the height and the surface, through whatever reads the layer.
std::vector<Tolerance> tolerances(const Program& program, double spacing, Wanted wanted) {
  std::vector<Tolerance> allowed(program.layers.size());
  const auto limit = [&](const Sum& sum, double tolerance) {
    for (const auto& [signal, weight] : sum) {
      if (!signal.is_of_layer()) continue;
      double& bound = signal.source == Signal::Source::layer ? allowed[signal.layer].value : allowed[signal.layer].mark;
      bound = std::min(bound, tolerance / std::abs(weight));
    }
  };
  for (const MaterialLayer& material : program.materials) {
    if (wanted == Wanted::heights) break;
    for (const Mask& mask : material.masks) limit(mask.of, surface_tolerance * std::abs(mask.to - mask.from));
    if (material.ramp.size() > 1)
      limit(material.over, surface_tolerance * (material.ramp.back().at - material.ramp.front().at) / 2);
  }
  for (auto k = std::ssize(program.layers) - 1; k >= 0; --k) {
    const CompiledLayer& layer = program.layers[k];
    double& own = allowed[k].value;
    if (!layer.definition.field) own = std::min(own, tier_tolerance * spacing);
    const double magnitude = magnitude_of(layer.output_range) + 1e-9;
    for (const Mask& mask : layer.definition.masks) limit(mask.of, own * std::abs(mask.to - mask.from) / magnitude);
    own /= layer.shaping_gain + 1e-9;
    limit(layer.definition.input, own);
  }
  return allowed;
}

/// Estimates the error of cubic interpolation, in amplitudes. The error is of the fourth order in the spacing once the
/// grid resolves the sharpest bends, and of the first order before that.
double interpolation_error(const CompiledLayer& layer, const Octave& octave, double spacing) {
  // Each dragged octave squeezes the next, so no grid is sure to resolve them.
  if (octave.dragged) return HUGE_VAL;
  double wavelength = octave.wavelength;
  if (octave.warped && layer.definition.warp) {
    const Warp& warp = *layer.definition.warp;
    wavelength = std::min(wavelength / octave.warp_compression, warp.wavelength / (1 << warp.octaves));
  }
  const double share = spacing / wavelength;
  if (share > 0.3) return HUGE_VAL;
  const double sharp = share * layer.traits.sharpness;
  return std::min(0.06 * layer.traits.steepness * share, 12.0 * sharp * sharp * sharp * sharp / layer.traits.sharpness);
}

double tier_spacing(int tier, double finest) { return finest * std::pow(tier_ratio, tier_count - 1 - tier); }

/// Returns the coarsest tier that resolves every change in the direction of an octave's slope. Gullies follow that
/// direction however gentle the slope is, so a small error in height is not enough.
int resolving_tier(const CompiledLayer& layer, const Octave& octave, double spacing) {
  int tier = 0;
  while (tier < tier_count - 1 && tier_spacing(tier, spacing) * layer.traits.sharpness > 0.5 * octave.wavelength)
    ++tier;
  return tier;
}

/// Returns the tier of each octave of each layer. No octave is on a coarser tier than anything that it depends on.
std::vector<std::vector<int>> choose_tiers(const Program& program, const Pass& whole, double spacing) {
  const std::vector<Tolerance> allowed = tolerances(program, spacing, whole.wanted);
  std::vector<std::vector<int>> tiers(program.layers.size());
  std::vector<int> output_ready(program.layers.size());
  int slope_ready = 0;
  for (int k = 0; k < std::ssize(program.layers); ++k) {
    const CompiledLayer& layer = program.layers[k];
    int sources_ready = layer.reads_slope ? slope_ready : 0;
    for (const int source : layer.sources) sources_ready = std::max(sources_ready, output_ready[source]);

    // Most layers need their sources only to finish, but some need them before the first octave.
    int tier = layer.starts_from_ground ? sources_ready : 0;
    for (int index = 0; index < whole.steps[k].end; ++index) {
      const Octave& octave = layer.octaves[index];
      if (octave.exports_slope) tier = std::max(tier, resolving_tier(layer, octave, spacing));
      for (; tier < tier_count - 1; ++tier) {
        const double error = interpolation_error(layer, octave, tier_spacing(tier, spacing));
        if (error < HUGE_VAL && error * std::abs(octave.amplitude) <= allowed[k].value && error <= allowed[k].mark)
          break;
      }
      tiers[k].push_back(tier);
      if (octave.exports_slope) slope_ready = std::max({slope_ready, tier, sources_ready});
    }
    output_ready[k] = std::max(tier, sources_ready);
    if (layer.overlay != nullptr) {
      // An overlay is evaluated anew on each grid, and counts as an octave of half its wavelength.
      output_ready[k] =
          std::max(output_ready[k], resolving_tier(layer, {.wavelength = layer.definition.wavelength / 2}, spacing));
      slope_ready = std::max(slope_ready, output_ready[k]);
    }
    if (layer.slope_octaves > 0 && !layer.definition.curve.empty())
      slope_ready = std::max(slope_ready, output_ready[k]);
  }
  return tiers;
}

/// Returns how many of a layer's octaves a grid of this spacing can show.
int visible_octaves(const CompiledLayer& layer, double spacing) {
  const auto is_visible = [&](const Octave& octave) { return octave.wavelength >= layer.traits.min_samples * spacing; };
  return static_cast<int>(std::ranges::count_if(layer.octaves, is_visible));
}

}  // namespace

Pass single_pass(const Program& program, double spacing, Wanted wanted) {
  const std::span<const Signal> signals = program.material_signals;
  Pass pass = partial_pass(program, static_cast<int>(program.layers.size()), spacing,
                           wanted == Wanted::heights ? signals.first(0) : signals);
  pass.wanted = wanted;
  return pass;
}

Pass partial_pass(const Program& program, int layers, double spacing, std::span<const Signal> signals) {
  Pass pass{.steps = std::vector<Step>(layers), .spacing = spacing};
  for (const Signal& signal : signals) {
    if (signal.is_of_layer()) pass.steps[signal.layer].finish = true;
  }
  const int first_visible = layers > program.first_visible ? program.first_visible : 0;
  bool slope_read = false;
  for (int k = layers - 1; k >= 0; --k) {
    const CompiledLayer& layer = program.layers[k];
    Step& step = pass.steps[k];
    // A replaced layer still counts toward the slope that another replaced layer reads.
    step.finish |= !layer.definition.field && (k >= first_visible || slope_read);
    if (!step.finish) continue;
    step.end = std::max(visible_octaves(layer, spacing), slope_read ? layer.slope_octaves : 0);
    for (const int source : layer.sources) pass.steps[source].finish = true;
    slope_read = (slope_read && k != first_visible) || (layer.reads_slope && step.end > 0);
  }
  return pass;
}

std::array<Pass, tier_count> tiered_passes(const Program& program, double spacing, Wanted wanted) {
  const Pass whole = single_pass(program, spacing, wanted);
  const std::vector<std::vector<int>> tiers = choose_tiers(program, whole, spacing);
  std::array<Pass, tier_count> passes;
  for (int tier = 0; tier < tier_count; ++tier) {
    Pass& pass = passes[tier] = whole;
    pass.last = tier == tier_count - 1;
    bool needed = pass.last;
    for (auto k = std::ssize(program.layers) - 1; k >= 0; --k) {
      Step& step = pass.steps[k];
      step.begin = static_cast<int>(std::lower_bound(tiers[k].begin(), tiers[k].end(), tier) - tiers[k].begin());
      step.end = static_cast<int>(std::upper_bound(tiers[k].begin(), tiers[k].end(), tier) - tiers[k].begin());
      step.finish &= needed;
      needed |= program.layers[k].starts_from_ground && step.begin == 0 && step.end > 0;
    }
  }
  return passes;
}

}  // namespace stillpoint::engine::terrain
