#pragma once

#include "formats/models/model.h"

namespace stillpoint::engine {

/// Returns the convex hull of a model's finest level, as one part with positions only.
ModelPart convex_hull(const Model& model);

}  // namespace stillpoint::engine
