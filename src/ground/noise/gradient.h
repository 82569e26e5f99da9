#pragma once

#include "ground/noise/lattice.h"

// 3D gradient noise (Perlin, "Improving Noise"). A corner's gradient is three overlapping fields of its hash, so there
// is no table and no gather.
namespace stillpoint::engine::noise {

/// This scale gives the noise a standard deviation of 0.28. One value in ten thousand is beyond ±1.
inline constexpr double gradient_scale = 1.5;
/// No value is beyond this, which is the value at the center of a cell whose eight gradients all point at it.
inline constexpr double gradient_bound = 1.5 * gradient_scale;

template <class T>
struct Noise {
  Plane<T> value;
  Planes3<T> slope;  ///< The gradient on the lattice's axes, per cell.
};

/// The noise functions for one instruction set. They may write up to the next multiple of `lane_multiple` past `count`.
struct GradientKernels {
  template <class T>
  using Kernel = void (*)(int count, const Cells<T>& cells, bool with_slope, Noise<T>& noise);

  Kernel<float> floats;
  Kernel<double> doubles;
  void (*fine)(int count, const FineCells& cells, Plane<float>& values);

  void operator()(int count, const Cells<float>& cells, bool with_slope, Noise<float>& noise) const {
    floats(count, cells, with_slope, noise);
  }
  void operator()(int count, const Cells<double>& cells, bool with_slope, Noise<double>& noise) const {
    doubles(count, cells, with_slope, noise);
  }
};

/// Returns the reference kernels, which are plain C++.
const GradientKernels& plain_kernels();

/// Returns Highway's kernels, which give the same bits, or null if this build or this processor lacks the instruction
/// set.
const GradientKernels* vector_kernels(Simd simd);

inline const GradientKernels& gradient_kernels(Simd simd) {
  const GradientKernels* kernels = vector_kernels(simd);
  return kernels != nullptr ? *kernels : plain_kernels();
}

}  // namespace stillpoint::engine::noise
