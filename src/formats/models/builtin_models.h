#pragma once

#include "formats/models/model.h"

// The models that the project makes itself. Each is the same every time.
namespace stillpoint::engine {

/// A sphere of radius 1, with `steps` quads along each side of a cube's face, and no vertex twice.
ModelPart unit_sphere(int steps);

// From -1 to 1 on each axis. The tube is a cylinder along z with open ends.
Model sphere_model();
Model box_model();
Model tube_model();

// Of the size that `ScatterInstance::scale` says, and to be tinted by the sprout's color.
Model rock_model(int variant);
Model plant_model(ScatterKind kind, int variant);
inline Model scatter_model(ScatterKind kind, int variant) {
  return kind == ScatterKind::rock ? rock_model(variant) : plant_model(kind, variant);
}

}  // namespace stillpoint::engine
