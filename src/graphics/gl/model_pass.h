#pragma once

#include "graphics/gl/geometry.h"
#include "graphics/gl/resource_cache.h"
#include "graphics/gl/shadow_maps.h"
#include "graphics/gl/viewport.h"

namespace stillpoint::engine::render {

/// Draws instance batches into the G-buffer and the shadow maps.
class ModelPass {
 public:
  /// The kind of image being drawn. In a depth image, transparent surfaces are not dithered and plants do not sway.
  enum class Target : std::uint8_t { picture, depth, shadow };

  explicit ModelPass(DrawThrottle& throttle);

  /// Uploads new models and instances ahead of time. Otherwise they are uploaded when first drawn.
  void upload(const DrawList& list);
  void draw(const DrawList& list, const Viewport& viewport, Target target, bool wireframe);
  void draw_ground_cover(const DrawList& list, const Viewport& viewport);
  void draw_shadows(const DrawList& list, const ShadowCascade& cascade);
  void draw_ground_cover_shadows(const DrawList& list, const ShadowCascade& cascade);
  void end_frame(bool realtime);

 private:
  struct Part {
    Handle vertices;
    Handle indices;                   ///< The indices of all levels of detail, one level after another.
    std::vector<std::size_t> starts;  ///< The position of each level's first index.
    std::array<std::shared_ptr<const Handle>, Material::slots> textures;
  };

  struct InstanceBuffer {
    Handle buffer;
    std::size_t size_class = 0;  ///< If the class has spares, the buffer has room for 2 to this power of instances.
  };

  const std::vector<Part>& uploaded(const std::shared_ptr<const Model>& model);
  const Handle& uploaded(const InstanceBatch& batch);
  void draw_batch(const InstanceBatch& batch, std::size_t level, Target target, int samples,
                  const glm::mat4& projection, const DrawList& list);
  const Program& program(int features);

  /// The shader variants, keyed by feature bits. A software renderer runs both sides of every branch, so each variant
  /// is compiled with only the features that it needs.
  std::unordered_map<int, Program> programs_;
  Handle vertex_array_;
  DrawThrottle& throttle_;
  std::shared_ptr<const Handle> white_;
  ResourceCache<std::vector<Part>> models_;
  ResourceCache<InstanceBuffer> instances_;
  /// Most batches last for one frame, and refilling a buffer is much faster than creating it. These are indexed by
  /// `InstanceBuffer::size_class`.
  std::array<std::vector<Handle>, 17> spare_buffers_;
};

}  // namespace stillpoint::engine::render
