#pragma once

#include "stillpoint/view.h"

// Draws a whole body as one closed mesh, as accurately as a fixed number of triangles allows. See docs/bintree.md.
namespace stillpoint {

struct BintreeOptions {
  int body = 0;  ///< The index of the body to mesh.
  HostAxes axes{};
  bool clockwise = false;  ///< Whether the application's front faces are wound clockwise on the screen.
  int triangles = 100000;  ///< The triangle budget for the whole closed body, from 8 to 8,388,608.
  /// Whether flat ground is also split to resolve its colors, and ground that is out of view to cast shadows. If this
  /// is false, the whole budget goes to the shape of the visible ground.
  bool for_picture = true;
  /// Whether the triangles that appear largest split first, instead of those that are farthest from the true ground.
  bool by_distance = false;
  double exaggeration = 1.0;  ///< Multiplies the drawn heights. The camera does not move with them.
  int max_splits = 1000;      ///< The most splits that one call to `update` makes.
};

/// The mesh for one frame. It is in the application's axes and units, with the camera at the origin.
struct BintreeFrame {
  std::vector<Float3> positions{};
  std::vector<Float3> normals{};
  std::vector<std::uint8_t> colors{};  ///< Four bytes per vertex: sRGB, and how open the ground is to the sky.
  /// Three vertex indices per triangle. The visible triangles come first, followed by the rest of the body.
  std::vector<std::uint32_t> indices{};
  std::size_t triangles_in_view = 0;  ///< The number of visible triangles.
  Quat camera_rotation{};             ///< The rotation to give the application's camera.
  int splits = 0;                     ///< The number of splits that this frame made.
  int merges = 0;                     ///< The number of merges that this frame made.
  bool settled = false;               ///< Whether more frames from the same camera would change nothing.
};

/// Maintains a binary triangle tree of one body for one camera. It picks up edits to the ground, and keeps the world
/// alive. Use it from one thread at a time. It starts no threads.
class STILLPOINT_CLASS Bintree {
 public:
  /// Throws `Error` if the world has no such body, or if an option is out of range.
  STILLPOINT_API explicit Bintree(const World& world, const BintreeOptions& options = {});
  STILLPOINT_API ~Bintree();
  Bintree(const Bintree&) = delete;
  Bintree& operator=(const Bintree&) = delete;

  /// Refines the previous mesh for the camera, with at most `max_splits` splits. The result is valid until the next
  /// call to `update` or `settle`.
  STILLPOINT_API const BintreeFrame& update(const Camera& camera);
  /// Works like `update`, but makes as many splits as the camera needs.
  STILLPOINT_API const BintreeFrame& settle(const Camera& camera);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
