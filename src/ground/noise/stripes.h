#pragma once

#include "ground/noise/lattice.h"

namespace stillpoint::engine::noise {

template <class T>
struct Stripes {
  Planes3<T> across;  ///< Given: the direction across the stripes on the lattice's axes, as long as stripes a cell.
  Plane<T> cos;       ///< The blended wave. With `sin` it makes a vector up to 1 long, short where stripes fork.
  Plane<T> sin;
};

/// Phasor noise (Tricard and others, "Procedural Phasor Noise") on the cubic lattice: each corner emits a plane wave
/// of its own phase, and the eight are blended. The stripes follow a direction that may change from point to point.
void stripe_noise(Simd simd, int count, const Cells<float>& cells, Stripes<float>& stripes);
void stripe_noise(Simd simd, int count, const Cells<double>& cells, Stripes<double>& stripes);

}  // namespace stillpoint::engine::noise
