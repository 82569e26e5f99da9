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

/// A rule's model, and the factor that takes its coordinates to those that a public instance's scale applies to.
struct RuleModel {
  const engine::Model& model;
  float unit = 1.0F;
};
/// `rule` counts the entries of the world file. Throws `Error` if there is no such model, or if it was not read.
RuleModel checked_rule_model(const engine::Ground& ground, int rule, int variant);
void scale_parts(std::span<ModelPart> parts, float factor);

}  // namespace stillpoint
