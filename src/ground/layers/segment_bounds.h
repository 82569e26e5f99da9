#pragma once

#include <span>
#include <vector>

#include "ground/edits/edit_index.h"
#include "ground/layers/block.h"

// Bounds how far the ground can be from the straight line or the triangle through some exact samples. Rays, sweeps and
// colliders halve a segment until this margin is less than their clearance, so their cost follows the local roughness.
//
// It is interval arithmetic through the layers, from the values that each curve and mask was given at the samples. It
// starts from each kind's `Roughness`, which is measured, not proved. docs/layer-kinds.md, "The segment bound", has the
// derivation.
namespace stillpoint::engine::terrain {

/// Chooses a program's readings, and fills in each layer's tables of errors. `prepare_ranges` must have run.
void prepare_segment_bounds(Program& program);

/// Computes the margins of a block of segments at once: call `add` for each segment until `full`, and then `finish`. It
/// belongs to one `Sampler`.
class SegmentBounds {
 public:
  /// Adds a segment or a grid of quads, and returns its index. It lies between the samples that have these readings,
  /// and inside `area`. No point of it is more than `radius` meters from the nearest sample, along the datum.
  int add(const Program& program, std::span<const float* const> readings, const Area& area, double radius);
  void clear() { count_ = 0; }
  [[nodiscard]] bool full() const { return count_ == noise::block_size; }

  /// Returns the margin of each segment, in meters of height, and starts a new block.
  std::span<const float> finish(const Program& program, const Block& block);

 private:
  using Floats = noise::Plane<float>;
  class Pass;

  Floats radius_{};
  Floats margins_{};
  std::vector<Floats> low_;  ///< The lowest value of each reading among a segment's samples.
  std::vector<Floats> high_;
  std::vector<Floats> output_errors_;  ///< The error of each layer's output.
  std::vector<Floats> mark_errors_;
  std::vector<float> sorted_;
  std::array<Area, noise::block_size> areas_;
  int count_ = 0;
};

}  // namespace stillpoint::engine::terrain
