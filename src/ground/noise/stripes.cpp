#include "ground/noise/stripes.h"

namespace stillpoint::engine::noise {
namespace {

template <class T>
struct Wave {
  T cos;
  T sin;
};

/// Returns the cosine and sine of `turns` plus a random phase, accurate to 0.001. They come from the half angle, by
/// polynomials that keep the wave smooth where the phase wraps.
template <class T>
STILLPOINT_INLINE Wave<T> wave(T turns, std::uint32_t hash) {
  const T phase = turns + signed_unit<T>(hash) * T(0.5);
  const T t = phase - nearest_whole(phase);
  const T square = t * t;
  const T half_cos = (T(1) - T(4) * square) * (T(1) + square * (T(-0.9336) + square * T(0.3008)));
  const T half_sin = t * (T(3.1412) + square * (T(-5.1418) + square * T(2.308)));
  return {T(2) * half_cos * half_cos - T(1), T(2) * half_sin * half_cos};
}

template <class T>
STILLPOINT_INLINE Wave<T> blend(Wave<T> lower, Wave<T> upper, T weight) {
  return {lower.cos + (upper.cos - lower.cos) * weight, lower.sin + (upper.sin - lower.sin) * weight};
}

}  // namespace

template <class T>
void stripe_noise(Simd simd, int count, const Cells<T>& cells, Stripes<T>& stripes) {
  for_lanes(simd, count, [&cells, &stripes](int i) {
    const T dx = stripes.across[0][i];
    const T dy = stripes.across[1][i];
    const T dz = stripes.across[2][i];
    const T along_x = fade(cells.fraction[0][i]);
    const T along_y = fade(cells.fraction[1][i]);
    const std::uint32_t x = cells.key[0][i];
    const std::uint32_t y = cells.key[1][i];
    const auto edge = [&](T turns, std::uint32_t key_y, std::uint32_t key_z) {
      return blend(wave(turns, corner_hash(x, key_y, key_z)),
                   wave(turns - dx, corner_hash(x + key_step[0], key_y, key_z)), along_x);
    };
    const auto side = [&](T turns, std::uint32_t key_z) {
      STILLPOINT_INLINE_CALLS return blend(edge(turns, y, key_z), edge(turns - dy, y + key_step[1], key_z), along_y);
    };
    const T turns = cells.fraction[0][i] * dx + cells.fraction[1][i] * dy + cells.fraction[2][i] * dz;
    Wave<T> sum{};
    STILLPOINT_INLINE_CALLS sum = blend(side(turns, cells.key[2][i]), side(turns - dz, cells.key[2][i] + key_step[2]),
                                        fade(cells.fraction[2][i]));
    stripes.cos[i] = sum.cos;
    stripes.sin[i] = sum.sin;
  });
}

template void stripe_noise(Simd, int, const Cells<float>&, Stripes<float>&);
template void stripe_noise(Simd, int, const Cells<double>&, Stripes<double>&);

}  // namespace stillpoint::engine::noise
