#pragma once

namespace stillpoint::engine {

/// Settings that affect how a draw list is rendered, but not what it contains.
struct RenderOptions {
  static constexpr int max_samples = 4;

  int samples = 2;  ///< The number of anti-aliasing samples along each side of a pixel.
  bool wireframe = false;
  bool levels = false;  ///< Whether to tint each level of detail with its own color.
  bool shadows = true;
};

}  // namespace stillpoint::engine
