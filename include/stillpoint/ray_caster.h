#pragma once

#include "stillpoint/view.h"

// A camera and a depth camera that need no OpenGL. See docs/ray-caster.md.
namespace stillpoint {

struct RayCasterOptions {
  int threads = 0;  ///< Zero for one a core.
};

struct ShotOptions {
  int body = 0;       ///< In whose spinning frame the camera is.
  bool color = true;  ///< Off, there is only depth, in about a third of the time.
  bool shadows = true;
  int samples = 1;            ///< For colors, along each side of a pixel: 1 to 4.
  std::optional<Vec3> sun{};  ///< Toward it, in that frame. None leaves it where the world's time has it.
  ObjectId unseen{};          ///< The object that carries the camera.
};

/// In rows, the top one first.
struct Shot {
  std::vector<std::uint8_t> color{};  ///< sRGB, three bytes a pixel.
  /// Meters along the view axis to the nearest body's ground, through any sea, or to an object, a rock or a plant.
  /// Infinite for sky.
  std::vector<float> depth{};
};

/// It serves one thread, and keeps the world alive.
class STILLPOINT_CLASS RayCaster {
 public:
  STILLPOINT_API explicit RayCaster(const World& world, const RayCasterOptions& options = {});
  STILLPOINT_API ~RayCaster();
  RayCaster(const RayCaster&) = delete;
  RayCaster& operator=(const RayCaster&) = delete;

  /// Of the world as it is at the call. Changes to it wait until the rocks and plants in view are made.
  [[nodiscard]] STILLPOINT_API Shot shoot(const Camera& camera, const ShotOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
