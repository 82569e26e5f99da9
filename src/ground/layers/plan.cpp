#include "ground/layers/plan.h"

#include <algorithm>
#include <cmath>

#include "ground/layers/bounds.h"

namespace stillpoint::engine::terrain {
namespace {

/// The share of a coat's cover, or of a step of its ramp, that interpolating one octave may get wrong.
constexpr double surface_tolerance = 0.3;

/// How much a stage's error may be, in its own units.
struct Tolerance {
  double value = HUGE_VAL;
  double mark = HUGE_VAL;
};

/// Works back from the heights and the surface to each stage, through whatever reads it.
std::vector<Tolerance> tolerances(const Program& program, double spacing, Wanted wanted) {
  std::vector<Tolerance> allowed(program.stages.size());
  const auto limit = [&](const Sum& sum, double tolerance) {
    for (const auto& [signal, weight] : sum) {
      if (signal.source != Signal::Source::layer && signal.source != Signal::Source::mark) continue;
      double& bound = signal.source == Signal::Source::layer ? allowed[signal.layer].value : allowed[signal.layer].mark;
      bound = std::min(bound, tolerance / std::abs(weight));
    }
  };
  for (const MaterialLayer& coat : program.coats) {
    if (wanted == Wanted::heights) break;
    for (const Mask& mask : coat.masks) limit(mask.of, surface_tolerance * std::abs(mask.to - mask.from));
    if (coat.ramp.size() > 1) limit(coat.over, surface_tolerance * (coat.ramp.back().at - coat.ramp.front().at) / 2);
  }
  const std::vector<Range> ranges = output_ranges(program);
  for (auto k = std::ssize(program.stages) - 1; k >= 0; --k) {
    const CompiledLayer& stage = program.stages[k];
    double& own = allowed[k].value;
    if (!stage.layer.field) own = std::min(own, tier_tolerance * spacing);
    const double reach = std::max(-ranges[k].low, ranges[k].high) + 1e-9;
    for (const Mask& mask : stage.layer.masks) limit(mask.of, own * std::abs(mask.to - mask.from) / reach);
    own /= stage.shaping_gain + 1e-9;
    limit(stage.layer.input, own);
  }
  return allowed;
}

/// An estimate, in amplitudes, of what cubic interpolation gets wrong: of the fourth order once the grid resolves the
/// sharpest bends, and of the first order before.
double interpolation_error(const CompiledLayer& stage, const Band& band, double spacing) {
  // Each dragged octave squeezes the next, so no grid is sure to resolve them.
  if (band.dragged) return HUGE_VAL;
  double wavelength = band.wavelength;
  if (band.warped && stage.layer.warp) {
    const Warp& warp = *stage.layer.warp;
    wavelength = std::min(wavelength / warp_stretch(stage), warp.wavelength / (1 << warp.octaves));
  }
  const double share = spacing / wavelength;
  if (share > 0.3) return HUGE_VAL;
  const double sharp = share * stage.kind.sharpness;
  return std::min(0.06 * stage.kind.steepness * share, 12.0 * sharp * sharp * sharp * sharp / stage.kind.sharpness);
}

double tier_spacing(int tier, double finest) { return finest * std::pow(tier_ratio, tier_count - 1 - tier); }

/// The coarsest tier that shows every turn of a band's slope. Gullies follow the slope, however gentle it is.
int resolving_tier(const CompiledLayer& stage, const Band& band, double spacing) {
  int tier = 0;
  while (tier < tier_count - 1 && tier_spacing(tier, spacing) * stage.kind.sharpness > 0.5 * band.wavelength) ++tier;
  return tier;
}

/// The tier of each band of each stage.
std::vector<std::vector<int>> choose_tiers(const Program& program, const Pass& whole, double spacing) {
  const std::vector<Tolerance> allowed = tolerances(program, spacing, whole.wanted);
  std::vector<std::vector<int>> tiers(program.stages.size());
  std::vector<int> output_ready(program.stages.size());
  int slope_ready = 0;
  for (int k = 0; k < std::ssize(program.stages); ++k) {
    const CompiledLayer& stage = program.stages[k];
    int sources_ready = stage.reads_slope ? slope_ready : 0;
    for (const int source : stage.sources) sources_ready = std::max(sources_ready, output_ready[source]);

    // Only erosion needs the layers before it to begin. The others meet theirs when they finish.
    int tier = stage.kind.start != nullptr ? sources_ready : 0;
    for (int index = 0; index < whole.steps[k].end; ++index) {
      const Band& band = stage.bands[index];
      if (band.seen) tier = std::max(tier, resolving_tier(stage, band, spacing));
      for (; tier < tier_count - 1; ++tier) {
        const double error = interpolation_error(stage, band, tier_spacing(tier, spacing));
        if (error < HUGE_VAL && error * std::abs(band.amplitude) <= allowed[k].value && error <= allowed[k].mark) break;
      }
      tiers[k].push_back(tier);
      if (band.seen) slope_ready = std::max({slope_ready, tier, sources_ready});
    }
    output_ready[k] = std::max(tier, sources_ready);
    if (stage.layer.data) {
      // Its data is read afresh on each grid, and is no smoother than an octave of half the rasters' spacing.
      output_ready[k] =
          std::max(output_ready[k], resolving_tier(stage, {.wavelength = stage.layer.wavelength / 2}, spacing));
      slope_ready = std::max(slope_ready, output_ready[k]);
    }
    if (stage.seen_bands > 0 && !stage.layer.curve.empty()) slope_ready = std::max(slope_ready, output_ready[k]);
  }
  return tiers;
}

}  // namespace

int shown_bands(const CompiledLayer& stage, double spacing) {
  return static_cast<int>(std::count_if(stage.bands.begin(), stage.bands.end(), [&](const Band& band) {
    return band.wavelength >= stage.kind.min_samples * spacing;
  }));
}

Pass single_pass(const Program& program, double spacing, Wanted wanted) {
  Pass pass{.steps = std::vector<Step>(program.stages.size()), .wanted = wanted, .spacing = spacing};
  for (const Signal& signal : program.coat_signals) {
    const bool of_layer = signal.source == Signal::Source::layer || signal.source == Signal::Source::mark;
    if (of_layer && wanted == Wanted::heights_and_surface) pass.steps[signal.layer].finish = true;
  }
  bool slope_read = false;
  for (auto k = std::ssize(program.stages) - 1; k >= 0; --k) {
    const CompiledLayer& stage = program.stages[k];
    Step& step = pass.steps[k];
    step.finish |= !stage.layer.field;
    if (!step.finish) continue;
    step.end = std::max(shown_bands(stage, spacing), slope_read ? stage.seen_bands : 0);
    for (const int source : stage.sources) pass.steps[source].finish = true;
    slope_read |= stage.reads_slope && step.end > 0;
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
    for (auto k = std::ssize(program.stages) - 1; k >= 0; --k) {
      Step& step = pass.steps[k];
      step.begin = static_cast<int>(std::lower_bound(tiers[k].begin(), tiers[k].end(), tier) - tiers[k].begin());
      step.end = static_cast<int>(std::upper_bound(tiers[k].begin(), tiers[k].end(), tier) - tiers[k].begin());
      step.finish &= needed;
      needed |= program.stages[k].kind.start != nullptr && step.begin == 0 && step.end > 0;
    }
  }
  return passes;
}

}  // namespace stillpoint::engine::terrain
