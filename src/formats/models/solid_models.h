#pragma once

#include "ground/models/model.h"

// The models of objects that have a shape and no model file.
namespace stillpoint::engine {

// These solids extend from -1 to 1 on each axis. The cylinder's axis is z.
Model sphere_model();
Model box_model();
Model cylinder_model();
/// Returns a model of flat triangles, which look the same from both sides. There are three indices for each triangle.
Model faceted_model(std::span<const glm::dvec3> points, std::span<const std::uint32_t> triangles);

}  // namespace stillpoint::engine
