#pragma once

#include "stillpoint/origin.h"
#include "stillpoint/world.h"

// For a host that draws a body itself. docs/drawing.md has the vertex shader, and what each number is for.
namespace stillpoint {

/// A mesh has this many vertices a side, and a tile this many texels, both in rows.
inline constexpr int patch_vertices = 33;
inline constexpr int patch_texels = 97;

struct ViewOptions {
  int body = 0;  ///< Which of a world's bodies to view. A view of a `Ground` ignores it.
  HostAxes axes{};
  bool clockwise = false;  ///< Whether the host's front faces run so on the screen.
  double pixel_error = 2.0;
  bool cull = true;  ///< Off, it gives the whole closed body, coarse where the camera does not look.
  double morph_seconds = 0.2;
  std::size_t memory_budget = std::size_t{512} << 20;
  int threads = 0;  ///< That make patches; zero for one a core.
  /// Instead of threads of its own: the host runs each task once, soon, on any thread but one that is in `settle`.
  std::function<void(std::function<void()> task)> post_task{};
};

/// In the body's spinning frame. It looks along its own y.
struct Camera {
  Position position{};
  Quat rotation{};
  double fov = 60.0;  ///< Vertical.
  int width = 1280;
  int height = 720;
  Quat scene{};  ///< As for `FloatingOrigin::center_on`.
};

/// Meshes and tiles are numbered from 1, and no number is used twice.
using PatchId = std::uint64_t;
using Float3 = std::array<float, 3>;

/// In meters, on the body's axes in the host's order.
struct MeshData {
  std::vector<Float3> positions{};          ///< From the patch's anchor.
  std::vector<Float3> morph_offsets{};      ///< From each position to its morph target, on the parent's surface.
  std::vector<std::uint8_t> morph_slots{};  ///< Which of `PatchDraw::morph` each vertex follows.
  /// From the body's center, as two floats that sum to it exactly. With these, neighbors' edges meet to the bit.
  std::vector<Float3> high{};
  std::vector<Float3> low{};
};

/// Four channels a texel.
struct TileData {
  std::vector<std::uint8_t> color{};    ///< sRGB, and how open the ground is to the sky.
  std::vector<std::int16_t> normals{};  ///< On the mesh's axes, over 32,767; and zero.
  /// The shares of each `SurfaceType`, over 255: sand, grass, forest and snow; then soil, rock, and two zeros.
  std::array<std::vector<std::uint8_t>, 2> weights{};
};

/// The vertex in column i and row j has the texture coordinates (u, v) + scale * (i, j). Closed.
struct TileWindow {
  PatchId tile = 0;
  float u = 0.0F;
  float v = 0.0F;
  float scale = 0.0F;
};

struct PatchDraw {
  PatchId mesh = 0;
  int stitch = 0;  ///< For `View::indices`.
  /// From the mesh's `positions` to the host's scene, with the eye at 0. In columns.
  std::array<float, 16> transform{};
  /// From 0, at the morph target, to 1, at the position.
  std::array<float, 5> morph{};
  TileWindow tile{};
  TileWindow coarser_tile{};
  float tile_morph = 1.0F;  ///< From 0, for the coarser tile, to 1.
};

struct ViewFrame {
  // Fetch and upload those added, before the next frame, and free those dropped.
  std::vector<PatchId> added_meshes{};
  std::vector<PatchId> added_tiles{};
  std::vector<PatchId> dropped_meshes{};
  std::vector<PatchId> dropped_tiles{};

  std::vector<PatchDraw> draws{};  ///< Nearest first.
  Quat camera_rotation{};          ///< In the host's scene.
  /// The eye, as a mesh's `high` and `low` are; and the transform, in columns, from there to the host's scene.
  Float3 eye_high{};
  Float3 eye_low{};
  std::array<float, 9> rotation{};
  bool settled = false;  ///< Whether more frames from the same camera would change nothing.
  /// The worst error in view over `pixel_error`, while finer patches are on their way; 1 once they are all in. After a
  /// spawn or a teleport, keep a loading screen up until it is 2 or less.
  double coarseness = 1.0;
  /// The error that the view is working to, in pixels. It is `pixel_error`, or more while `memory_budget` is too small
  /// for that; `settled` and `coarseness` then refer to this larger error.
  double allowed_error = 0.0;
};

/// One camera's view of one body. Only one thread may use it at a time.
class STILLPOINT_CLASS View {
 public:
  /// Views a body of a world. The view follows the world's edits, and keeps the world alive.
  STILLPOINT_API explicit View(const World& world, const ViewOptions& options = {});
  /// Views a ground that never changes. This is the constructor that the ground library has.
  STILLPOINT_API explicit View(const Ground& ground, const ViewOptions& options = {});
  STILLPOINT_API ~View();
  View(const View&) = delete;
  View& operator=(const View&) = delete;

  /// The next frame, `seconds` after the last. It never waits for terrain. The result lasts until the next call. At the
  /// start and after a jump, each patch is given as soon as it is made, with no morph.
  STILLPOINT_API const ViewFrame& update(const Camera& camera, double seconds);
  /// The same, once all that the camera needs is made. `update` goes on from there.
  STILLPOINT_API const ViewFrame& settle(const Camera& camera);

  /// Of one that the last frame draws.
  [[nodiscard]] STILLPOINT_API MeshData mesh(PatchId id) const;
  [[nodiscard]] STILLPOINT_API TileData tile(PatchId id) const;
  /// The triangles for a `stitch` from 0 to 15. They never change, and all meshes share them.
  [[nodiscard]] STILLPOINT_API std::span<const std::uint16_t> indices(int stitch) const;

 private:
  struct State;
  View(const ViewOptions& options, std::function<Ground()> latest);

  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
