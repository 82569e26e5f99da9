#pragma once

#include <algorithm>
#include <array>

#include "base/space/shape.h"

namespace stillpoint::engine {

/// Returns the squared distance from a point to the segment from `from` to `from + delta`.
inline double squared_distance_to_line(const auto& point, const auto& from, const auto& delta) {
  const auto offset = point - from;
  const auto aside = offset - delta * std::clamp(glm::dot(offset, delta) / (glm::dot(delta, delta) + 1e-30), 0.0, 1.0);
  return glm::dot(aside, aside);
}

/// A segment on one face, in units of the cells of one level. Its tests are conservative: they accept every slot near
/// the segment, and some others.
struct SlotLine {
  int face = 0;
  int level = 0;
  glm::dvec2 from{0.0};
  glm::dvec2 delta{0.0};
  double slots_per_meter = 0.0;  ///< An upper bound on the scale.
  double sag = 0.0;              ///< How far the true path may curve away from this straight segment.

  /// `within` is a position in the slot, from 0 to 1 on each axis.
  [[nodiscard]] bool passes_within(const Cell& slot, const glm::dvec2& within, double meters) const {
    const double wide = meters * slots_per_meter + sag;
    return squared_distance_to_line(glm::dvec2(slot.i, slot.j) + within, from, delta) <= wide * wide;
  }

  /// Rasterizes the segment, widened by `meters`, one row at a time, and calls `visit(slot)` for each slot.
  template <class Visit>
  void for_each_slot_near(double meters, const Visit& visit) const {
    const double side = 1 << level;
    const double wide = meters * slots_per_meter + sag;
    const auto between = [&](double a, double b) {
      return std::pair(static_cast<int>(std::clamp(std::min(a, b) - wide, 0.0, side)),
                       static_cast<int>(std::clamp(std::max(a, b) + wide + 1.0, 0.0, side)));
    };
    for (auto [j, rows_end] = between(from.y, from.y + delta.y); j < rows_end; ++j) {
      const auto x_at = [&](double y) { return from.x + delta.x * std::clamp((y - from.y) / delta.y, 0.0, 1.0); };
      auto [i, end] = delta.y == 0.0 ? between(from.x, from.x + delta.x) : between(x_at(j - wide), x_at(j + 1 + wide));
      for (; i < end; ++i) visit(Cell{face, level, i, j});
    }
  }
};

/// The path between two sites, projected onto each face that is within `widest` meters of it.
class SlotTrack {
 public:
  SlotTrack(const Shape& shape, const Site& from, const Site& to, double widest);

  /// Calls `visit(slot, line)` for each slot within `meters` of the path, where `line` is the path on that slot's face.
  template <class Visit>
  void for_each_slot_near(int level, double meters, const Visit& visit) const {
    for (int index = 0; index < count_; ++index) {
      const SlotLine& root = lines_[index];
      const double side = 1 << level;
      const SlotLine on_face{root.face,      level, root.from * side, root.delta * side, root.slots_per_meter * side,
                             root.sag * side};
      on_face.for_each_slot_near(meters, [&](const Cell& slot) { visit(slot, on_face); });
    }
  }

 private:
  int count_ = 0;
  std::array<SlotLine, 6> lines_;  ///< The segments, in units of level 0.
};

}  // namespace stillpoint::engine
