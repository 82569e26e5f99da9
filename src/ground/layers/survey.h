#pragma once

#include <vector>

#include "ground/layers/program.h"

namespace stillpoint::engine::terrain {

/// The ranges of the layers' intermediate values at the samples of one cell. `Sampler::heights` fills it in, and
/// `sampling_margin` reads it.
struct Survey {
  struct LayerRanges {
    std::vector<Range> masks;      ///< The range of the signal that each mask reads.
    Range shaped = Range::none();  ///< The output before the masks. For an overlay, the height before it.
    bool whole = true;             ///< False if some samples skipped the layer, having no coverage.
  };

  explicit Survey(const Program& program) : unedited(program.layers.size() + 1, Range::none()) {
    for (const CompiledLayer& layer : program.layers)
      layers.push_back({.masks = {layer.definition.masks.size(), Range::none()}});
  }

  std::vector<LayerRanges> layers;
  std::vector<Range> unedited;  ///< Element k holds the heights after k layers, before the edits there.
};

}  // namespace stillpoint::engine::terrain
