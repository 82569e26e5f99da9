#pragma once

#include <memory>
#include <string>

#include "assets/picture.h"
#include "view/draw_list.h"
#include "view/render_options.h"

namespace stillpoint::engine {

/// Draws with OpenGL 4.5. It stays on the thread that made it.
class Renderer {
 public:
  enum class Context : std::uint8_t { own, current };

  /// Its own context needs no window. With no usable OpenGL, the exception says what to install.
  explicit Renderer(Context context = Context::own);
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  [[nodiscard]] const std::string& device() const;
  [[nodiscard]] bool is_software() const;

  Picture picture(const DrawList& list, const RenderOptions& options = {});
  /// To the nearest body's solid surface at each pixel's center, or to a model, through any sea. Infinite for sky.
  DepthPicture depth(const DrawList& list);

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
