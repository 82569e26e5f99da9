#pragma once

#include "formats/models/model.h"

// Procedural models. The same arguments always give the same model.
namespace stillpoint::engine {

/// Builds a cube-sphere of radius 1 with shared vertices. Each face of the cube has `steps` quads along each side.
ModelPart unit_sphere(int steps);

// These solids extend from -1 to 1 on each axis. The cylinder's axis is z.
Model sphere_model();
Model box_model();
Model cylinder_model();
/// Returns a model of flat triangles, which look the same from both sides. There are three indices for each triangle.
Model faceted_model(std::span<const glm::dvec3> points, std::span<const std::uint32_t> triangles);

// These models have the unit size that `ScatterInstance::scale` assumes, and are meant to be tinted by the instance's
// color.
Model rock_model(int variant);
Model plant_model(ScatterKind kind, int variant);
/// Returns one of those two, which is built once and then shared. Rays meet these models, so their finest level has the
/// same bits on every machine.
const std::shared_ptr<const Model>& scatter_model(ScatterKind kind, int variant);

}  // namespace stillpoint::engine
