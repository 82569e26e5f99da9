#pragma once

#include "base/space/rotation.h"
#include "graphics/scene/draw_list.h"

namespace stillpoint::engine {

/// Sorts one frame's instances of one model into its levels. Their offsets are from the eye.
class Batcher {
 public:
  Batcher(std::shared_ptr<const Model> model, double focal_length, float range = Batch().range);

  /// Beyond this many times its scale, an instance has the coarsest level alone.
  [[nodiscard]] float coarsest_from() const { return starts_.back() * (1.0F + blend); }

  void add(const Instance& instance, float distance, bool in_view);
  /// Gives up all that was added.
  void finish(std::vector<Batch>& batches);

 private:
  /// One level dissolves into the next over this share of the distance.
  static constexpr float blend = 0.12F;

  struct Pile {
    std::vector<Instance> instances;
    float nearest = HUGE_VALF;
    float farthest = 0.0F;
    float largest = 0.0F;
  };

  std::shared_ptr<const Model> model_;
  float range_;
  std::vector<float> starts_;  ///< For each level, the distance over the scale from which its error is under a pixel.
  std::vector<Pile> piles_;    ///< For each level, those out of view and those in it.
};

inline Texel texel_of(const glm::vec3& color) { return {color * 255.0F + 0.5F, 255}; }
inline glm::vec4 vector_of(const glm::dquat& rotation) { return {rotation.x, rotation.y, rotation.z, rotation.w}; }

}  // namespace stillpoint::engine
