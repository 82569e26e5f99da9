#include "ground/noise/lattice.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "base/random.h"

namespace stillpoint::engine::noise {
namespace {

/// Adding this rounds a double to a whole number, and leaves that number plus 2^51 in the low 52 bits.
constexpr double shifter = 0x1.8p52;

glm::dmat3 random_rotation(std::uint64_t seed) {
  Random random(seed);
  const double w = random.between(0.1, 1.0);
  const double x = random.between(-1.0, 1.0);
  const double y = random.between(-1.0, 1.0);
  const double z = random.between(-1.0, 1.0);
  const double s = 2.0 / (w * w + x * x + y * y + z * z);
  return {{1.0 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
          {s * (x * y - w * z), 1.0 - s * (x * x + z * z), s * (y * z + w * x)},
          {s * (x * z + w * y), s * (y * z - w * x), 1.0 - s * (x * x + y * y)}};
}

STILLPOINT_INLINE void find_cell(std::uint32_t low, std::uint32_t high, int shift, std::uint32_t offset,
                                 std::uint32_t seed, int axis, int i, Cells<float>& cells) {
  const std::uint32_t fraction = ((low << (32 - shift)) >> 9) + offset;
  const std::uint32_t cell = (low >> shift) | (high << (32 - shift));
  cells.fraction[axis][i] = static_cast<float>(static_cast<std::int32_t>(fraction & 0x7fffff)) * 0x1p-23F;
  cells.key[axis][i] = (cell + (fraction >> 23) + seed) * key_step[axis];
}

/// An `OctaveGrid` in the form that the arithmetic in doubles needs.
struct DoubleGrid {
  explicit DoubleGrid(const OctaveGrid& octave) : scale(1.0 / static_cast<double>(std::uint64_t{1} << octave.shift)) {
    for (int axis = 0; axis < 3; ++axis) {
      // The offset is from the cell's center, so that rounding to nearest finds the cell. The seed also includes the
      // 2^51 that the float path has in its points, so that both paths give the same noise.
      offset[axis] = octave.offset[axis] * 0x1p-23 - 0.5;
      seed[axis] = static_cast<std::uint32_t>(octave.cell[axis] + (std::uint64_t{1} << (51 - octave.shift)));
    }
  }

  double scale;
  std::array<double, 3> offset{};
  std::array<std::uint32_t, 3> seed{};
};

STILLPOINT_INLINE void find_cell(double whole, double scale, double offset, std::uint32_t seed, int axis, int i,
                                 Cells<double>& cells) {
  const double at = whole * scale + offset;
  const double shifted = at + shifter;
  cells.fraction[axis][i] = (at - (shifted - shifter)) + 0.5;
  cells.key[axis][i] = (static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(shifted)) + seed) * key_step[axis];
}

/// Returns the 32 bits of a coordinate that hold 16 bits of the cell and 16 bits of the fraction.
STILLPOINT_INLINE std::uint32_t window(std::uint32_t low, std::uint32_t high, int shift) {
  const int left = greater(16 - shift, 0);
  const int right = greater(shift - 16, 0);
  return ((low << left) >> right) | ((high << 1) << (31 - right));
}

}  // namespace

Lattice::Lattice(std::uint64_t seed, double wavelength) : seed_(seed), rotation_(random_rotation(seed)) {
  // A meter has from 2^16 to 2^17 units, chosen so that the wavelength is a power of two.
  double units_per_meter = 1.0 / wavelength;
  for (; units_per_meter < 0x1p16; ++first_shift_) units_per_meter *= 2.0;
  for (int k = 0; k < 9; ++k) units_from_body_[k / 3][k % 3] = rotation_[k / 3][k % 3] * units_per_meter;
}

OctaveGrid Lattice::octave(int index, int variant) const {
  Random random(Hasher().add_bits(seed_).add_bits(index).add_bits(variant).value());
  OctaveGrid octave{.shift = first_shift_ - index};
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t bits = random.bits();
    octave.cell[axis] = static_cast<std::uint32_t>(bits);
    octave.offset[axis] = static_cast<std::uint32_t>(bits >> 41);
  }
  return octave;
}

void Lattice::place(Simd simd, int count, const Planes3<double>& sites, Points& points) const {
  for_lanes(simd, count, [units = units_from_body_, &sites, &points](int i) {
    for (int axis = 0; axis < 3; ++axis) {
      const double shifted =
          (sites[0][i] * units[0][axis] + sites[1][i] * units[1][axis] + sites[2][i] * units[2][axis]) + shifter;
      const auto bits = std::bit_cast<std::uint64_t>(shifted);
      points.whole[axis][i] = shifted - shifter;
      points.low[axis][i] = static_cast<std::uint32_t>(bits);
      points.high[axis][i] = static_cast<std::uint32_t>(bits >> 32) & 0xfffff;
    }
  });
}

void find_cells(Simd simd, int count, const Points& points, const OctaveGrid& octave, Cells<float>& cells) {
  assert(octave.shift > 0 && octave.shift <= max_float_shift);
  for_lanes(simd, count, [octave, &points, &cells](int i) {
    for (int axis = 0; axis < 3; ++axis) {
      find_cell(points.low[axis][i], points.high[axis][i], octave.shift, octave.offset[axis], octave.cell[axis], axis,
                i, cells);
    }
  });
}

void find_cells(Simd simd, int count, const Points& points, const OctaveGrid& octave, Cells<double>& cells) {
  for_lanes(simd, count, [wide = DoubleGrid(octave), &points, &cells](int i) {
    for (int axis = 0; axis < 3; ++axis)
      find_cell(points.whole[axis][i], wide.scale, wide.offset[axis], wide.seed[axis], axis, i, cells);
  });
}

void find_cells(Simd simd, int count, const Points& points, const OctaveGrid& octave, FineCells& cells) {
  const auto with = [&](const auto& bits) {
    for_lanes(simd, count, [bits, seed = octave.cell, &points, &cells](int i) {
      for (int axis = 0; axis < 3; ++axis)
        cells[axis][i] = bits(points.low[axis][i], points.high[axis][i]) + seed[axis];
    });
  };
  const int past = octave.shift - 16;
  if (past > 0) {
    with([past](std::uint32_t low, std::uint32_t high) { return (low >> past) | (high << (32 - past)); });
  } else {
    with([past](std::uint32_t low, std::uint32_t /*high*/) { return low << -past; });
  }
}

void OctaveTable::set(int index, const OctaveGrid& octave) {
  const DoubleGrid wide(octave);
  shift_.at(index) = std::min(octave.shift, max_float_shift);
  wide_scale_.at(index) = wide.scale;
  for (int axis = 0; axis < 3; ++axis) {
    cell_[axis][index] = octave.cell[axis];
    offset_[axis][index] = octave.offset[axis];
    wide_offset_[axis][index] = wide.offset[axis];
    wide_seed_[axis][index] = wide.seed[axis];
  }
}

void OctaveTable::find_cells(Simd simd, int first, int count, const Points& points, Cells<float>& cells) const {
  const std::array low{points.low[0][0], points.low[1][0], points.low[2][0]};
  const std::array high{points.high[0][0], points.high[1][0], points.high[2][0]};
  for_lanes(simd, whole_vectors(count), [this, first, low, high, &cells](int i) {
    for (int axis = 0; axis < 3; ++axis)
      find_cell(low[axis], high[axis], shift_[first + i], offset_[axis][first + i], cell_[axis][first + i], axis, i,
                cells);
  });
}

void OctaveTable::find_cells(Simd simd, int first, int count, const Points& points, Cells<double>& cells) const {
  const std::array whole{points.whole[0][0], points.whole[1][0], points.whole[2][0]};
  for_lanes(simd, whole_vectors(count), [this, first, whole, &cells](int i) {
    for (int axis = 0; axis < 3; ++axis) {
      find_cell(whole[axis], wide_scale_[first + i], wide_offset_[axis][first + i], wide_seed_[axis][first + i], axis,
                i, cells);
    }
  });
}

void OctaveTable::find_cells(Simd simd, int first, int count, const Points& points, FineCells& cells) const {
  const std::array low{points.low[0][0], points.low[1][0], points.low[2][0]};
  const std::array high{points.high[0][0], points.high[1][0], points.high[2][0]};
  for_lanes(simd, whole_vectors(count), [this, first, low, high, &cells](int i) {
    for (int axis = 0; axis < 3; ++axis)
      cells[axis][i] = window(low[axis], high[axis], shift_[first + i]) + cell_[axis][first + i];
  });
}

}  // namespace stillpoint::engine::noise
