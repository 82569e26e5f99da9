#pragma once

#include "stillpoint/view.h"

// Renders color and depth images on the CPU, without OpenGL. See docs/ray-caster.md.
namespace stillpoint {

struct RayCasterOptions {
  int threads = 0;  ///< The number of worker threads, up to 256. Zero means one per core.
};

/// The settings for one image.
struct ShotOptions {
  int body = 0;       ///< The index of the body whose spinning frame the camera is in.
  bool color = true;  ///< If this is false, only depth is rendered, which is several times faster.
  bool shadows = true;
  int samples = 1;  ///< The number of color samples along each side of a pixel, from 1 to 4.
  /// The direction toward the sun, in the camera's frame. By default, the world's clock determines it.
  std::optional<Vec3> sun{};
  ObjectId unseen{};  ///< An object to leave out of the image, such as the one that carries the camera.
};

/// A rendered image. The pixels are in rows, starting with the top row.
struct Shot {
  std::vector<std::uint8_t> color{};  ///< sRGB, with three bytes per pixel. It is empty if only depth was rendered.
  /// The distance in meters along the view axis to the nearest body's ground, an object, a rock or a plant. Water is
  /// ignored. The depth of the sky is infinite.
  std::vector<float> depth{};
};

/// Renders images of a world, which it keeps alive. Use it from one thread at a time. Its worker threads last only for
/// one image, so it also works in a forked process.
class STILLPOINT_CLASS RayCaster {
 public:
  STILLPOINT_API explicit RayCaster(const World& world, const RayCasterOptions& options = {});
  STILLPOINT_API ~RayCaster();
  RayCaster(const RayCaster&) = delete;
  RayCaster& operator=(const RayCaster&) = delete;

  /// Renders the world as it is at the time of the call, and blocks until the image is complete. Throws `Error` if
  /// the camera or an option is invalid.
  [[nodiscard]] STILLPOINT_API Shot shoot(const Camera& camera, const ShotOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
