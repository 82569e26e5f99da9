#pragma once

#include <array>
#include <cstdint>

#include "base/space/vectors.h"
#include "ground/noise/lanes.h"

namespace stillpoint::engine::noise {

/// Sites that have been rounded to the integer units of a lattice. All noise depends on these integers alone, so a site
/// gives the same bits in every patch, batch and thread.
struct Points {
  Planes3<double> whole;        ///< The integers, which a double holds exactly.
  Planes3<std::uint32_t> low;   ///< Bits 0 to 31 of the integers plus 2^51.
  Planes3<std::uint32_t> high;  ///< Bits 32 to 51.
};

/// One grid of a lattice. Each grid has its own random offset, so that no two share their corners.
struct OctaveGrid {
  int shift = 0;                          ///< A cell is 2^shift units.
  std::array<std::uint32_t, 3> cell{};    ///< The seed, which is added to the cell coordinates.
  std::array<std::uint32_t, 3> offset{};  ///< The offset of the points, in units of 2^-23 cells.
};

/// Floats are used for cells of up to 2^27 units, or 1 to 2 km, where their 23-bit fraction steps by a quarter of a
/// millimeter. Larger cells would look like staircases, so they use doubles.
inline constexpr int max_float_shift = 27;

/// A stack of cubic grids, each half as wide as the one before. The seed rotates it, so that two layers never line up.
class Lattice {
 public:
  Lattice(std::uint64_t seed, double wavelength);

  /// Returns the grid of an octave. Each `variant` is an independent grid of the same width.
  [[nodiscard]] OctaveGrid octave(int index, int variant = 0) const;
  [[nodiscard]] const glm::dmat3& lattice_from_body() const { return rotation_; }

  /// Rotates, scales and rounds sites to the lattice's units.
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
  Planes3<T> fraction;         ///< The position within the cell, from 0 to 1.
  Planes3<std::uint32_t> key;  ///< The cell's coordinate times its axis's `key_step`.
};

/// Where points lie in the grid of a fine octave (fine.h): the cell is in the high 16 bits, and the fraction is in the
/// low 16 bits. A cell must be under 2^32 units.
struct FineCells : Planes3<std::uint32_t> {};

/// A lattice's grids as a structure of arrays, so that a single point can be evaluated with one octave in each lane.
class OctaveTable {
 public:
  static constexpr int max_octaves = 32;

  /// The unused lanes are computed too, so they need a valid shift.
  OctaveTable() { shift_.fill(1); }

  void set(int index, const OctaveGrid& octave);
  /// Locates the first point in `count` octaves, starting at `first`. The bits are the same as for each octave alone.
  void find_cells(Simd simd, int first, int count, const Points& points, Cells<float>& cells) const;
  void find_cells(Simd simd, int first, int count, const Points& points, Cells<double>& cells) const;
  void find_cells(Simd simd, int first, int count, const Points& points, FineCells& cells) const;

 private:
  /// A row has room for whole vectors past the last octave.
  template <class T>
  using Row = std::array<T, max_octaves + lane_multiple>;

  Row<int> shift_{};
  std::array<Row<std::uint32_t>, 3> cell_{};
  std::array<Row<std::uint32_t>, 3> offset_{};
  Row<double> wide_scale_{};
  std::array<Row<double>, 3> wide_offset_{};
  std::array<Row<std::uint32_t>, 3> wide_seed_{};
};

inline constexpr std::array<std::uint32_t, 3> key_step{0x9e3779b1, 0x85ebca77, 0xc2b2ae3d};
inline constexpr std::uint32_t hash_multiplier = 0x27d4eb2f;

/// Returns a corner's hash from its three keys. The high bits are the best mixed.
STILLPOINT_INLINE std::uint32_t corner_hash(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  return (x ^ y ^ z) * hash_multiplier;
}

/// Returns a new hash from a hash, well mixed in all of its bits.
STILLPOINT_INLINE std::uint32_t rehash(std::uint32_t hash) {
  const std::uint32_t mixed = (hash ^ (hash >> 15)) * 0x2c1b3c6d;
  return mixed ^ (mixed >> 13);
}

/// Returns the high bits of a hash as a number from -1 to 1.
template <class T>
STILLPOINT_INLINE T signed_unit(std::uint32_t hash) {
  return static_cast<T>(static_cast<std::int32_t>(hash)) * T(0x1p-31);
}

/// Perlin's quintic fade ("Improving Noise").
template <class T>
STILLPOINT_INLINE T fade(T t) {
  return t * t * t * (t * (t * T(6) - T(15)) + T(10));
}

/// Locates `count` points in one grid.
void find_cells(Simd simd, int count, const Points& points, const OctaveGrid& octave, Cells<float>& cells);
void find_cells(Simd simd, int count, const Points& points, const OctaveGrid& octave, Cells<double>& cells);
void find_cells(Simd simd, int count, const Points& points, const OctaveGrid& octave, FineCells& cells);

}  // namespace stillpoint::engine::noise
