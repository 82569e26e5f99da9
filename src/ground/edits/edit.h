#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/range.h"
#include "ground/definition.h"
#include "ground/noise/lanes.h"

namespace stillpoint::engine {

/// A `Flatten` once accepted: all in numbers that give the same ground wherever they are sent.
struct Edit {
  struct Node {
    Position center;  ///< On the datum.
    double height = 0.0;
  };

  std::vector<Node> nodes;
  Grading grading;

  /// Gives each point that has no height the one that `natural` has for it.
  Edit(const Shape& shape, const Flatten& flatten, std::span<const double> natural);
};

/// The sites of a flatten's points. Throws for one that is off the body, or any number that is past its limit.
std::vector<Site> checked_sites(const Shape& shape, const Flatten& flatten);

namespace terrain {

/// A pad, or a straight piece of a road that is short enough to lie on the datum. Points are on the datum, in meters.
///
/// A wide road's pieces are joined in trees, each about as long as the road reaches. So only a few trees reach
/// any place, however wide the road is. A piece with `parts` stands for all the pieces under it: its segment is their
/// chord, `heights` holds all of theirs, and `grade` is their steepest.
struct Piece {
  std::shared_ptr<const Edit> edit;
  int index = 0;  ///< Among the edit's.
  glm::dvec3 from{0.0};
  glm::dvec3 direction{0.0};  ///< Zero for a pad.
  double length = 0.0;
  double height = 0.0;  ///< At `from`.
  double grade = 0.0;
  Range heights;             ///< Its grade goes on past its ends, as far as these allow.
  double reach = 0.0;        ///< It has no say in any height farther off.
  double slack = 0.0;        ///< No piece under it is farther than this from its segment.
  std::vector<Piece> parts;  ///< In the order of the path.

  /// The distance from its own segment, less its slack: exact for a piece with no parts, and else a lower bound.
  [[nodiscard]] STILLPOINT_INLINE double least_distance_to(const glm::dvec3& point) const {
    const glm::dvec3 offset = point - from;
    return glm::length(offset - direction * glm::clamp(glm::dot(offset, direction), 0.0, length)) - slack;
  }
  struct Nearest {
    const Piece* piece = nullptr;
    double distance = 0.0;
  };
  /// The nearest straight piece under it. If none is nearer than `limit`, it gives itself and that limit.
  [[nodiscard]] Nearest nearest_to(const glm::dvec3& point, double limit = HUGE_VAL) const;
  [[nodiscard]] double distance_to(const glm::dvec3& point) const { return nearest_to(point).distance; }
  /// Only for a piece with no parts.
  [[nodiscard]] STILLPOINT_INLINE double height_at(const glm::dvec3& point) const {
    return glm::clamp(height + grade * glm::dot(point - from, direction), heights.low, heights.high);
  }
};

/// Where the nearest piece of a road is `nearest` away, those up to this far have a say in its height.
inline double blend_reach(double nearest) { return 1.5 * nearest + 0.05; }

/// In the order of the path.
std::vector<Piece> pieces_of(const Shape& shape, const std::shared_ptr<const Edit>& edit);

}  // namespace terrain
}  // namespace stillpoint::engine
