#pragma once

#include <cmath>
#include <vector>

#include "ground/layers/program.h"

namespace stillpoint::engine::terrain {

/// What the layers were seen to do at the samples of one cell.
struct Survey {
  struct Seen {
    std::vector<Range> masks;      ///< Of the sum that each reads.
    Range shaped = Range::none();  ///< Of the output before its masks; for elevation, the height before it.
    bool whole = true;             ///< False if a shut gate spared some samples the layer.
  };

  explicit Survey(const Program& program) : unedited(program.stages.size() + 1, Range::none()) {
    for (const CompiledLayer& stage : program.stages)
      stages.push_back({.masks = {stage.layer.masks.size(), Range::none()}});
  }

  std::vector<Seen> stages;
  std::vector<Range> unedited;  ///< The heights that edits met, after each number of layers.
};

}  // namespace stillpoint::engine::terrain
