#pragma once

#include "graphics/gl/renderer.h"
#include "viewer/session.h"

namespace stillpoint::engine::viewer {

/// The window's options.
struct Options {
  std::optional<glm::ivec2> size;  ///< The default suits the display.
  RenderOptions render;
  /// Anti-aliasing in the window. The default is as in `render` on a GPU, and otherwise 1.
  std::optional<int> samples;
  std::filesystem::path screenshots;  ///< The folder for screenshots.
};

/// Opens a window, and returns when it is closed. The names of screenshots, and the world file entries for what the
/// user creates, are written to `output`.
void run(Session::Start start, const Options& options, std::ostream& output);

}  // namespace stillpoint::engine::viewer
