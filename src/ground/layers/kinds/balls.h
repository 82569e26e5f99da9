#pragma once

#include <algorithm>

#include "ground/layers/block.h"
#include "ground/layers/lane_vector.h"

// Craters and stones stand on the discs where the datum cuts balls that are scattered through space. Each cell of a
// grid has at most one ball, which lies wholly inside it. A site therefore looks at one cell instead of 27, and there
// is no seam or pole. Several grids of the same width let the discs overlap.
namespace stillpoint::engine::terrain {

/// The radius of the largest ball, in cells.
inline constexpr double max_ball_radius = 0.48;

/// A point's place on the disc that the datum cuts from its cell's ball.
template <class T>
struct Disc {
  Vector<T> outward;  ///< The offset from the center, on the lattice's axes, in radii of the disc.
  T distance;         ///< 0 at the center, and 1 at the rim and everywhere outside.
  T size;             ///< The disc's radius divided by the largest, or zero if the cell has no disc.
  std::uint32_t hash;
};

/// Returns the high bits of a hash as a number from 0 to 1.
template <class T>
STILLPOINT_INLINE T unit_interval(std::uint32_t hash) {
  return noise::signed_unit<T>(hash) * T(0.5) + T(0.5);
}

template <class T>
STILLPOINT_INLINE Vector<T> random_vector(std::uint32_t hash) {
  return {noise::signed_unit<T>(hash), noise::signed_unit<T>(hash << 10), noise::signed_unit<T>(hash << 20)};
}

/// One grid of balls.
template <class T>
struct Balls {
  Rotation<T> lattice;
  T half_curvature;  ///< Half the curvature of the datum, per cell.
  T share;           ///< The share of cells that hold a ball.

  struct Ball {
    Vector<T> offset;  ///< The offset of the site from the ball's center.
    T radius;
    bool present;
    std::uint32_t hash;
  };

  [[nodiscard]] STILLPOINT_INLINE Ball ball(const noise::Cells<T>& cells, int i) const {
    const std::uint32_t first = noise::rehash(noise::corner_hash(cells.key[0][i], cells.key[1][i], cells.key[2][i]));
    const std::uint32_t second = noise::rehash(first);
    // The number of balls above a given size falls with its inverse square, within an octave as it does between
    // octaves.
    const T radius = T(max_ball_radius / 2) / std::sqrt(T(1) - T(0.75) * unit_interval<T>(first));
    const Vector<T> center = Vector<T>{T(0.5), T(0.5), T(0.5)} + random_vector<T>(second) * (T(0.495) - radius);
    return {Vector<T>::at(cells.fraction, i) - center, radius, unit_interval<T>(first << 16) < share, second};
  }

  [[nodiscard]] STILLPOINT_INLINE Disc<T> disc(const Block& block, const noise::Cells<T>& cells, int i) const {
    const auto [offset, radius, present, hash] = ball(cells, i);
    const Vector<T> up = lattice.apply(Vector<T>::at(block.up, i));
    const T squared = offset.dot(offset);
    // The center's height above the datum is the same from every point, however much the body curves across the cell.
    const T height = squared * half_curvature - offset.dot(up);
    const T disc_squared = radius * radius - height * height;
    const T disc_radius = std::sqrt(noise::greater(disc_squared, T(1e-6)));
    const T inverse = T(1) / disc_radius;
    const T distance = std::sqrt(noise::greater(squared - height * height, T(0))) * inverse;
    return {offset.level(up) * inverse, squared < radius * radius ? noise::lesser(distance, T(1)) : T(1),
            disc_radius * (present ? T(1 / max_ball_radius) : T(0)), noise::rehash(hash)};
  }

  /// Calls `body(i, disc)` for the sites that are in a ball, and possibly for other sites, which the body must leave
  /// unchanged. Balls fill a seventh of space, so a block of sites that lie close together mostly misses them all, and
  /// a cheap test then skips the lanes at both ends.
  template <class Body>
  void each(const Block& block, const noise::Cells<T>& cells, const Body& body) const {
    int begin = 0;
    int end = block.count;
    const int probe = std::min(block.count, noise::lane_multiple) / 2;
    if (std::ranges::all_of(cells.key, [probe](const auto& keys) { return keys[0] == keys[probe]; })) {
      noise::Plane<T> depth;
      block.each([*this, &cells, &depth](int i) {
        const auto [offset, radius, present, hash] = ball(cells, i);
        depth[i] = (present ? radius * radius : T(0)) - offset.dot(offset);
      });
      while (begin < end && depth[begin] <= T(0)) ++begin;
      if (begin == end) return;
      while (depth[end - 1] <= T(0)) --end;
      begin &= -noise::lane_multiple;
      end = std::min(noise::whole_lanes(end), block.count);
    }
    noise::for_lanes(block.simd, end - begin,
                     [*this, body, begin, &block, &cells](int i) { body(begin + i, disc(block, cells, begin + i)); });
  }
};

/// Calls `add(balls, cells)` for each grid that the layer's density asks for.
template <class T, class Add>
void for_each_grid(const CompiledLayer& layer, const Octave& octave, double density, Block& block, const Add& add) {
  auto& cells = block.scratch<T>().cells;
  for (int variant = 0; variant < max_grids && variant < density; ++variant) {
    noise::find_cells(block.simd, block.count, block.points, octave.grids[variant], cells);
    add(Balls<T>{Rotation<T>(layer.lattice.lattice_from_body()),
                 static_cast<T>(0.5 * layer.curvature * octave.wavelength), static_cast<T>(density - variant)},
        cells);
  }
}

/// Returns the minimum of two values, with the corner between them rounded over `width`.
template <class T>
STILLPOINT_INLINE T smooth_lesser(T a, T b, T width) {
  const T overlap = noise::greater(width - std::abs(a - b), T(0));
  return noise::lesser(a, b) - overlap * overlap / (T(4) * width);
}

}  // namespace stillpoint::engine::terrain
