#include "ground/noise/fine.h"
#include "ground/noise/gradient.h"

// Highway includes this file once for each instruction set. SVE is left out because its vectors cannot be members of a
// struct.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ground/noise/gradient_vector.cpp"
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
HWY_BEFORE_NAMESPACE();
namespace stillpoint::engine::noise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_WASM && !HWY_HAVE_FLOAT64
// In WebAssembly, Highway 1.0 can load, store and convert doubles, but has no arithmetic for them.
using Doubles = hn::Vec128<double, 2>;
HWY_INLINE Doubles operator+(Doubles a, Doubles b) { return {wasm_f64x2_add(a.raw, b.raw)}; }
HWY_INLINE Doubles operator-(Doubles a, Doubles b) { return {wasm_f64x2_sub(a.raw, b.raw)}; }
HWY_INLINE Doubles operator*(Doubles a, Doubles b) { return {wasm_f64x2_mul(a.raw, b.raw)}; }
// NOLINTNEXTLINE(readability-identifier-naming): it overloads Highway's function.
HWY_INLINE Doubles Set(hn::Full128<double> /*tag*/, double value) { return {wasm_f64x2_splat(value)}; }
#endif

using Hashes = std::array<Plane<std::uint32_t>, 8>;

/// Hashes the eight corners of each point's cell. This is a separate pass so that it runs at full width for doubles
/// too, and so that neither pass runs out of registers.
HWY_INLINE void hash_corners(int count, const Planes3<std::uint32_t>& keys, Hashes& hashes) {
  const hn::CappedTag<std::uint32_t, lane_multiple> words;
  for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(words))) {
    const auto key = [&](int axis, int upper)
                         HWY_ATTR { return hn::Load(words, &keys[axis][i]) + hn::Set(words, upper * key_step[axis]); };
    const auto x0 = key(0, 0), x1 = key(0, 1), y0 = key(1, 0), y1 = key(1, 1), z0 = key(2, 0), z1 = key(2, 1);
    const auto edge = [&](int first, auto across) HWY_ATTR {
      hn::Store(hn::Xor(x0, across) * hn::Set(words, hash_multiplier), words, &hashes[first][i]);
      hn::Store(hn::Xor(x1, across) * hn::Set(words, hash_multiplier), words, &hashes[first + 1][i]);
    };
    edge(0, hn::Xor(y0, z0));
    edge(2, hn::Xor(y1, z0));
    edge(4, hn::Xor(y0, z1));
    edge(6, hn::Xor(y1, z1));
  }
}

/// Computes the noise for one vector of points at a time. gradient_plain.cpp has the same operations in the same order.
template <class T, bool WithSlope>
struct Kernel {
  using Reals = hn::CappedTag<T, lane_multiple>;
  using Ints = hn::Rebind<std::int32_t, Reals>;
  using Words = hn::Rebind<std::uint32_t, Reals>;
  using Real = hn::Vec<Reals>;
  using Word = hn::Vec<Words>;

  struct Axis {
    Real lower, upper, fade, fade_slope;
  };
  struct Sample {
    Real value, x, y, z;
  };

  static HWY_INLINE Real all(double number) { return Set(Reals(), static_cast<T>(number)); }

  static HWY_INLINE Real to_real(Word bits) {
    if constexpr (sizeof(T) == 4) {
      return hn::ConvertTo(Reals(), hn::BitCast(Ints(), bits));
    } else {
      return hn::PromoteTo(Reals(), hn::BitCast(Ints(), bits));
    }
  }

  static HWY_INLINE Axis load(const Cells<T>& cells, int axis, int i) {
    const Real t = hn::Load(Reals(), &cells.fraction[axis][i]);
    const Real hump = t * (t - all(1));
    return {t, t - all(1), t * t * t * (t * (t * all(6) - all(15)) + all(10)), hump * hump * all(30)};
  }

  struct Gradient {
    Real x, y, z;
  };

  /// Supplies the gradients of each lane's own cell.
  struct Hashed {
    const Hashes& hashes;
    int i;

    template <int Corner>
    [[nodiscard]] HWY_INLINE Gradient at() const {
      const Word hash = hn::Load(Words(), &hashes[Corner][i]);
      return {to_real(hash), to_real(hn::ShiftLeft<8>(hash)), to_real(hn::ShiftLeft<16>(hash))};
    }
  };

  /// Supplies the gradients of one cell that holds all the points, as is usual for neighbors in a long octave. It saves
  /// a third of the work.
  struct Shared {
    explicit HWY_INLINE Shared(const Hashed& first)
        : corners{first.template at<0>(), first.template at<1>(), first.template at<2>(), first.template at<3>(),
                  first.template at<4>(), first.template at<5>(), first.template at<6>(), first.template at<7>()} {}

    template <int Corner>
    [[nodiscard]] HWY_INLINE Gradient at() const {
      return corners[Corner];
    }

    Gradient corners[8];  // NOLINT(modernize-avoid-c-arrays): std::array's members are not compiled for this target.
  };

  static HWY_INLINE bool share_a_cell(int count, const Cells<T>& cells) {
    for (const auto& keys : cells.key) {
      if (count < lane_multiple || keys[0] != keys[count - 1]) return false;
    }
    Word differences = hn::Zero(Words());
    for (const auto& keys : cells.key) {
      for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(Words())))
        differences = hn::Or(differences, hn::Xor(hn::Load(Words(), &keys[i]), hn::Set(Words(), keys[0])));
    }
    return hn::AllTrue(Words(), hn::Eq(differences, hn::Zero(Words())));
  }

  static HWY_INLINE Sample corner(const Gradient& gradient, Real dx, Real dy, Real dz) {
    return {gradient.x * dx + gradient.y * dy + gradient.z * dz, gradient.x, gradient.y, gradient.z};
  }

  template <int Index>
  static HWY_INLINE Sample blend(const Sample& lower, const Sample& upper, const Axis& axis) {
    const Real rise = upper.value - lower.value;
    Sample result{lower.value + rise * axis.fade, lower.x + (upper.x - lower.x) * axis.fade,
                  lower.y + (upper.y - lower.y) * axis.fade, lower.z + (upper.z - lower.z) * axis.fade};
    if constexpr (Index == 0) result.x = result.x + rise * axis.fade_slope;
    if constexpr (Index == 1) result.y = result.y + rise * axis.fade_slope;
    if constexpr (Index == 2) result.z = result.z + rise * axis.fade_slope;
    return result;
  }

  template <int First, class Corners>
  static HWY_INLINE Sample edge(const Corners& corners, const Axis& x, Real dy, Real dz) {
    return blend<0>(corner(corners.template at<First>(), x.lower, dy, dz),
                    corner(corners.template at<First + 1>(), x.upper, dy, dz), x);
  }

  template <int First, class Corners>
  static HWY_INLINE Sample side(const Corners& corners, const Axis& x, const Axis& y, Real dz) {
    return blend<1>(edge<First>(corners, x, y.lower, dz), edge<First + 2>(corners, x, y.upper, dz), y);
  }

  template <class Corners>
  static HWY_INLINE void store(const Corners& corners, const Axis& x, const Axis& y, const Axis& z, int i,
                               Noise<T>& noise) {
    const Real scale = all(gradient_scale * 0x1p-31);
    const Sample sample = blend<2>(side<0>(corners, x, y, z.lower), side<4>(corners, x, y, z.upper), z);
    hn::Store(sample.value * scale, Reals(), &noise.value[i]);
    if constexpr (WithSlope) {
      hn::Store(sample.x * scale, Reals(), &noise.slope[0][i]);
      hn::Store(sample.y * scale, Reals(), &noise.slope[1][i]);
      hn::Store(sample.z * scale, Reals(), &noise.slope[2][i]);
    }
  }

  static void run(int count, const Cells<T>& cells, Noise<T>& noise) {
    const auto lanes = static_cast<int>(hn::Lanes(Reals()));
    Hashes hashes;
    if (share_a_cell(count, cells)) {
      hash_corners(lane_multiple, cells.key, hashes);
      const Shared corners({hashes, 0});
      for (int i = 0; i < count; i += lanes)
        store(corners, load(cells, 0, i), load(cells, 1, i), load(cells, 2, i), i, noise);
      return;
    }
    hash_corners(count, cells.key, hashes);
    for (int i = 0; i < count; i += lanes)
      store(Hashed{hashes, i}, load(cells, 0, i), load(cells, 1, i), load(cells, 2, i), i, noise);
  }
};

template <class T>
void gradient_noise(int count, const Cells<T>& cells, bool with_slope, Noise<T>& noise) {
  if (with_slope) {
    Kernel<T, true>::run(count, cells, noise);
  } else {
    Kernel<T, false>::run(count, cells, noise);
  }
}

/// Computes fine noise for two vectors of points at once: the first in the even lanes, and the second in the odd lanes.
template <int MaxLanes>
struct FineKernel {
  using Words = hn::CappedTag<std::uint32_t, MaxLanes>;
  using Ints = hn::Rebind<std::int32_t, Words>;
  using Reals = hn::Rebind<float, Words>;
  using Shorts = hn::Repartition<std::int16_t, Words>;
  using Word = hn::Vec<Words>;
  using Short = hn::Vec<Shorts>;

  struct Side {
    Short offset, key;
  };
  struct Axis {
    Side lower, upper;
    Short fade;
  };

  static HWY_INLINE Short all(std::int16_t number) { return hn::Set(Shorts(), number); }
  static HWY_INLINE Short times(Short a, Short b) { return hn::MulFixedPoint15(a, b); }
  static HWY_INLINE Short blend(Short lower, Short upper, const Axis& axis) {
    return lower + times(upper - lower, axis.fade);
  }
  static HWY_INLINE Short join(Word even, Word odd) {
    return hn::OddEven(hn::BitCast(Shorts(), odd), hn::BitCast(Shorts(), even));
  }

  static HWY_INLINE Axis load(const FineCells& cells, int axis, int i) {
    const Word first = hn::Load(Words(), &cells[axis][i]);
    const Word second = hn::Load(Words(), &cells[axis][i] + hn::Lanes(Words()));
    // The fraction is made odd, because the square of -32768 wraps on one processor and saturates on another.
    const Short s = hn::Or(hn::Xor(join(first, hn::ShiftLeft<16>(second)), all(-0x8000)), all(1));
    const Short key = join(hn::ShiftRight<16>(first), second) * all(fine::key_step[axis]);
    const Short from_middle = times(s, all(fine::half_cell));
    const Short square = times(s, s);
    const Short inner = times(square, all(fine::fade_terms[2])) + all(fine::fade_terms[1]);
    return {{from_middle + all(fine::half_cell), key},
            {from_middle - all(fine::half_cell), key + all(fine::key_step[axis])},
            times(s, times(square, inner) + all(fine::fade_terms[0])) + all(0x4000)};
  }

  struct Multipliers {
    Short x, y, z;
  };

  static HWY_INLINE Short corner(const Multipliers& by, const Side& x, const Side& y, const Side& z) {
    const Short key = hn::Xor(x.key, hn::Xor(y.key, z.key));
    return times(key * by.x, x.offset) + times(key * by.y, y.offset) + times(key * by.z, z.offset);
  }

  static HWY_INLINE Short side(const Multipliers& by, const Axis& x, const Axis& y, const Side& z) {
    return blend(blend(corner(by, x.lower, y.lower, z), corner(by, x.upper, y.lower, z), x),
                 blend(corner(by, x.lower, y.upper, z), corner(by, x.upper, y.upper, z), x), y);
  }

  /// Converts the odd 16-bit lanes to floats, and stores them.
  static HWY_INLINE void store(Word pairs, float* values) {
    const auto scale = hn::Set(Reals(), static_cast<float>(gradient_scale / (2 * fine::half_cell)));
    hn::Store(hn::ConvertTo(Reals(), hn::ShiftRight<16>(hn::BitCast(Ints(), pairs))) * scale, Reals(), values);
  }

  static HWY_INLINE void run(int first, int end, const FineCells& cells, Plane<float>& values) {
    const auto lanes = static_cast<int>(hn::Lanes(Words()));
    const Multipliers by{all(fine::multiplier[0]), all(fine::multiplier[1]), all(fine::multiplier[2])};
    for (int i = first; i < end; i += 2 * lanes) {
      const Axis x = load(cells, 0, i);
      const Axis y = load(cells, 1, i);
      const Axis z = load(cells, 2, i);
      const Word pairs = hn::BitCast(Words(), blend(side(by, x, y, z.lower), side(by, x, y, z.upper), z));
      store(hn::ShiftLeft<16>(pairs), &values[i]);
      store(pairs, &values[i + lanes]);
    }
  }
};

/// Two of the widest vectors hold twice `lane_multiple` points, so narrower ones compute the end of a block.
void fine_noise(int count, const FineCells& cells, Plane<float>& values) {
  const int wide_end = whole_lanes(count) & -(2 * lane_multiple);
  FineKernel<lane_multiple>::run(0, wide_end, cells, values);
  FineKernel<lane_multiple / 2>::run(wide_end, count, cells, values);
}

[[maybe_unused]] constexpr GradientKernels kernels{gradient_noise<float>, gradient_noise<double>, fine_noise};

}  // namespace
}  // namespace stillpoint::engine::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace stillpoint::engine::noise {

// Highway's own dispatch makes one choice for the whole process, but here each ground has its own.
const GradientKernels* vector_kernels(Simd simd) {
  const std::int64_t supported = HWY_SUPPORTED_TARGETS;
  if (simd == Simd::sse4 && (supported & HWY_SSE4) != 0) return HWY_CHOOSE_SSE4(kernels);
  if (simd == Simd::avx2 && (supported & HWY_AVX2) != 0) return HWY_CHOOSE_AVX2(kernels);
  if (simd == Simd::avx512 && (supported & HWY_AVX3) != 0) return HWY_CHOOSE_AVX3(kernels);
  if (simd == Simd::neon && (supported & HWY_NEON) != 0) return HWY_CHOOSE_NEON(kernels);
  if (simd == Simd::wasm && (supported & HWY_WASM) != 0) return HWY_CHOOSE_WASM(kernels);
  return nullptr;
}

}  // namespace stillpoint::engine::noise
#endif
