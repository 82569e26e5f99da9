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

  static HWY_INLINE Sample corner(Word keys, Real dx, Real dy, Real dz) {
    const Word hash = keys * hn::Set(Words(), hash_multiplier);
    const Real x = to_real(hash);
    const Real y = to_real(hn::ShiftLeft<8>(hash));
    const Real z = to_real(hn::ShiftLeft<16>(hash));
    return {x * dx + y * dy + z * dz, x, y, z};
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

  static HWY_INLINE Sample edge(const Axis& x, Word keys, Real dy, Real dz) {
    return blend<0>(corner(hn::Xor(x.near_key, keys), x.near, dy, dz), corner(hn::Xor(x.far_key, keys), x.far, dy, dz),
                    x);
  }

  static HWY_INLINE Sample side(const Axis& x, const Axis& y, Word key, Real dz) {
    return blend<1>(edge(x, hn::Xor(y.near_key, key), y.near, dz), edge(x, hn::Xor(y.far_key, key), y.far, dz), y);
  }

  static void run(int count, const Cells<T>& cells, Noise<T>& noise) {
    const Real scale = all(gradient_scale * 0x1p-31);
    for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(Reals()))) {
      const Axis x = load(cells, 0, i);
      const Axis y = load(cells, 1, i);
      const Axis z = load(cells, 2, i);
      const Sample sample = blend<2>(side(x, y, z.near_key, z.near), side(x, y, z.far_key, z.far), z);
      hn::Store(sample.value * scale, Reals(), &noise.value[i]);
      if constexpr (WithSlope) {
        hn::Store(sample.x * scale, Reals(), &noise.slope[0][i]);
        hn::Store(sample.y * scale, Reals(), &noise.slope[1][i]);
        hn::Store(sample.z * scale, Reals(), &noise.slope[2][i]);
      }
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
