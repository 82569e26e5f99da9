#pragma once

#include "ground/models/model.h"

namespace stillpoint::engine {

/// These return the convex hull of some points or of a model's finest level, as one part with positions only.
ModelPart convex_hull(std::span<const glm::vec3> points);
ModelPart convex_hull(const Model& model);

}  // namespace stillpoint::engine
