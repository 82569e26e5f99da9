#include "ground/materials/material_blend.h"

#include <algorithm>
#include <bit>

#include "ground/edits/flatten.h"
#include "ground/materials/imagery.h"
#include "ground/water/water.h"

namespace stillpoint::engine::terrain {
namespace {

using Floats = noise::Plane<float>;

/// Blends one material layer at a time over a run of samples. Its loops cover whole vectors, past the last sample.
/// Every plane has room for that, and has finite numbers there.
class MaterialBlender : private noise::ActiveLanes {
 public:
  MaterialBlender(const Ground& ground, const Grid& grid, int start, int samples, const Floats& slope)
      : ActiveLanes{ground.simd(), noise::whole_lanes(samples)},
        ground_(ground),
        grid_(grid),
        slope_(slope),
        start_(start),
        samples_(samples) {}

  void add(const MaterialLayer& material, MaterialBlend& blend) {
    if (!find_opacity(material)) return;
    material.imagery ? drape(*material.imagery) : follow_ramp(material);
    for (int channel = 0; channel < 3; ++channel) {
      Floats& color = blend.color[channel];
      Floats& own = color_[channel];
      if (material.tint) each([&](int i) { own[i] *= 2.0F * color[i]; });
      each([&color, &own, &cover = opacity_](int i) { color[i] += (own[i] - color[i]) * cover[i]; });
    }
    for (int type = 0; material.type && type < blend.types; ++type) {
      each([own = static_cast<int>(*material.type) == type ? 1.0F : 0.0F, &share = blend.share[type],
            &cover = opacity_](int i) { share[i] += (own - share[i]) * cover[i]; });
    }
  }

 private:
  /// Sets `sum_` to a weighted sum of signals. The only signal that the grid lacks is the slope.
  void evaluate_sum(const Sum& sum) {
    fill(sum_, 0.0F);
    const std::vector<Signal>& signals = ground_.program().material_signals;
    for (const Term& term : sum) {
      const auto found = std::find(signals.begin(), signals.end(), term.signal);
      const float* values = found == signals.end() ? slope_.data() : &grid_.signals[found - signals.begin()][start_];
      noise::for_lanes(simd, samples_, [values, weight = static_cast<float>(term.weight), &total = sum_](int i) {
        total[i] += values[i] * weight;
      });
    }
  }

  /// Sets `opacity_`, and returns false if a mask hides the material at every sample.
  bool find_opacity(const MaterialLayer& material) {
    fill(opacity_, static_cast<float>(material.opacity));
    for (const Mask& mask : material.masks) {
      evaluate_sum(mask.of);
      each([from = static_cast<float>(mask.from), scale = static_cast<float>(1.0 / (mask.to - mask.from)),
            floor = static_cast<float>(mask.floor), &sum = sum_, &cover = opacity_](int i) {
        cover[i] *= floor + (1.0F - floor) * noise::smooth_step((sum[i] - from) * scale);
      });
      // The loop has no early exit, so that it is vectorized.
      std::uint32_t bits = 0;
      for (int i = 0; i < samples_; ++i) bits |= std::bit_cast<std::uint32_t>(opacity_[i]);
      if (bits == 0) return false;
    }
    return true;
  }

  void drape(const Imagery& imagery) {
    for (int i = 0; i < count; ++i) {
      const glm::vec4 own =
          i < samples_ && opacity_[i] > 0.0F ? imagery.at(grid_.site_at(start_ + i), grid_.spacing) : glm::vec4(0.0F);
      for (int channel = 0; channel < 3; ++channel) color_[channel][i] = own[channel];
      opacity_[i] *= own.a;
    }
  }

  void follow_ramp(const MaterialLayer& material) {
    for (int channel = 0; channel < 3; ++channel) fill(color_[channel], material.ramp.front().color[channel]);
    if (material.ramp.size() > 1) evaluate_sum(material.over);
    for (std::size_t k = 1; k < material.ramp.size(); ++k) {
      const RampStop& from = material.ramp[k - 1];
      const glm::vec3 change = material.ramp[k].color - from.color;
      each([at = static_cast<float>(from.at), scale = static_cast<float>(1.0 / (material.ramp[k].at - from.at)),
            red = change.r, green = change.g, blue = change.b, &sum = sum_, &color = color_](int i) {
        const float along = noise::saturate((sum[i] - at) * scale);
        color[0][i] += red * along;
        color[1][i] += green * along;
        color[2][i] += blue * along;
      });
    }
  }

  Floats sum_;
  Floats opacity_;
  noise::Planes3<float> color_;
  const Ground& ground_;
  const Grid& grid_;
  const Floats& slope_;
  int start_;
  int samples_;
};

/// Turns grass, forest and snow into silt under a placed lake or a pond, which the world's own materials cannot see.
void blend_lake_beds(const Ground& ground, const Grid& grid, int start, int count, MaterialBlend& blend) {
  constexpr glm::vec3 silt{0.44F, 0.40F, 0.30F};
  constexpr double fading_depth = 0.15;
  auto [grass, forest, snow, soil] = std::tie(blend.share[1], blend.share[2], blend.share[3], blend.share[4]);
  for (int i = 0; i < count; ++i) {
    const Water water = grid.water_at(ground, start + i);
    if (water.kind != WaterKind::lake) continue;
    const auto kept = static_cast<float>(1.0 - noise::smooth_step(water.depth() / fading_depth));
    const float covered = (grass[i] + forest[i] + snow[i]) * (1.0F - kept);
    const bool is_natural = !grid.inland_water.empty() && grid.inland_water[start + i].level == water.level;
    if (is_natural) continue;
    for (Floats* share : {&grass, &forest, &snow}) (*share)[i] *= kept;
    soil[i] += covered;
    for (int channel = 0; channel < 3; ++channel)
      blend.color[channel][i] += (silt[channel] - blend.color[channel][i]) * covered;
  }
}

}  // namespace

void blend_materials(const Ground& ground, const Grid& grid, int start, int count, const Floats& slope,
                     MaterialBlend& blend) {
  for (Floats& channel : blend.color) channel.fill(0.5F);
  for (int type = 0; type < blend.types; ++type)
    blend.share[type].fill(type == static_cast<int>(SurfaceType::rock) ? 1.0F : 0.0F);
  MaterialBlender blender(ground, grid, start, count, slope);
  for (const MaterialLayer& material : ground.program().materials) blender.add(material, blend);
  if (!ground.definition().water.empty() || (ground.program().drainage && !ground.edits().empty()))
    blend_lake_beds(ground, grid, start, count, blend);
  if (!ground.edits().empty() || !ground.brushes().empty()) blend_edit_materials(ground, grid, start, count, blend);
}

}  // namespace stillpoint::engine::terrain
