#pragma once

#include "graphics/cpu/model_shape.h"
#include "graphics/scene/draw_list.h"

namespace stillpoint::engine::raycast {

/// Kept from picture to picture.
using ModelShapes = std::map<std::shared_ptr<const Model>, ModelShape>;

/// One frame's objects, rocks and plants, for rays in meters from the eye. Any thread may ask it.
class ModelCast {
 public:
  /// Adds the shapes that are missing, and drops those whose models have gone.
  ModelCast(const DrawList& list, ModelShapes& shapes);

  /// What a probe meets first, on the body's axes. Its range is shortened to that.
  [[nodiscard]] std::optional<ModelShape::Face> nearest(ModelShape::Probe& probe) const;
  [[nodiscard]] bool blocks(ModelShape::Probe probe) const { return cast(probe).first != nullptr; }

 private:
  struct Placed {
    glm::mat3 model_from_body;
    glm::vec3 origin;
    float shrink;  ///< About how much smaller a length is in the model's own space.
    const ModelShape* shape;
    int level;
    glm::vec2 dissolve;
    Texel tint;
  };

  [[nodiscard]] std::pair<const Placed*, ModelShape::Hit> cast(ModelShape::Probe& probe) const;

  std::vector<Placed> placed_;
  BoxTree tree_;
};

}  // namespace stillpoint::engine::raycast
