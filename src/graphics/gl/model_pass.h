#pragma once

#include "graphics/gl/backlog.h"
#include "graphics/gl/cascades.h"
#include "graphics/gl/gl.h"
#include "graphics/gl/residents.h"
#include "graphics/gl/window.h"

namespace stillpoint::engine::render {

/// Draws batches into the same framebuffer as the terrain, unlit.
class ModelPass {
 public:
  /// What is being drawn. For depth, no see-through surface is dithered.
  enum class Target : std::uint8_t { picture, depth, shadow };

  explicit ModelPass(Backlog& backlog);

  /// Uploads what is new. Otherwise that happens as it is drawn.
  void upload(const DrawList& list);
  void draw(const DrawList& list, const Window& window, Target target, bool wireframe);
  void draw_shadows(const DrawList& list, const Cascade& cascade);
  void end_frame(bool moving);

 private:
  struct Part {
    Object vertices;
    Object indices;                   ///< Of all levels.
    std::vector<std::size_t> starts;  ///< Of each level among them.
    std::array<std::shared_ptr<const Object>, Material::slots> textures;
  };

  const std::vector<Part>& resident(const std::shared_ptr<const Model>& model);
  const Object& resident(const Batch& batch);
  void draw_batch(const Batch& batch, std::size_t level, Target target, int samples, const glm::mat4& projection,
                  const DrawList& list);
  const Program& program(int features);

  /// By their features. A software renderer runs both sides of every branch, so each has only those that it needs.
  std::unordered_map<int, Program> programs_;
  Object vertex_array_;
  Backlog& backlog_;
  std::shared_ptr<const Object> white_;
  Residents<std::vector<Part>> models_;
  Residents<Object> instances_;
};

}  // namespace stillpoint::engine::render
