#pragma once

#include "ground/models/model.h"

// Procedural models. The same arguments always give the same model.
namespace stillpoint::engine {

/// Builds a cube-sphere of radius 1 with shared vertices. Each face of the cube has `steps` quads along each side.
ModelPart unit_sphere(int steps);

/// Each model of a rock or a plant has this many levels of detail.
inline constexpr int scatter_levels = 4;

// These models have the unit size that `ScatterInstance::scale` assumes, and are meant to be tinted by the instance's
// color.
Model rock_model(int variant);
Model plant_model(ScatterKind kind, int variant);
/// Returns the model of any built-in kind, which is built once and then shared. Rays meet these models, so their finest
/// level has the same bits on every machine.
const std::shared_ptr<const Model>& scatter_model(ScatterKind kind, int variant);
/// Returns the model of a rule's variant. Where a rule's files were not read, a bush stands in for them.
const std::shared_ptr<const Model>& scatter_model(const ScatterRule& rule, int variant);

}  // namespace stillpoint::engine
