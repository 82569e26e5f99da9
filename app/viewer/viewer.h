#pragma once

#include "graphics/gl/renderer.h"
#include "viewer/session.h"

namespace stillpoint::engine::viewer {

struct Options {
  std::optional<glm::ivec2> size;  ///< By default, one that suits the display.
  RenderOptions render;
  std::optional<int> samples;         ///< In the window. By default, those of `render` on a GPU, and one without.
  std::filesystem::path screenshots;  ///< Their folder.
};

/// Opens a window, and returns when it is closed. Screenshots' names are written to `output`, with what is made.
void run(Session::Start start, const Options& options, std::ostream& output);

}  // namespace stillpoint::engine::viewer
