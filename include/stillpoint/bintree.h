#pragma once

#include "stillpoint/view.h"

// For a host that wants a body as one mesh, the best that a fixed number of triangles allows. See docs/bintree.md.
namespace stillpoint {

struct BintreeOptions {
  int body = 0;
  HostAxes axes{};
  bool clockwise = false;  ///< Whether the host's front faces run so on the screen.
  int triangles = 100000;  ///< Of the whole closed body: 8 to 8,388,608.
  /// Whether flat ground gets vertices for its colors, and what is out of view some for its shadows. Off, all go to the
  /// shape of what is in view.
  bool for_picture = true;
  bool by_distance = false;   ///< Whether the triangle that looks largest splits first, rough or not.
  double exaggeration = 1.0;  ///< Times the heights. The camera is not moved with them.
  int max_splits = 1000;      ///< In one `update`.
};

/// In the host's scene, with the eye at 0.
struct BintreeFrame {
  std::vector<Float3> positions{};
  std::vector<Float3> normals{};
  std::vector<std::uint8_t> colors{};  ///< Four a vertex: sRGB, and how open the ground is to the sky.
  /// Triangles: those in view, then the rest of the body.
  std::vector<std::uint32_t> indices{};
  std::size_t triangles_in_view = 0;
  Quat camera_rotation{};
  int splits = 0;
  int merges = 0;
  bool settled = false;  ///< Whether more frames from the same camera would change nothing.
};

/// One camera's mesh of one body. It serves one thread, starts none, follows the world's edits, and keeps the world
/// alive.
class STILLPOINT_CLASS Bintree {
 public:
  STILLPOINT_API explicit Bintree(const World& world, const BintreeOptions& options = {});
  STILLPOINT_API ~Bintree();
  Bintree(const Bintree&) = delete;
  Bintree& operator=(const Bintree&) = delete;

  /// Carries the last mesh on toward what this camera needs. The result lasts until the next call.
  STILLPOINT_API const BintreeFrame& update(const Camera& camera);
  /// The same, with as many splits as it takes.
  STILLPOINT_API const BintreeFrame& settle(const Camera& camera);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
