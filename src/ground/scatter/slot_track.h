#pragma once

#include <algorithm>
#include <array>

#include "base/space/shape.h"

namespace stillpoint::engine {

inline double squared_distance_to_line(const auto& point, const auto& from, const auto& way) {
  const auto offset = point - from;
  const auto aside = offset - way * std::clamp(glm::dot(offset, way) / (glm::dot(way, way) + 1e-30), 0.0, 1.0);
  return glm::dot(aside, aside);
}

/// A line on one face, counted in the cells of one level. Its tests let through all that is near it, and some more.
struct SlotLine {
  int face = 0;
  int level = 0;
  glm::dvec2 from{0.0};
  glm::dvec2 way{0.0};
  double slots_a_meter = 0.0;  ///< At most.
  double bow = 0.0;            ///< How far the true line may be from this one.

  /// `within` is from 0 to 1 across the slot.
  [[nodiscard]] bool passes_near(const Cell& slot, const glm::dvec2& within, double meters) const {
    const double wide = meters * slots_a_meter + bow;
    return squared_distance_to_line(glm::dvec2(slot.i, slot.j) + within, from, way) <= wide * wide;
  }

  template <class Visit>
  void for_each_slot_near(double meters, const Visit& visit) const {
    const double side = 1 << level;
    const double wide = meters * slots_a_meter + bow;
    const auto between = [&](double a, double b) {
      return std::pair(static_cast<int>(std::clamp(std::min(a, b) - wide, 0.0, side)),
                       static_cast<int>(std::clamp(std::max(a, b) + wide + 1.0, 0.0, side)));
    };
    for (auto [j, rows_end] = between(from.y, from.y + way.y); j < rows_end; ++j) {
      const auto x_at = [&](double y) { return from.x + way.x * std::clamp((y - from.y) / way.y, 0.0, 1.0); };
      auto [i, end] = way.y == 0.0 ? between(from.x, from.x + way.x) : between(x_at(j - wide), x_at(j + 1 + wide));
      for (; i < end; ++i) visit(Cell{face, level, i, j});
    }
  }
};

/// The line between two sites, on each face that is within `widest` meters of it.
class SlotTrack {
 public:
  SlotTrack(const Shape& shape, const Site& from, const Site& to, double widest);

  /// Calls `visit(slot, line)`, with the line on that slot's face.
  template <class Visit>
  void for_each_slot_near(int level, double meters, const Visit& visit) const {
    for (int index = 0; index < count_; ++index) {
      const SlotLine on_face = line(index, level);
      on_face.for_each_slot_near(meters, [&](const Cell& slot) { visit(slot, on_face); });
    }
  }

 private:
  [[nodiscard]] SlotLine line(int index, int level) const;

  int count_ = 0;
  std::array<SlotLine, 6> lines_;  ///< At level 0.
};

}  // namespace stillpoint::engine
