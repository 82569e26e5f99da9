#pragma once

#include <functional>

#include "ground/layers/block.h"
#include "ground/layers/plan.h"

namespace stillpoint::engine::terrain {

/// Sets `total` to a weighted sum of signals.
void evaluate_sum(const Sum& sum, const Block& block, Plane& total);

/// Returns a site as a layer's warp displaces it. It uses the block as working memory.
glm::dvec3 warped_site(const Program& program, int layer, const Site& site, Block& block);

/// Runs a pass over the first `count` sites in `block.site`, and leaves the results in the block. A pass with fewer
/// steps than there are layers stops early.
///
/// For each layer k whose step does not begin at the first octave, `resume(k)` is called to fill in the layer's state.
void evaluate(const Program& program, const Pass& pass, int count, Block& block,
              const std::function<void(int)>& resume = {});

}  // namespace stillpoint::engine::terrain
