#pragma once

#include "formats/exports/job.h"

namespace stillpoint::engine::tiles {

struct ModelReport {
  Location origin;
  std::size_t triangles = 0;
  std::size_t scattered = 0;
  glm::dvec2 spacing{0.0};
  double error = 0.0;
};

/// As one binary glTF file with normals and colors, whose x is east, y up and z south of the ground at `origin`: by
/// default, the region's middle. With `scatter`, each rock and plant is a node.
ModelReport export_model(const Job& job, double resolution, std::optional<Coordinates> origin, bool scatter);

}  // namespace stillpoint::engine::tiles
