#pragma once

#include "ground/models/model.h"

namespace stillpoint::engine {

/// One placed copy of a model. The vertex shader reads this struct directly.
struct Instance {
  glm::vec3 offset{0.0F};  ///< Relative to the batch's anchor.
  /// The distance at which the instance has shrunk to nothing, in multiples of the batch's range.
  float range = 1.0F;
  glm::vec4 rotation{0.0F, 0.0F, 0.0F, 1.0F};
  glm::vec3 scale{1.0F};
  Texel tint{255};  ///< An sRGB color.
  /// The instance covers only the samples whose dither noise is in this range. Two levels of detail of one instance
  /// have complementary ranges, so the transition does not pop.
  glm::vec2 dissolve{0.0F, 1.0F};
};

/// A depth picture draws up to this many triangles of objects at their finest level, and as many of rocks and plants.
inline constexpr std::size_t max_depth_triangles = 40'000'000;

/// Instances that share a model and a level of detail. Offsets and rotations are on the body's axes.
struct InstanceBatch {
  std::shared_ptr<const Model> model;
  int level = 0;
  /// A renderer may cache its copy of the instances for as long as another owner holds them.
  std::shared_ptr<const std::vector<Instance>> instances;
  int count = 0;           ///< Only the first `count` instances are drawn.
  glm::vec3 anchor{0.0F};  ///< Relative to the eye.
  float radius = 0.0F;     ///< The radius of a bounding sphere around the anchor.
  float nearest = 0.0F;    ///< A lower bound on the distance from the eye to any instance.
  float largest = 0.0F;    ///< The largest scale of any instance.
  float range = 1e30F;
  float growth = 1.0F;  ///< Multiplies the scales, so that newly loaded instances grow in.
  /// How far the strongest gust moves the top of a plant, as a fraction of its height.
  float flexibility = 0.0F;
  /// Beyond `range`, where the instances thin out, they widen by up to this factor so that they still hide the ground.
  float max_spread = 1.0F;
  /// Whether the model's z axis points up, so that an instance's rotation only lays its base on a slope.
  bool upright = false;
  bool in_view = true;  ///< False for a batch that is listed only for its shadows.
  /// Whether a depth picture draws the finest level instead of `level`. That is the shape that rays meet.
  bool finest_in_depth = false;

  /// Returns the factor on an instance's scale, which falls to zero over the last fifth of its range. It must match
  /// `model_vertex.glsl`.
  [[nodiscard]] float visible_scale(const Instance& instance) const {
    return growth *
           glm::clamp(5.0F - 5.0F * glm::length(anchor + instance.offset) / (range * instance.range), 0.0F, 1.0F);
  }
};

}  // namespace stillpoint::engine
