#pragma once

#include <algorithm>

#include "ground/layers/block.h"
#include "ground/layers/lane_vector.h"
#include "ground/layers/program.h"

// Craters and stones are where the datum cuts balls scattered through space, one to a cell and wholly inside it. So a
// point looks at one cell, not 27, and there is no seam or pole. More grids of the same width let them overlap.
namespace stillpoint::engine::terrain {

inline constexpr double max_ball_radius = 0.48;

/// A point's place on the disc that the datum cuts from its cell's ball.
template <class T>
struct Disc {
  Vector<T> outward;  ///< From the disc's center, on the lattice's axes, in radii of the disc.
  T distance;         ///< 0 at the center, and 1 at the rim and everywhere outside.
  T size;             ///< The disc's radius over the largest. Zero where the cell has no disc.
  std::uint32_t hash;
};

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
  T half_curvature;  ///< In cells.
  T share;           ///< Of cells that hold a ball.

  struct Ball {
    Vector<T> offset;  ///< Of the point, from its center.
    T radius;
    bool present;
    std::uint32_t hash;
  };

  [[nodiscard]] STILLPOINT_INLINE Ball ball(const noise::Cells<T>& cells, int i) const {
    const std::uint32_t first = noise::rehash(noise::corner_hash(cells.key[0][i], cells.key[1][i], cells.key[2][i]));
    const std::uint32_t second = noise::rehash(first);
    // The count larger than a given size goes as its inverse square, within an octave as from one to the next.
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
    const T reach_squared = radius * radius - height * height;
    const T reach = std::sqrt(noise::greater(reach_squared, T(1e-6)));
    const T inverse = T(1) / reach;
    const T distance = std::sqrt(noise::greater(squared - height * height, T(0))) * inverse;
    return {offset.level(up) * inverse, squared < radius * radius ? noise::lesser(distance, T(1)) : T(1),
            reach * (present ? T(1 / max_ball_radius) : T(0)), noise::rehash(hash)};
  }

  /// Calls `body(i, disc)` for the sites in a ball, and maybe for others, which it must leave as they are. Balls fill a
  /// seventh of space, so sites that lie close together mostly miss them all.
  template <class Body>
  void each(const Block& block, const noise::Cells<T>& cells, const Body& body) const {
    int begin = 0;
    int end = block.count;
    const int probe = std::min(block.count, noise::lane_multiple) / 2;
    if (std::ranges::all_of(cells.key, [probe](const auto& keys) { return keys[0] == keys[probe]; })) {
      noise::Plane<T> room;
      block.each([*this, &cells, &room](int i) {
        const auto [offset, radius, present, hash] = ball(cells, i);
        room[i] = (present ? radius * radius : T(0)) - offset.dot(offset);
      });
      while (begin < end && room[begin] <= T(0)) ++begin;
      if (begin == end) return;
      while (room[end - 1] <= T(0)) --end;
      begin &= -noise::lane_multiple;
      end = std::min((end + noise::lane_multiple - 1) & -noise::lane_multiple, block.count);
    }
    noise::for_lanes(block.simd, end - begin,
                     [*this, body, begin, &block, &cells](int i) { body(begin + i, disc(block, cells, begin + i)); });
  }
};

/// Calls `add(balls, cells)` for each grid that the layer's density asks for.
template <class T, class Add>
void for_each_grid(const CompiledLayer& stage, const Band& band, Block& block, const Add& add) {
  auto& cells = block.scratch<T>().cells;
  for (int variant = 0; variant < max_density && variant < stage.layer.density; ++variant) {
    noise::find_cells(block.simd, block.count, block.points, band.grids[variant], cells);
    add(Balls<T>{Rotation<T>(stage.lattice.lattice_from_body()),
                 static_cast<T>(0.5 * stage.curvature * band.wavelength),
                 static_cast<T>(stage.layer.density - variant)},
        cells);
  }
}

/// The lesser of two, with the corner between them rounded over `width`.
template <class T>
STILLPOINT_INLINE T smooth_lesser(T a, T b, T width) {
  const T overlap = noise::greater(width - std::abs(a - b), T(0));
  return noise::lesser(a, b) - overlap * overlap / (T(4) * width);
}

}  // namespace stillpoint::engine::terrain
