#pragma once

#include "ground/models/model.h"

namespace stillpoint::engine {

/// Adds coarser levels of detail to a model that has only one. Each has about a third of the triangles of the one
/// before.
void generate_lods(Model& model);

}  // namespace stillpoint::engine
