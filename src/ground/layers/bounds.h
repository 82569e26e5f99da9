#pragma once

#include "ground/layers/program.h"

// The range of the ground from its definition alone, and the terms that it shares with the two bounds between samples
// (segment_bounds.h and margin.h). docs/layer-kinds.md derives all three.
namespace stillpoint::engine::terrain {

/// Bounds how a signal behaves between some samples of it.
struct ErrorBound {
  double change = 0.0;  ///< The most that the signal differs from the nearest sample.
  double error = 0.0;   ///< The most that the signal differs from the linear interpolation of the samples.

  /// Accounts for adding another signal, multiplied by a `factor` that is not negative.
  void add(const ErrorBound& other, double factor) {
    change += other.change * factor;
    error += other.error * factor;
  }
};

/// Returns the largest absolute value in a range.
inline double magnitude_of(const Range& range) { return std::max(-range.low, range.high); }

/// Returns the factor of a mask whose signals add up to `sum`.
inline double mask_factor(const Mask& mask, double sum) {
  return mask.floor + (1.0 - mask.floor) * noise::smooth_step((sum - mask.from) / (mask.to - mask.from));
}

/// Sets each layer's `output_range`, and returns a range that holds every height. `program.edit_heights` must be set.
Range prepare_ranges(Program& program);

}  // namespace stillpoint::engine::terrain
