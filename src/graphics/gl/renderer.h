#pragma once

#include <memory>
#include <optional>
#include <string>

#include "formats/images/picture.h"
#include "graphics/scene/draw_list.h"

namespace stillpoint::engine {

/// A deferred OpenGL 4.5 renderer for draw lists. Use it only on the thread that created it.
class Renderer {
 public:
  struct CurrentContext {};

  /// Creates a headless context of its own. `render::Context` describes how the device is chosen.
  explicit Renderer(const std::optional<std::string>& device = std::nullopt);
  /// Uses the context that is already current, such as a window's.
  explicit Renderer(CurrentContext context);
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  [[nodiscard]] const std::string& device() const;
  [[nodiscard]] bool is_software() const;

  /// Returns a warning for the user if an old driver forced software rendering, and otherwise an empty string.
  [[nodiscard]] std::string notice() const;

  /// Renders only the given `rows` of the picture, so that a large picture never has to be in memory at once.
  Picture picture(const DrawList& list, const RenderOptions& options = {}, const Rows& rows = {});
  /// Renders the depth along the view axis at each pixel's center, to the nearest body's ground or to a model. The sea
  /// is ignored, and the sky is infinitely far.
  DepthPicture depth(const DrawList& list, const Rows& rows = {});

  /// Renders a picture into a texture, which `show` can then present any number of times.
  void draw(const DrawList& list, const RenderOptions& options);
  /// Stretches the last picture from `draw` over the window's framebuffer, which is `size` pixels large.
  void show(const glm::ivec2& size) const;

  /// Does all of a frame's work except drawing: it uploads new resources and frees unused ones.
  void upload(const DrawList& list);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint::engine
