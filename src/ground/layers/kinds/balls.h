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

/// The mean number of balls in a cell of an octave, counting all of its grids. It may depend on the ball's radius r, as
/// `smallest + x * (linear + x * quadratic)`, where x is 1 - (the smallest radius) / r. It must not grow with r.
struct BallDensity {
  double smallest = 0.0;
  double linear = 0.0;
  double quadratic = 0.0;

  [[nodiscard]] int grids() const { return std::min(static_cast<int>(std::ceil(smallest)), max_grids); }
};

/// One grid of balls.
template <class T>
struct Balls {
  Balls(const CompiledLayer& layer, const Octave& octave, const BallDensity& density, int grid)
      : lattice(layer.lattice.lattice_from_body()),
        half_curvature(static_cast<T>(0.5 * layer.curvature * octave.wavelength)),
        share(static_cast<T>(density.smallest - grid)),
        linear(static_cast<T>(density.linear)),
        quadratic(static_cast<T>(density.quadratic)) {}

  Rotation<T> lattice;
  T half_curvature;  ///< Half the curvature of the datum, per cell.
  T share;           ///< The share of cells that hold a ball. This and the next two are as in `BallDensity`.
  T linear;
  T quadratic;

  struct Ball {
    Vector<T> offset;  ///< The offset of the site from the ball's center.
    T radius;
    bool present;
    std::uint32_t hash;
  };

  [[nodiscard]] STILLPOINT_INLINE Ball ball(const noise::Cells<T>& cells, int i) const {
    return ball(noise::corner_hash(cells.key[0][i], cells.key[1][i], cells.key[2][i]),
                Vector<T>::at(cells.fraction, i));
  }

  /// Returns the ball of the cell with this hash, as seen from a point within the cell.
  [[nodiscard]] STILLPOINT_INLINE Ball ball(std::uint32_t cell_hash, const Vector<T>& fraction) const {
    const std::uint32_t first = noise::rehash(cell_hash);
    const std::uint32_t second = noise::rehash(first);
    // The number of balls above a given size falls with its inverse square, within an octave as it does between
    // octaves.
    const T smallness = std::sqrt(T(1) - T(0.75) * unit_interval<T>(first));
    const T radius = T(max_ball_radius / 2) / smallness;
    const T x = T(1) - smallness;
    const Vector<T> center = Vector<T>{T(0.5), T(0.5), T(0.5)} + random_vector<T>(second) * (T(0.495) - radius);
    return {fraction - center, radius, unit_interval<T>(first << 16) < share + x * (linear + x * quadratic), second};
  }

  [[nodiscard]] STILLPOINT_INLINE Disc<T> disc(const Block& block, const noise::Cells<T>& cells, int i) const {
    return disc(ball(cells, i), Vector<T>::at(block.up, i));
  }

  /// `body_up` is the up vector at the site from which the ball is seen.
  [[nodiscard]] STILLPOINT_INLINE Disc<T> disc(const Ball& seen, const Vector<T>& body_up) const {
    const auto& [offset, radius, present, hash] = seen;
    const Vector<T> up = lattice.apply(body_up);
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
    noise::for_lanes(block.simd, end - begin, [*this, body, begin, &block, &cells](int i) {
      STILLPOINT_INLINE_CALLS body(begin + i, disc(block, cells, begin + i));
    });
  }
};

/// Calls `add(balls, cells)` for each grid that the layer's density asks for.
template <class T, class Add>
void for_each_grid(const CompiledLayer& layer, const Octave& octave, const BallDensity& density, Block& block,
                   const Add& add) {
  auto& cells = block.scratch<T>().cells;
  for (int variant = 0; variant < density.grids(); ++variant) {
    noise::find_cells(block.simd, block.count, block.points, octave.grids[variant], cells);
    add(Balls<T>(layer, octave, density, variant), cells);
  }
}

struct CraterProfile {
  double depth = 0.0;  ///< The meters from the crest of the rim to the lowest part of the floor.
  double age = 0.0;    ///< From 0 for a fresh crater to 1 for the most worn.
};

/// A kind whose features stand on discs, so that they can be listed. See ground/features/.
class DiscKind : public LayerKind {
 public:
  /// The largest value of the key `density`.
  static constexpr double max_density = 4.0;

  [[nodiscard]] virtual BallDensity density(const Octave& octave) const = 0;
  /// Returns a feature's diameter divided by its disc's, at most.
  [[nodiscard]] virtual double diameter_ratio() const = 0;
};

class CraterKind : public DiscKind {
 public:
  /// `disc` is the place of the crater's center.
  [[nodiscard]] virtual CraterProfile measure(const Octave& octave, const Disc<double>& disc) const = 0;
};

class StoneKind : public DiscKind {
 public:
  /// Returns the height of a stone at a point of its disc, in meters.
  [[nodiscard]] virtual double rise(const Octave& octave, const Disc<double>& disc) const = 0;
};

/// Returns a layer's kind if the layer adds features of that kind to the height in their own shape, and otherwise null.
/// A field, a curve, terraces or a negative amplitude make something else of them.
template <class Kind>
const Kind* plain_kind(const CompiledLayer& layer) {
  const Layer& keys = layer.definition;
  const bool plain = !keys.field && keys.curve.empty() && !keys.terrace && keys.amplitude > 0.0;
  return plain ? dynamic_cast<const Kind*>(keys.kind.get()) : nullptr;
}

/// Returns the minimum of two values, with the corner between them rounded over `width`.
template <class T>
STILLPOINT_INLINE T smooth_lesser(T a, T b, T width) {
  const T overlap = noise::greater(width - std::abs(a - b), T(0));
  return noise::lesser(a, b) - overlap * overlap / (T(4) * width);
}

}  // namespace stillpoint::engine::terrain
