#pragma once

#include <functional>

#include "ground/layers/block.h"
#include "ground/layers/plan.h"

namespace stillpoint::engine::terrain {

/// Runs a pass over the first `count` sites of a block. `resume(k)` must fill the state of stage k, and is called for
/// those that begin past their first band. A pass with fewer steps than there are stages stops short.
void evaluate(const Program& program, const Pass& pass, int count, Block& block,
              const std::function<void(int)>& resume = {});

}  // namespace stillpoint::engine::terrain
