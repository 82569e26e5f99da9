#pragma once

#include <memory>
#include <optional>
#include <string>

#include "formats/images/picture.h"
#include "graphics/scene/draw_list.h"
#include "graphics/scene/render_options.h"

namespace stillpoint::engine {

/// Draws with OpenGL 4.5. It stays on the thread that made it.
class Renderer {
 public:
  struct CurrentContext {};

  /// With a context of its own, which needs no window. `render::Context` says how the device is chosen.
  explicit Renderer(const std::optional<std::string>& device = std::nullopt);
  /// With a window's context.
  explicit Renderer(CurrentContext context);
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  [[nodiscard]] const std::string& device() const;
  [[nodiscard]] bool is_software() const;

  /// What the user should know of the driver. Usually empty.
  [[nodiscard]] std::string notice() const;

  /// These two give the picture's `rows` alone, so that a large one need never be in memory.
  Picture picture(const DrawList& list, const RenderOptions& options = {}, const Rows& rows = {});
  /// To the nearest body's solid surface at each pixel's center, or to a model, through any sea. Infinite for sky.
  DepthPicture depth(const DrawList& list, const Rows& rows = {});

  /// Draws a picture that stays with OpenGL, for `show` to stretch over a window's framebuffer as often as need be.
  void draw(const DrawList& list, const RenderOptions& options);
  void show(const glm::ivec2& size) const;

  /// All of a frame's work but the drawing: it uploads what is new, and frees what has gone.
  void upload(const DrawList& list);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint::engine
