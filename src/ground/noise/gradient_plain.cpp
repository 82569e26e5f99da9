// The reference implementation of gradient noise. gradient_vector.cpp must do the same operations in the same order.

#include "ground/noise/fine.h"
#include "ground/noise/gradient.h"

namespace stillpoint::engine::noise {
namespace {

/// A value and its three partial derivatives, still scaled by 2^31.
template <class T>
using Sample = std::array<T, 4>;

template <class T>
Sample<T> corner(const Cells<T>& cells, int i, int index) {
  std::array<std::uint32_t, 3> key{};
  std::array<T, 3> offset{};
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_upper = ((index >> axis) & 1) != 0;
    key[axis] = cells.key[axis][i] + (is_upper ? key_step[axis] : 0);
    offset[axis] = is_upper ? cells.fraction[axis][i] - T(1) : cells.fraction[axis][i];
  }
  const std::uint32_t hash = corner_hash(key[0], key[1], key[2]);
  const auto x = static_cast<T>(static_cast<std::int32_t>(hash));
  const auto y = static_cast<T>(static_cast<std::int32_t>(hash << 8));
  const auto z = static_cast<T>(static_cast<std::int32_t>(hash << 16));
  return {x * offset[0] + y * offset[1] + z * offset[2], x, y, z};
}

/// Interpolates along one axis. By the product rule, the derivative along that axis gains a term from the fade.
template <class T>
Sample<T> blend(const Sample<T>& lower, const Sample<T>& upper, int axis, T t) {
  Sample<T> result{};
  for (int part = 0; part < 4; ++part) result[part] = lower[part] + (upper[part] - lower[part]) * fade(t);
  const T hump = t * (t - T(1));
  result[1 + axis] += (upper[0] - lower[0]) * (hump * hump * T(30));
  return result;
}

template <class T>
void gradient_noise(int count, const Cells<T>& cells, bool with_slope, Noise<T>& noise) {
  constexpr T scale = gradient_scale * 0x1p-31;
  for (int i = 0; i < count; ++i) {
    std::array<Sample<T>, 8> samples{};
    for (int index = 0; index < 8; ++index) samples[index] = corner(cells, i, index);
    for (int axis = 0; axis < 3; ++axis) {
      for (int pair = 0; pair < (4 >> axis); ++pair) {
        samples[pair] = blend(samples[2 * pair], samples[2 * pair + 1], axis, cells.fraction[axis][i]);
      }
    }
    noise.value[i] = samples[0][0] * scale;
    for (int axis = 0; axis < 3 && with_slope; ++axis) noise.slope[axis][i] = samples[0][1 + axis] * scale;
  }
}

/// Returns the rounded product of two fixed-point numbers, in which 2^15 stands for 1.
int times(int a, int b) { return (a * b + 0x4000) >> 15; }

void fine_noise(int count, const FineCells& cells, Plane<float>& values) {
  for (int i = 0; i < count; ++i) {
    std::array<int, 3> from_middle{};
    std::array<int, 3> fades{};
    for (int axis = 0; axis < 3; ++axis) {
      const int s = static_cast<int>((cells[axis][i] & 0xffff) | 1) - 0x8000;
      const int square = times(s, s);
      from_middle[axis] = times(s, fine::half_cell);
      const auto [first, third, fifth] = fine::fade_terms;
      fades[axis] = times(s, times(square, times(square, fifth) + third) + first) + 0x4000;
    }
    std::array<int, 8> samples{};
    for (int index = 0; index < 8; ++index) {
      std::uint32_t key = 0;
      for (int axis = 0; axis < 3; ++axis)
        key ^= ((cells[axis][i] >> 16) + ((index >> axis) & 1)) * fine::key_step[axis];
      for (int axis = 0; axis < 3; ++axis) {
        const int offset = from_middle[axis] + (((index >> axis) & 1) != 0 ? -fine::half_cell : fine::half_cell);
        samples[index] += times(static_cast<std::int16_t>(key * fine::multiplier[axis]), offset);
      }
    }
    for (int axis = 0; axis < 3; ++axis) {
      for (int pair = 0; pair < (4 >> axis); ++pair)
        samples[pair] = samples[2 * pair] + times(samples[2 * pair + 1] - samples[2 * pair], fades[axis]);
    }
    values[i] = static_cast<float>(samples[0]) * static_cast<float>(gradient_scale / (2 * fine::half_cell));
  }
}

}  // namespace

const GradientKernels& plain_kernels() {
  static constexpr GradientKernels kernels{gradient_noise<float>, gradient_noise<double>, fine_noise};
  return kernels;
}

}  // namespace stillpoint::engine::noise
