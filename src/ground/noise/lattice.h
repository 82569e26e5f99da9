#pragma once

#include <array>
#include <cstdint>

#include "base/space/vectors.h"
#include "ground/noise/lanes.h"

namespace stillpoint::engine::noise {

/// Sites rounded once to a lattice's integer units. All noise depends on these integers alone, so a site gives the same
/// bits from whichever patch, batch or thread it comes.
struct Points {
  Planes3<double> whole;        ///< The integers, which a double holds exactly.
  Planes3<std::uint32_t> low;   ///< Bits 0 to 31 of the integers plus 2^51.
  Planes3<std::uint32_t> high;  ///< Bits 32 to 51.
};

/// One grid of a lattice, displaced so that no two share their corners.
struct Octave {
  int shift = 0;                          ///< A cell is 2^shift units.
  std::array<std::uint32_t, 3> cell{};    ///< Added to the cell coordinates: the seed.
  std::array<std::uint32_t, 3> offset{};  ///< Added to the point, in 2^-23 cells.
};

/// Floats serve cells up to this many units, 1 to 2 km: their 23-bit fraction then steps by a quarter of a millimeter.
/// Larger cells would be staircases, and take doubles.
inline constexpr int max_float_shift = 27;

/// A stack of cubic grids, each half as wide as the last, turned by its seed so that two layers never line up.
class Lattice {
 public:
  Lattice(std::uint64_t seed, double wavelength);

  /// `variant` gives other grids of the same width.
  [[nodiscard]] Octave octave(int index, int variant = 0) const;
  [[nodiscard]] const glm::dmat3& lattice_from_body() const { return rotation_; }

  void place(Simd simd, int count, const Planes3<double>& sites, Points& points) const;

 private:
  std::uint64_t seed_;
  glm::dmat3 rotation_;
  int first_shift_ = 0;
  std::array<std::array<double, 3>, 3> units_from_body_{};
};

/// Where points lie in an octave's grid.
template <class T>
struct Cells {
  Planes3<T> fraction;         ///< From 0 to 1.
  Planes3<std::uint32_t> key;  ///< The cell's coordinate times its axis's `key_step`.
};

/// The same for `fine.h`: a cell in the high 16 bits, and the fraction in the low. Cells are under 2^32 units.
struct FineCells : Planes3<std::uint32_t> {};

/// A lattice's octaves side by side, for one point to take many of them at a time.
class Ladder {
 public:
  static constexpr int max_octaves = 32;

  void set(int index, const Octave& octave);
  /// Of the first point, in `count` octaves from `first` on. The bits are those that each octave alone gives.
  void find_cells(Simd simd, int first, int count, const Points& points, Cells<float>& cells) const;
  void find_cells(Simd simd, int first, int count, const Points& points, Cells<double>& cells) const;
  void find_cells(Simd simd, int first, int count, const Points& points, FineCells& cells) const;

 private:
  /// With room for whole vectors past the last.
  template <class T>
  using Rungs = std::array<T, max_octaves + lane_multiple>;

  Rungs<int> shift_ = [] {
    Rungs<int> ones{};
    ones.fill(1);
    return ones;
  }();
  std::array<Rungs<std::uint32_t>, 3> cell_{};
  std::array<Rungs<std::uint32_t>, 3> offset_{};
  Rungs<double> wide_scale_{};
  std::array<Rungs<double>, 3> wide_offset_{};
  std::array<Rungs<std::uint32_t>, 3> wide_seed_{};
};

inline constexpr std::array<std::uint32_t, 3> key_step{0x9e3779b1, 0x85ebca77, 0xc2b2ae3d};
inline constexpr std::uint32_t hash_multiplier = 0x27d4eb2f;

/// A corner's hash from its three keys. Its high bits are the best.
STILLPOINT_INLINE std::uint32_t corner_hash(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  return (x ^ y ^ z) * hash_multiplier;
}

/// Another hash from a hash, well mixed in all its bits.
STILLPOINT_INLINE std::uint32_t rehash(std::uint32_t hash) {
  const std::uint32_t mixed = (hash ^ (hash >> 15)) * 0x2c1b3c6d;
  return mixed ^ (mixed >> 13);
}

/// A hash's high bits as a number from -1 to 1.
template <class T>
STILLPOINT_INLINE T signed_unit(std::uint32_t hash) {
  return static_cast<T>(static_cast<std::int32_t>(hash)) * T(0x1p-31);
}

/// Perlin's quintic fade ("Improving Noise").
template <class T>
STILLPOINT_INLINE T fade(T t) {
  return t * t * t * (t * (t * T(6) - T(15)) + T(10));
}

void find_cells(Simd simd, int count, const Points& points, const Octave& octave, Cells<float>& cells);
void find_cells(Simd simd, int count, const Points& points, const Octave& octave, Cells<double>& cells);
void find_cells(Simd simd, int count, const Points& points, const Octave& octave, FineCells& cells);

}  // namespace stillpoint::engine::noise
