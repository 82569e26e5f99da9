#pragma once

#include "formats/models/model_bvh.h"
#include "graphics/scene/draw_list.h"

namespace stillpoint::engine::raycast {

/// The top level of a two-level BVH over one frame's objects. Rays are in meters relative to the eye, on the body's
/// axes. Queries are thread-safe. The draw list must outlive it.
class ObjectBvh {
 public:
  explicit ObjectBvh(const DrawList& list);

  struct Entry {
    const PlacedModel* placed;
    const ModelBvh* model_bvh;
    glm::mat3 model_from_body;
  };
  struct Hit {
    const Entry* entry;
    ModelBvh::Hit on_model;
  };
  /// Returns the nearest hit of a query, and shortens the query's range to it.
  [[nodiscard]] std::optional<Hit> cast(ModelBvh::Query& query) const;
  [[nodiscard]] bool empty() const { return entries_.empty(); }

 private:
  std::vector<Entry> entries_;
  Bvh bvh_;
};

}  // namespace stillpoint::engine::raycast
