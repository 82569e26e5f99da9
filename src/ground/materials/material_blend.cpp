#include "ground/materials/material_blend.h"

#include <algorithm>
#include <bit>

#include "ground/edits/flatten.h"

namespace stillpoint::engine::terrain {
namespace {

using Floats = noise::Plane<float>;

class Painter {
 public:
  Painter(const Ground& ground, const Grid& grid, int start, int count, const Floats& slope)
      : ground_(ground), grid_(grid), slope_(slope), start_(start), count_(count) {}

  void lay(const MaterialLayer& coat, Paint& paint) {
    if (!find_cover(coat)) return;
    follow_ramp(coat);
    for (int channel = 0; channel < 3; ++channel) {
      Floats& color = paint.color[channel];
      Floats& own = color_[channel];
      if (coat.tint) each([&](int i) { own[i] *= 2.0F * color[i]; });
      each([&color, &own, &cover = cover_](int i) { color[i] += (own[i] - color[i]) * cover[i]; });
    }
    for (int type = 0; coat.type && type < std::ssize(paint.share); ++type) {
      each([own = static_cast<int>(*coat.type) == type ? 1.0F : 0.0F, &share = paint.share[type],
            &cover = cover_](int i) { share[i] += (own - share[i]) * cover[i]; });
    }
  }

 private:
  /// Whole vectors, past the count: every plane has the room, and finite numbers in it.
  template <class Body>
  void each(const Body& body) const {
    noise::for_lanes(ground_.simd(), (count_ + noise::lane_multiple - 1) & -noise::lane_multiple, body);
  }

  void fill(Floats& plane, float value) const {
    each([&plane, value](int i) { plane[i] = value; });
  }

  void add_up(const Sum& sum) {
    fill(sum_, 0.0F);
    const std::vector<Signal>& signals = ground_.program().coat_signals;
    for (const Term& term : sum) {
      const auto found = std::find(signals.begin(), signals.end(), term.signal);
      const float* values = found == signals.end() ? slope_.data() : &grid_.signals[found - signals.begin()][start_];
      noise::for_lanes(
          ground_.simd(), count_,
          [values, weight = static_cast<float>(term.weight), &total = sum_](int i) { total[i] += values[i] * weight; });
    }
  }

  bool find_cover(const MaterialLayer& coat) {
    fill(cover_, static_cast<float>(coat.opacity));
    for (const Mask& mask : coat.masks) {
      add_up(mask.of);
      each([from = static_cast<float>(mask.from), scale = static_cast<float>(1.0 / (mask.to - mask.from)),
            floor = static_cast<float>(mask.floor), &sum = sum_, &cover = cover_](int i) {
        cover[i] *= floor + (1.0F - floor) * noise::smooth_step((sum[i] - from) * scale);
      });
      // With no early exit, so that it is vector code.
      std::uint32_t bits = 0;
      for (int i = 0; i < count_; ++i) bits |= std::bit_cast<std::uint32_t>(cover_[i]);
      if (bits == 0) return false;
    }
    return true;
  }

  void follow_ramp(const MaterialLayer& coat) {
    for (int channel = 0; channel < 3; ++channel) fill(color_[channel], coat.ramp.front().color[channel]);
    if (coat.ramp.size() > 1) add_up(coat.over);
    for (std::size_t k = 1; k < coat.ramp.size(); ++k) {
      const RampStop& from = coat.ramp[k - 1];
      const glm::vec3 change = coat.ramp[k].color - from.color;
      each([at = static_cast<float>(from.at), scale = static_cast<float>(1.0 / (coat.ramp[k].at - from.at)),
            red = change.r, green = change.g, blue = change.b, &sum = sum_, &color = color_](int i) {
        const float along = noise::saturate((sum[i] - at) * scale);
        color[0][i] += red * along;
        color[1][i] += green * along;
        color[2][i] += blue * along;
      });
    }
  }

  Floats sum_;
  Floats cover_;
  noise::Planes3<float> color_;
  const Ground& ground_;
  const Grid& grid_;
  const Floats& slope_;
  int start_;
  int count_;
};

}  // namespace

void paint(const Ground& ground, const Grid& grid, int start, int count, const Floats& slope, Paint& paint) {
  for (Floats& channel : paint.color) channel.fill(0.5F);
  for (Floats& share : paint.share) share.fill(0.0F);
  Painter painter(ground, grid, start, count, slope);
  for (const MaterialLayer& coat : ground.program().coats) painter.lay(coat, paint);
  if (!ground.edits().empty()) pave(ground, grid, start, count, paint);
}

}  // namespace stillpoint::engine::terrain
