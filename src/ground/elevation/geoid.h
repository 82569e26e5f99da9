#pragma once

#include <vector>

#include "base/little_endian.h"
#include "ground/elevation/cube_point.h"
#include "ground/elevation/packing.h"

namespace stillpoint::engine::elevation {

/// The height of mean sea level over the datum, on all of a body. On Earth its nodes are about 36 km apart.
class Geoid {
 public:
  static constexpr int depth = 8;
  static constexpr int steps = 1 << depth;
  static constexpr int side = steps + 3;

  /// Each face's heights in meters, in rows from node -1 to node `steps` + 1.
  explicit Geoid(const std::array<std::vector<double>, 6>& faces);
  /// Throws an `Error` for bytes that are none.
  Geoid(ByteReader& fields, const Decompress& decompress);
  void encode(const Compress& compress, std::string& bytes) const;

  [[nodiscard]] double at(const CubePoint& point) const {
    const GridPlace place(point, depth);
    return unit * bicubic(&faces_[point.face][(place.square.y + 1) * side + place.square.x + 1], side, place.share);
  }
  [[nodiscard]] double at(const Site& site) const { return at(CubePoint(site)); }

  /// It is never farther from the datum.
  [[nodiscard]] double reach() const { return reach_; }
  /// The most that it changes by in a radian.
  [[nodiscard]] double steepest() const { return steepest_; }

 private:
  static constexpr double unit = 0x1p-8;

  void measure();

  std::array<std::vector<std::int32_t>, 6> faces_;
  double reach_ = 0.0;
  double steepest_ = 0.0;
};

/// No face coordinate, from -1 to 1, changes faster.
inline constexpr double face_per_radian = 2.2;
/// No slope of the cubic is over this many times the largest first difference of its nodes.
inline constexpr double cubic_steepening = 2.0;

}  // namespace stillpoint::engine::elevation
