#pragma once

#include "formats/exports/job.h"

namespace stillpoint::engine::tiles {

/// Describes an exported model. `spacing` and `error` are in meters, and `scattered` counts the rocks and plants.
struct ModelReport {
  Location origin;
  std::size_t triangles = 0;
  std::size_t scattered = 0;
  glm::dvec2 spacing{0.0};
  double error = 0.0;
};

/// Exports a region as one binary glTF file with normals and vertex colors. Its x is east, y is up and z is south,
/// measured from the ground at `origin`, which defaults to the region's center. With `scatter`, each rock and plant
/// becomes a node.
ModelReport export_model(const Job& job, double resolution, std::optional<Coordinates> origin, bool scatter);

}  // namespace stillpoint::engine::tiles
