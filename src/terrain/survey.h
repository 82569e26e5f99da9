#pragma once

#include <cmath>
#include <vector>

#include "terrain/program.h"

namespace stillpoint::engine::terrain {

/// What the layers were seen to do at the samples of one cell.
struct Survey {
  static constexpr Range nothing{HUGE_VAL, -HUGE_VAL};

  struct Seen {
    std::vector<Range> masks;  ///< Of the sum that each reads.
    Range shaped = nothing;    ///< Of the output before its masks.
    bool whole = true;         ///< False if a shut gate spared some samples the layer.
  };

  explicit Survey(const Program& program) {
    for (const Stage& stage : program.stages) stages.push_back({.masks = {stage.layer.masks.size(), nothing}});
  }

  std::vector<Seen> stages;
};

}  // namespace stillpoint::engine::terrain
