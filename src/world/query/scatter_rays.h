#pragma once

#include "world/query/scatter_cells.h"

namespace stillpoint::engine {

/// Where a ray met the model of a rock or a plant.
struct ScatterHit {
  double distance = 0.0;
  ModelBvh::Hit on_model;
  PlacedInstance instance;

  /// Returns the normal of the triangle that was hit, in the body's frame.
  [[nodiscard]] glm::dvec3 normal() const { return instance.bvh->face_normal(on_model, instance.model_from_body); }
};

enum class ScatterQuery : std::uint8_t {
  nearest,
  nearest_rock,  ///< Passes through plants.
  sight_line,    ///< Finds any hit, but ignores an instance whose collision shapes contain either end of the ray.
  shadow,        ///< Finds any hit, including on back faces.
};

/// Finds where each ray first meets the drawn shape of a rock or a plant. It does not test the ground, so a ray's range
/// should end there. A ray with a negative range is skipped. A ray passes through an instance that is no larger than
/// its tolerance at that distance. No result depends on the rest of the batch, or on what is cached.
///
/// Rays walk the height tiles to the cells that they pass low over, and test the cells' BVHs. Where too few rays have
/// come for a cell to be worth building, they search only the slots along their own paths.
void cast_at_scatter(const Ground& ground, std::span<const Ray> rays, std::span<std::optional<ScatterHit>> hits,
                     ScatterQuery query = ScatterQuery::nearest);

}  // namespace stillpoint::engine
