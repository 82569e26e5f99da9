#pragma once

#include "ground/models/model.h"
#include "stillpoint/scatter_model.h"

namespace stillpoint {

/// Converts one level of detail of a part, without the vertices that only the other levels use.
ModelPart public_part(const engine::ModelPart& source, int level);
/// Converts the parts of a model that have triangles at that level.
std::vector<ModelPart> public_parts(const engine::Model& model, int level);

/// Returns a built-in model. Throws `Error` if there is none of that kind and variant.
const engine::Model& checked_scatter_model(ScatterKind kind, int variant);

}  // namespace stillpoint
