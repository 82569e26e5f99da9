#pragma once

#include "ground/noise/lattice.h"

namespace stillpoint::engine::noise {

template <class T>
struct Stripes {
  /// The input: a vector across the stripes on the lattice's axes, whose length is the number of stripes per cell.
  Planes3<T> across;
  Plane<T> cos;  ///< With `sin`, the blended wave. Its length is up to 1, and is small where stripes fork.
  Plane<T> sin;
};

/// Phasor noise (Tricard and others, "Procedural Phasor Noise") on the cubic lattice: each corner emits a plane wave
/// of its own phase, and the eight are blended. The stripes follow a direction that may change from point to point.
/// `T` is `float` or `double`.
template <class T>
void stripe_noise(Simd simd, int count, const Cells<T>& cells, Stripes<T>& stripes);

}  // namespace stillpoint::engine::noise
