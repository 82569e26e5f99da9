#pragma once

#include <memory>
#include <string>

#include "assets/picture.h"
#include "view/draw_list.h"

namespace stillpoint::engine {

struct RenderOptions {
  static constexpr int max_samples = 4;

  int samples = 2;  ///< Along each side of a pixel, for anti-aliasing.
  bool wireframe = false;
};

/// Draws with OpenGL 4.5, with no window. It stays on the thread that made it.
class Renderer {
 public:
  /// With no usable OpenGL, the exception says what to install.
  Renderer();
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  [[nodiscard]] const std::string& device() const;

  Picture picture(const DrawList& list, const RenderOptions& options = {});
  /// To the solid surface at each pixel's center, through any sea. Infinite for sky.
  DepthPicture depth(const DrawList& list);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint::engine
