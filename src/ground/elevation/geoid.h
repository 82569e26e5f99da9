#pragma once

#include <vector>

#include "base/little_endian.h"
#include "ground/elevation/cube_point.h"
#include "ground/elevation/packing.h"

namespace stillpoint::engine::elevation {

/// The height of mean sea level above the datum, over a whole body. On Earth its nodes are about 36 km apart.
class Geoid {
 public:
  static constexpr int depth = 8;
  static constexpr int steps = 1 << depth;
  static constexpr int side = steps + 3;

  /// Takes each face's heights in meters, in rows that run from node -1 to node `steps` + 1.
  explicit Geoid(const std::array<std::vector<double>, 6>& faces);
  /// Decodes what `encode` wrote. Throws an `Error` if the bytes are invalid.
  Geoid(ByteReader& fields, const Decompress& decompress);
  void encode(const Compress& compress, std::string& bytes) const;

  [[nodiscard]] double at(const CubePoint& point) const {
    const GridPlace place(point, depth);
    return unit * bicubic(&faces_[point.face][(place.square.y + 1) * side + place.square.x + 1], side, place.fraction);
  }
  [[nodiscard]] double at(const Site& site) const { return at(CubePoint(site)); }

  /// Returns a bound on the geoid's distance from the datum, in meters.
  [[nodiscard]] double max_undulation() const { return max_undulation_; }
  /// Returns a bound on the geoid's slope, in meters per radian.
  [[nodiscard]] double steepest() const { return steepest_; }

 private:
  static constexpr double unit = 0x1p-8;  ///< Heights are stored in multiples of this many meters.

  void measure();

  std::array<std::vector<std::int32_t>, 6> faces_;
  double max_undulation_ = 0.0;
  double steepest_ = 0.0;
};

/// A bound on how fast a face coordinate, which runs from -1 to 1, changes per radian.
inline constexpr double face_per_radian = 2.2;
/// The slope of `bicubic` is at most this many times the largest first difference of its nodes.
inline constexpr double cubic_steepening = 2.0;

}  // namespace stillpoint::engine::elevation
