#pragma once

namespace stillpoint::engine {

struct RenderOptions {
  static constexpr int max_samples = 4;

  int samples = 2;  ///< Along each side of a pixel, for anti-aliasing.
  bool wireframe = false;
  bool levels = false;  ///< Each level of detail has a color.
  bool shadows = true;
};

}  // namespace stillpoint::engine
