#pragma once

#include "formats/models/model.h"

// Procedural models. The same arguments always give the same model.
namespace stillpoint::engine {

/// Builds a cube-sphere of radius 1 with shared vertices. Each face of the cube has `steps` quads along each side.
ModelPart unit_sphere(int steps);

// These solids extend from -1 to 1 on each axis. The tube is a cylinder along z with open ends.
Model sphere_model();
Model box_model();
Model tube_model();

// These models have the unit size that `ScatterInstance::scale` assumes, and are meant to be tinted by the instance's
// color.
Model rock_model(int variant);
Model plant_model(ScatterKind kind, int variant);
/// Returns one of those two, which is built once and then shared. Rays meet these models, so their finest level has the
/// same bits on every machine.
const std::shared_ptr<const Model>& scatter_model(ScatterKind kind, int variant);

}  // namespace stillpoint::engine
