#include "noise/lattice.h"

#include <bit>
#include <cassert>

#include "noise/random.h"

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

}  // namespace

Lattice::Lattice(std::uint64_t seed, double wavelength)
    : seed_(seed), rotation_(random_rotation(seed)), units_per_meter_(1.0 / wavelength) {
  for (; units_per_meter_ < 0x1p16; ++first_shift_) units_per_meter_ *= 2.0;
}

Octave Lattice::octave(int index, int variant) const {
  Random random(Digest().add_bits(seed_).add_bits(index).add_bits(variant).value());
  Octave octave{.shift = first_shift_ - index};
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t bits = random.bits();
    octave.cell[axis] = static_cast<std::uint32_t>(bits);
    octave.offset[axis] = static_cast<std::uint32_t>(bits >> 41);
  }
  return octave;
}

void Lattice::place(Simd simd, int count, const Planes3<double>& sites, Points& points) const {
  for (int axis = 0; axis < 3; ++axis) {
    const double x = rotation_[0][axis] * units_per_meter_;
    const double y = rotation_[1][axis] * units_per_meter_;
    const double z = rotation_[2][axis] * units_per_meter_;
    for_lanes(simd, count, [=, &sites, &points](int i) {
      const double shifted = (sites[0][i] * x + sites[1][i] * y + sites[2][i] * z) + shifter;
      const auto bits = std::bit_cast<std::uint64_t>(shifted);
      points.whole[axis][i] = shifted - shifter;
      points.low[axis][i] = static_cast<std::uint32_t>(bits);
      points.high[axis][i] = static_cast<std::uint32_t>(bits >> 32) & 0xfffff;
    });
  }
}

void find_cells(Simd simd, int count, const Points& points, const Octave& octave, Cells<float>& cells) {
  assert(octave.shift > 0 && octave.shift <= max_float_shift);
  for_lanes(simd, count, [octave, &points, &cells](int i) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint32_t low = points.low[axis][i];
      const std::uint32_t fraction = ((low << (32 - octave.shift)) >> 9) + octave.offset[axis];
      const std::uint32_t cell = (low >> octave.shift) | (points.high[axis][i] << (32 - octave.shift));
      cells.fraction[axis][i] = static_cast<float>(static_cast<std::int32_t>(fraction & 0x7fffff)) * 0x1p-23F;
      cells.key[axis][i] = (cell + (fraction >> 23) + octave.cell[axis]) * key_step[axis];
    }
  });
}

void find_cells(Simd simd, int count, const Points& points, const Octave& octave, Cells<double>& cells) {
  const double cells_per_unit = 1.0 / static_cast<double>(std::uint64_t{1} << octave.shift);
  for (int axis = 0; axis < 3; ++axis) {
    // Measured from the cell's center, so that rounding to nearest finds the cell. The seed also takes the 2^51
    // that the float path has in its points, which makes the two paths one noise.
    const double offset = octave.offset[axis] * 0x1p-23 - 0.5;
    const auto seed = static_cast<std::uint32_t>(octave.cell[axis] + (std::uint64_t{1} << (51 - octave.shift)));
    const std::uint32_t step = key_step[axis];
    for_lanes(simd, count, [=, &points, &cells](int i) {
      const double at = points.whole[axis][i] * cells_per_unit + offset;
      const double shifted = at + shifter;
      cells.fraction[axis][i] = (at - (shifted - shifter)) + 0.5;
      cells.key[axis][i] = (static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(shifted)) + seed) * step;
    });
  }
}

}  // namespace stillpoint::engine::noise
