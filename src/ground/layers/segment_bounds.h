#pragma once

#include <span>
#include <vector>

#include "ground/edits/edit_index.h"
#include "ground/layers/block.h"

// How far the ground can stray, between exact samples, from the straight line or the triangle through them. Rays,
// sweeps and colliders halve a stretch until that is less than their clearance, so their cost follows the local
// roughness.
//
// It is interval arithmetic through the layers, from what each curve and mask was given at the samples. An octave's
// share is its kind's `Roughness`, which is measured and not proved: the tests hold the whole against dense samples.
namespace stillpoint::engine::terrain {

/// Fills a program's `readings`, `edit_readings` and each stage's `readings`, `misses` and `turns`.
void prepare_stretches(Program& program);

/// Works out the margins of a block of stretches at once.
class SegmentBounds {
 public:
  /// A stretch lies among the samples with these readings, all inside `area`. No point of it is more than `reach` from
  /// the nearest, along the datum. Gives its index.
  int add(const Program& program, std::initializer_list<const float*> readings, const Area& area, double reach);
  void clear() { count_ = 0; }
  [[nodiscard]] bool full() const { return count_ == noise::block_size; }

  /// In meters of height, by index. It starts the next block.
  std::span<const float> finish(const Program& program, const Block& block);

 private:
  using Floats = noise::Plane<float>;
  class Pass;

  Floats reach_{};
  Floats margins_{};
  std::vector<Floats> low_;  ///< Of each reading.
  std::vector<Floats> high_;
  std::vector<Floats> output_misses_;  ///< Of each stage.
  std::vector<Floats> mark_misses_;
  std::vector<float> sorted_;
  std::array<Area, noise::block_size> areas_;
  int count_ = 0;
};

}  // namespace stillpoint::engine::terrain
