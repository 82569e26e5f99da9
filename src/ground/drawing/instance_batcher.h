#pragma once

#include "base/space/rotation.h"
#include "ground/drawing/instances.h"
#include "ground/scatter/scatter.h"

namespace stillpoint::engine {

/// Groups one frame's instances of a model into one batch for each level of detail. An instance gets the coarsest level
/// whose error is under a pixel. Instance offsets must be relative to the eye.
class InstanceBatcher {
 public:
  InstanceBatcher(std::shared_ptr<const Model> model, double focal_length, float range = InstanceBatch().range);

  /// Returns the distance, in multiples of an instance's scale, beyond which only the coarsest level is drawn.
  [[nodiscard]] float coarsest_from() const { return level_starts_.back() * (1.0F + fade_width); }

  /// Adds an instance that is `distance` meters from the eye. Near the start of a level it is also added to the next
  /// finer level, with complementary dissolve ranges.
  void add(const Instance& instance, float distance, bool in_view);
  /// Moves the instances into batches and appends those. The batcher must not be used afterward.
  void finish(std::vector<InstanceBatch>& batches);

 private:
  /// A level dissolves into the next over this fraction of the distance.
  static constexpr float fade_width = 0.12F;

  struct Bucket {
    std::vector<Instance> instances;
    float nearest = HUGE_VALF;
    float farthest = 0.0F;
    float largest = 0.0F;
  };

  std::shared_ptr<const Model> model_;
  float range_;
  /// For each level, the distance from which its error is under a pixel, in multiples of an instance's scale.
  std::vector<float> level_starts_;
  std::vector<Bucket> buckets_;  ///< Each level has two buckets: the instances out of view, and then those in view.
};

/// Converts a color with channels from 0 to 1 to an opaque texel.
inline Texel texel_of(const glm::vec3& color) { return {color * 255.0F + 0.5F, 255}; }
/// Converts a rotation to the layout of `Instance::rotation`.
inline glm::vec4 vector_of(const glm::dquat& rotation) { return {rotation.x, rotation.y, rotation.z, rotation.w}; }
/// Converts a rock or a plant to an instance whose offset is from `anchor`.
inline Instance instance_of(const Shape& shape, const ScatterInstance& source, const Position& anchor) {
  return {.offset = shape.position({source.site, source.height}) - anchor,
          .rotation = vector_of(source.rotation(shape)),
          .scale = source.scale,
          .tint = texel_of(source.color)};
}
/// Lets a depth picture draw batches at their finest level, in order, until they have `max_depth_triangles`.
void choose_depth_levels(std::span<InstanceBatch> batches);

}  // namespace stillpoint::engine
