#include "noise/gradient.h"

// Highway includes this file once for each instruction set. SVE's vectors cannot be members of a struct.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/gradient_vector.cpp"
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stillpoint::engine::noise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The noise at one vector of points. `gradient_plain.cpp` has the same operations in the same order.
template <class T, bool WithSlope>
struct Kernel {
  using Reals = hn::CappedTag<T, lane_multiple>;
  using Ints = hn::Rebind<std::int32_t, Reals>;
  using Words = hn::Rebind<std::uint32_t, Reals>;
  using Real = hn::Vec<Reals>;
  using Word = hn::Vec<Words>;

  struct Axis {
    Real near, far, fade, fade_slope;
    Word near_key, far_key;
  };
  struct Sample {
    Real value, x, y, z;
  };

  static HWY_INLINE Real all(double number) { return hn::Set(Reals(), static_cast<T>(number)); }

  static HWY_INLINE Real to_real(Word bits) {
    if constexpr (sizeof(T) == 4) {
      return hn::ConvertTo(Reals(), hn::BitCast(Ints(), bits));
    } else {
      return hn::PromoteTo(Reals(), hn::BitCast(Ints(), bits));
    }
  }

  static HWY_INLINE Axis load(const Cells<T>& cells, int axis, int i) {
    const Real t = hn::Load(Reals(), &cells.fraction[axis][i]);
    const Word key = hn::Load(Words(), &cells.key[axis][i]);
    const Real hump = t * (t - all(1));
    return {t,
            t - all(1),
            t * t * t * (t * (t * all(6) - all(15)) + all(10)),
            hump * hump * all(30),
            key,
            key + hn::Set(Words(), key_step[axis])};
  }

  struct Gradient {
    Real x, y, z;
  };

  /// Each lane's own corners.
  struct Hashed {
    const Axis &x, &y, &z;

    template <int Corner>
    [[nodiscard]] HWY_INLINE Gradient at() const {
      const Word keys = hn::Xor((Corner & 2) != 0 ? y.far_key : y.near_key, (Corner & 4) != 0 ? z.far_key : z.near_key);
      const Word hash = hn::Xor((Corner & 1) != 0 ? x.far_key : x.near_key, keys) * hn::Set(Words(), hash_multiplier);
      return {to_real(hash), to_real(hn::ShiftLeft<8>(hash)), to_real(hn::ShiftLeft<16>(hash))};
    }
  };

  /// Those of a cell that all the points are in, as neighbors are for their long octaves. It saves a third of the work.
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
  static HWY_INLINE Sample blend(const Sample& near, const Sample& far, const Axis& axis) {
    const Real rise = far.value - near.value;
    Sample result{near.value + rise * axis.fade, near.x + (far.x - near.x) * axis.fade,
                  near.y + (far.y - near.y) * axis.fade, near.z + (far.z - near.z) * axis.fade};
    if constexpr (Index == 0) result.x = result.x + rise * axis.fade_slope;
    if constexpr (Index == 1) result.y = result.y + rise * axis.fade_slope;
    if constexpr (Index == 2) result.z = result.z + rise * axis.fade_slope;
    return result;
  }

  template <int First, class Corners>
  static HWY_INLINE Sample edge(const Corners& corners, const Axis& x, Real dy, Real dz) {
    return blend<0>(corner(corners.template at<First>(), x.near, dy, dz),
                    corner(corners.template at<First + 1>(), x.far, dy, dz), x);
  }

  template <int First, class Corners>
  static HWY_INLINE Sample side(const Corners& corners, const Axis& x, const Axis& y, Real dz) {
    return blend<1>(edge<First>(corners, x, y.near, dz), edge<First + 2>(corners, x, y.far, dz), y);
  }

  template <class Corners>
  static HWY_INLINE void store(const Corners& corners, const Axis& x, const Axis& y, const Axis& z, int i,
                               Noise<T>& noise) {
    const Real scale = all(gradient_scale * 0x1p-31);
    const Sample sample = blend<2>(side<0>(corners, x, y, z.near), side<4>(corners, x, y, z.far), z);
    hn::Store(sample.value * scale, Reals(), &noise.value[i]);
    if constexpr (WithSlope) {
      hn::Store(sample.x * scale, Reals(), &noise.slope[0][i]);
      hn::Store(sample.y * scale, Reals(), &noise.slope[1][i]);
      hn::Store(sample.z * scale, Reals(), &noise.slope[2][i]);
    }
  }

  static void run(int count, const Cells<T>& cells, Noise<T>& noise) {
    const auto lanes = static_cast<int>(hn::Lanes(Reals()));
    if (share_a_cell(count, cells)) {
      const Shared corners({load(cells, 0, 0), load(cells, 1, 0), load(cells, 2, 0)});
      for (int i = 0; i < count; i += lanes)
        store(corners, load(cells, 0, i), load(cells, 1, i), load(cells, 2, i), i, noise);
      return;
    }
    for (int i = 0; i < count; i += lanes) {
      const Axis x = load(cells, 0, i);
      const Axis y = load(cells, 1, i);
      const Axis z = load(cells, 2, i);
      store(Hashed{x, y, z}, x, y, z, i, noise);
    }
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

[[maybe_unused]] constexpr GradientKernels kernels{gradient_noise<float>, gradient_noise<double>};

}  // namespace
}  // namespace stillpoint::engine::noise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stillpoint::engine::noise {

// Highway's own dispatch keeps one choice for the whole process; here each ground has its own.
const GradientKernels* vector_kernels(Simd simd) {
  const std::int64_t supported = hwy::SupportedTargets();
  if (simd == Simd::sse4 && (supported & HWY_SSE4) != 0) return HWY_CHOOSE_SSE4(kernels);
  if (simd == Simd::avx2 && (supported & HWY_AVX2) != 0) return HWY_CHOOSE_AVX2(kernels);
  if (simd == Simd::avx512 && (supported & HWY_AVX3) != 0) return HWY_CHOOSE_AVX3(kernels);
  if (simd == Simd::neon && (supported & HWY_NEON) != 0) return HWY_CHOOSE_NEON(kernels);
  return nullptr;
}

}  // namespace stillpoint::engine::noise
#endif
