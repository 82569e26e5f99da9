#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/range.h"
#include "base/space/convex.h"
#include "base/unique_id.h"
#include "ground/definition.h"
#include "ground/noise/lanes.h"

namespace stillpoint::engine {

/// An edit that has been accepted. Its points and heights are resolved to numbers that give the same ground on
/// every machine that it is sent to.
struct Edit {
  struct Node {
    Position center;  ///< A point on the datum.
    double height = 0.0;
  };

  std::vector<Node> nodes;
  Grading grading;
  std::uint64_t id = unique_id();  ///< Tells caches which edit this is. It differs from run to run.

  // A stroke of a brush and a clearing have one node, whose height means nothing.
  EditKind kind = EditKind::flatten;
  double amount = 0.0;
  double smooth = 0.0;
  /// What smoothing adds at each node of the stroke's lattice (stroke.h). It is resolved on the ground that accepts the
  /// stroke, so that strokes can be applied and undone in any order.
  std::vector<std::int32_t> smoothing;
  std::uint64_t instance = 0;  ///< The `clearing_key` of the only instance that a clearing removes, or zero.

  /// A piece of a fixed object, in meters in the body's frame.
  struct Obstacle {
    RoundedBox box;
    glm::dvec3 center{0.0};
    glm::dmat3 axes{1.0};
  };
  /// If there are any, the clearing removes only what would grow through them. It then follows from an object, so it
  /// has no sequence number, and is neither listed, saved nor sent.
  std::vector<Obstacle> obstacles;

  /// Makes a stroke or a clearing.
  Edit(EditKind own_kind, const Position& center, const Grading& own_grading)
      : nodes{{center}}, grading(own_grading), kind(own_kind) {}
  /// Makes a pad or a road. Each point without a height takes the height that `natural` has at its index.
  Edit(const Shape& shape, const Flatten& flatten, std::span<const double> natural);
};

/// Returns the sites of a flatten's points. Throws an `Error` if a point is off the body or a number is past its limit.
std::vector<Site> checked_sites(const Shape& shape, const Flatten& flatten);

namespace terrain {

/// A pad, or a straight piece of a road that is short enough to lie on the datum. Its points are on the datum, in
/// meters in the body's frame.
///
/// The pieces of a wide road are joined in bounding volume trees, each about as long as the road's `influence`, so that
/// only a few trees reach any place however wide the road is. A piece with `parts` stands for all pieces under it: its
/// segment is their chord, `heights` holds all of their heights, and `grade` is the steepest of their grades.
struct Piece {
  std::shared_ptr<const Edit> edit;
  int index = 0;  ///< The index among the pieces of the edit.
  glm::dvec3 from{0.0};
  glm::dvec3 direction{0.0};  ///< A unit vector, or zero for a pad.
  double length = 0.0;
  double height = 0.0;  ///< The target height at `from`.
  double grade = 0.0;
  Range heights;             ///< The grade continues past the piece's ends, within these heights.
  double influence = 0.0;    ///< The piece affects no height that is farther away than this.
  double deviation = 0.0;    ///< No piece under this one is farther than this from its segment.
  std::vector<Piece> parts;  ///< In the order of the path.

  [[nodiscard]] glm::dvec3 to() const { return from + direction * length; }
  /// Returns the distance to the piece's own segment, less its deviation. That is exact for a piece with no parts, and
  /// otherwise a lower bound.
  [[nodiscard]] STILLPOINT_INLINE double least_distance_to(const glm::dvec3& point) const {
    const glm::dvec3 offset = point - from;
    return glm::length(offset - direction * glm::clamp(glm::dot(offset, direction), 0.0, length)) - deviation;
  }
  struct Nearest {
    const Piece* piece = nullptr;
    double distance = 0.0;
  };
  /// Returns the nearest straight piece under this one. If none is nearer than `limit`, returns this piece and `limit`.
  [[nodiscard]] Nearest nearest_to(const glm::dvec3& point, double limit = HUGE_VAL) const;
  [[nodiscard]] double distance_to(const glm::dvec3& point) const { return nearest_to(point).distance; }
  /// Returns the target height beside a point. The piece must have no parts.
  [[nodiscard]] STILLPOINT_INLINE double height_at(const glm::dvec3& point) const {
    return glm::clamp(height + grade * glm::dot(point - from, direction), heights.low, heights.high);
  }
};

/// Returns the distance within which the pieces of a road are blended into a height, given the distance to the nearest.
inline double blend_radius(double nearest) { return 1.5 * nearest + 0.05; }

/// Cuts an edit into pieces, in the order of its path.
std::vector<Piece> pieces_of(const Shape& shape, const std::shared_ptr<const Edit>& edit);

}  // namespace terrain
}  // namespace stillpoint::engine
