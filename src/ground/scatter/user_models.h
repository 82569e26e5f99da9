#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/space/convex.h"
#include "ground/definition.h"

namespace stillpoint::engine {

struct Model;

/// One collision shape of a rock or a plant.
struct ScatterSolid {
  RoundedBox solid;
  glm::dvec3 center{0.0};  ///< On the instance's own axes.
};

/// The glTF models of a scatter rule.
struct ScatterModels {
  static constexpr std::size_t max_variants = 16;
  static constexpr std::size_t max_triangles = 200000;

  struct Variant {
    std::string file;
    /// The model, scaled to fit a ball of radius 1 around its origin. It is null in the ground library.
    std::shared_ptr<const Model> model;
    /// The radius of that ball, in meters, for each unit of a rule's `size` or `scale`.
    double unit = 1.0;
    std::vector<ScatterSolid> solids;  ///< They are for the scaled model.
  };

  std::vector<Variant> variants;
  /// The rule's `size` or `scale`, as the file gives it. The rule's own `size` is this times `largest_unit`.
  Range factors;
  bool unit_height = false;  ///< Whether those are sizes.
  double largest_unit = 1.0;
  int collider = 0;  ///< The index of the key `collider` among its choices.
};

}  // namespace stillpoint::engine
