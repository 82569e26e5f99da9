#include "ground/drainage/reach.h"

#include <algorithm>

namespace stillpoint::engine::drainage {
namespace {

using noise::lesser;
using noise::saturate;
using noise::smooth_step;

float length_of(const glm::vec2& vector) { return std::sqrt(vector.x * vector.x + vector.y * vector.y); }

/// Where a river passes a node, from the node's lattice point, and its heading there.
struct Passage {
  glm::vec2 offset{0.0F};
  glm::vec2 tangent{0.0F};
};

/// A wide river rounds a bend off more than a narrow one does.
Passage passage_of(const Node& node) {
  if (!node.drains()) return {};
  const glm::vec2 in = heading(node.in);
  const glm::vec2 out = heading(node.out);
  const glm::vec2 tangent = (out - in) / length_of(out - in);
  const std::uint32_t bits = scrambled(node.seed + 3);
  const float rounding = 0.08F + 0.085F * std::min(node.flow.width() / 100.0F, 1.0F);
  const glm::vec2 jitter = glm::vec2(-tangent.y, tangent.x) * (0.1F * random_share(bits, 0) - 0.05F);
  return {((in + out) * rounding + jitter) * reach_spacing, tangent};
}

template <std::size_t Size>
float least_of(const std::array<float, Size>& values) {
  std::array<float, 4> least{values[0], values[1], values[2], values[3]};
  for (std::size_t k = 4; k < Size; k += 4) {
    for (std::size_t lane = 0; lane < 4; ++lane) least[lane] = lesser(least[lane], values[k + lane]);
  }
  return lesser(lesser(least[0], least[1]), lesser(least[2], least[3]));
}

}  // namespace

Reach::Reach(const Node& from, const Node& to, bool is_source)
    : end_level_(double{to.height} - freeboard), depth_(river_depth(from.flow)), is_wet_(from.flow.is_wet()) {
  const bool is_main = to.drains() && to.in == (from.out + 3) % 6;
  const float fall = from.height - to.height;
  half_width_ = 0.5F * from.flow.width();
  trace(from, to, is_main, fall / reach_spacing);

  // Where rivers meet, all of them are level for about the width of the largest, so that none spills into another.
  const float pool = (is_main ? 0.6F : 1.0F) * to.flow.width() / reach_spacing + 0.06F;
  const float foot = !is_main || to.side_flow.is_wet() ? 1.0F - pool : 1.0F;
  const float brink =
      from.side_flow.is_wet() ? std::min(0.04F + 1.2F * half_width_ / reach_spacing, foot - 0.15F) : 0.0F;
  const float falling = foot - brink;
  spill_slope_ = std::max(bank_slope, 2.0F * fall / (falling * reach_spacing));
  const float first = is_source ? 0.5F : half_width_;
  const float last = is_main ? std::min(0.5F * to.flow.width(), half_width_ + 0.1F * reach_spacing) : half_width_;
  const float chord_x = heading(from.out).x;
  const float chord_y = heading(from.out).y;
  const float phase = 2.0F * random_share(from.seed, 1);
  Floats deviations{};
  for (int k = 0; k <= pieces; ++k) {
    const float along = static_cast<float>(k) * (1.0F / pieces);
    rise_[k] = fall * saturate((foot - along) / falling);
    const float half_width = first + (last - first) * along;
    const float swelling = wave(7.0F * along) * wave(phase + 11.3F * along);
    half_widths_[k] = half_width + swelling * lesser(0.25F * half_width, 7.0F);
    const float on_chord = lesser(noise::greater(x_[k] * chord_x + y_[k] * chord_y, 0.0F), reach_spacing);
    const float x = x_[k] - chord_x * on_chord;
    const float y = y_[k] - chord_y * on_chord;
    deviations[k] = std::sqrt(x * x + y * y) + half_widths_[k];
  }
  deviation_ = std::ranges::max(deviations);
  for (int k = 0; k < pieces; ++k) {
    const float x = x_[k + 1] - x_[k];
    const float y = y_[k + 1] - y_[k];
    inverse_squares_[k] = 1.0F / (x * x + y * y + 1e-6F);
  }
}

/// The center line is a cubic Hermite curve between the two passages, with meanders on it.
void Reach::trace(const Node& from, const Node& to, bool is_main, float gradient) {
  const Passage start = passage_of(from);
  const Passage end = passage_of(to);
  const glm::vec2 chord = heading(from.out) * reach_spacing + end.offset - start.offset;
  const float length = length_of(chord);
  const glm::vec2 leaving = start.tangent * length - chord;
  const glm::vec2 arriving = is_main ? end.tangent * length - chord : glm::vec2(0.0F);

  // A meander is about twelve times as long as its river is wide, and it grows only where the river falls gently.
  const std::uint32_t bits = scrambled(from.seed + 4);
  const float bends =
      std::clamp(reach_spacing / (12.0F * half_width_), 1.6F, 5.0F) * (0.65F + 0.6F * random_share(bits, 0));
  const float phase = 2.0F * random_share(bits, 1);
  const float drift = 1.2F * random_share(bits, 2) - 0.6F;
  const float freedom = 0.2F + 0.8F / (1.0F + gradient / 0.012F);
  const float amplitude = std::min({0.5F / bends, 0.19F, std::max(0.3F - 1.2F * half_width_ / reach_spacing, 0.0F)}) *
                          freedom * (0.55F + 0.45F * random_share(bits, 3));
  // Meanders keep away from a confluence, where they would cross the other river.
  const float opening = from.side_flow.is_wet() ? 2.0F : 4.5F;
  const float closing = !is_main || to.side_flow.is_wet() ? 2.0F : 4.5F;
  for (int k = 0; k <= pieces; ++k) {
    const float t = static_cast<float>(k) * (1.0F / pieces);
    const float rest = 1.0F - t;
    const float swing = amplitude * smooth_step(t * opening) * smooth_step(rest * closing);
    const float angle = phase + bends * (t + drift * t * rest);
    const float across = swing * wave(angle);
    const float along = t - 0.27F * swing * wave(2.0F * angle);
    x_[k] = start.offset.x + chord.x * along - chord.y * across + t * rest * (leaving.x * rest - arriving.x * t);
    y_[k] = start.offset.y + chord.y * along + chord.x * across + t * rest * (leaving.y * rest - arriving.y * t);
  }
}

void Reach::find_nearest(Simd simd, const glm::vec2& point, Nearest& nearest) const {
  std::array<float, pieces> cones;  // NOLINT(*-member-init): the loop fills it.
  noise::for_lanes(simd, pieces, [this, px = point.x, py = point.y, &banks = nearest.from_banks, &cones](int k) {
    const float dx = x_[k + 1] - x_[k];
    const float dy = y_[k + 1] - y_[k];
    const float along = saturate(((px - x_[k]) * dx + (py - y_[k]) * dy) * inverse_squares_[k]);
    const float x = px - x_[k] - dx * along;
    const float y = py - y_[k] - dy * along;
    banks[k] = std::sqrt(x * x + y * y) - half_widths_[k] - (half_widths_[k + 1] - half_widths_[k]) * along;
    cones[k] = rise_[k] + (rise_[k + 1] - rise_[k]) * along + spill_slope_ * banks[k];
  });
  nearest.from_bank = least_of(nearest.from_banks);
  nearest.level = end_level_ + std::max(least_of(cones) - spill_slope_ * nearest.from_bank, 0.0F);
}

float Reach::authority(const glm::vec2& point) const {
  return std::clamp(length_of(point - this->point(pieces)) / half_width_ - 1.0F, 0.02F, 1.0F);
}

glm::vec2 Reach::velocity(const glm::vec2& point, const Nearest& nearest) const {
  const float per_meter = 1.0F / (1.0F + 0.1F * half_width_);
  glm::vec2 sum(0.0F);
  float total = 0.0F;
  for (int k = 0; k < pieces; ++k) {
    const float weight = 1.0F - (nearest.from_banks[k] - nearest.from_bank) * per_meter;
    if (weight <= 0.0F) continue;
    const float inverse_length = std::sqrt(inverse_squares_[k]);
    const glm::vec2 forward = (this->point(k + 1) - this->point(k)) * inverse_length;
    const glm::vec2 offset = point - this->point(k);
    // The water drifts toward the middle, which keeps what floats on it off the banks.
    const float aside = std::clamp((forward.x * offset.y - forward.y * offset.x) / half_width_, -1.0F, 1.0F);
    // This is Chézy's formula, with a limit.
    const float free = 0.3F + 22.0F * std::sqrt(depth_ * (rise_[k] - rise_[k + 1]) * inverse_length);
    const float speed = free / std::sqrt(1.0F + free * free / 25.0F) * (1.0F - 0.5F * aside * aside);
    sum += (forward + glm::vec2(forward.y, -forward.x) * (0.3F * aside)) * (speed * weight);
    total += weight;
  }
  return sum / total;
}

}  // namespace stillpoint::engine::drainage
