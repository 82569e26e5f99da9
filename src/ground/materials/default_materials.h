#pragma once

#include "ground/definition.h"

namespace stillpoint::engine::terrain {

/// Returns the surface of a body whose world file gives none. It varies with height, latitude and slope.
std::vector<MaterialLayer> default_materials(const GroundDefinition& definition);

}  // namespace stillpoint::engine::terrain
