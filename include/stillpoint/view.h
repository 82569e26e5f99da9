#pragma once

#include "stillpoint/origin.h"
#include "stillpoint/scatter_model.h"
#include "stillpoint/world.h"

// Streams terrain patches to a host (an application or engine) that draws them with its own renderer. docs/drawing.md
// has the vertex shaders, and explains how to use each field.
namespace stillpoint {

namespace detail {
struct JobRunners;
}

/// The number of vertices along a side of a mesh, and of texels along a side of a tile. Both are stored in rows.
inline constexpr int patch_vertices = 33;
inline constexpr int patch_texels = 97;

struct ViewOptions {
  int body = 0;  ///< The index of the body to view. A view of a `Ground` ignores it.
  HostAxes axes{};
  bool clockwise = false;    ///< Whether the host's front faces are wound clockwise on the screen.
  double pixel_error = 2.0;  ///< The largest error to allow in the drawn ground, in pixels, from 0.1 to 1,000.
  bool cull = true;  ///< If this is false, the draws cover the whole closed body, coarsely where it is out of view.
  double morph_seconds = 0.2;  ///< The duration of a change in detail. Zero makes changes immediate.
  std::size_t memory_budget = std::size_t{512} << 20;  ///< Bytes for cached patches, at least 16 MiB.
  int threads = 0;  ///< The number of threads that generate patches, up to 256. Zero means one per core.
  /// If this is set, the view starts no threads. The host must run each task exactly once, soon, on any thread that is
  /// not blocked in `settle`.
  std::function<void(std::function<void()> task)> post_task{};
  /// A factor from 0 to 4 on the distances to which rocks and plants are listed. At 1, they are the built-in
  /// renderer's, and at 0 there are none.
  double scatter_range = 0.0;
};

/// A perspective camera in the body's spinning frame. It looks along its own y axis, with z up.
struct Camera {
  Position position{};
  Quat rotation{};
  double fov = 60.0;  ///< The vertical field of view, from 0.01 to 170 degrees.
  int width = 1280;   ///< The image's width in pixels, up to 16,384.
  int height = 720;   ///< The image's height in pixels, up to 16,384.
  Quat scene{};       ///< The rotation of the host's scene, as for `FloatingOrigin::center_on`.
};

/// Identifies a mesh or a tile within one view. Ids count up from 1, and are never reused.
using PatchId = std::uint64_t;
using Float3 = std::array<float, 3>;

/// The vertices of a patch. They are in meters, on the body's axes rearranged into the host's layout.
struct MeshData {
  std::vector<Float3> positions{};          ///< Offsets from the patch's middle vertex.
  std::vector<Float3> morph_offsets{};      ///< Offsets from each position to its morph target on the parent's surface.
  std::vector<std::uint8_t> morph_slots{};  ///< For each vertex, the index of its factor in `PatchDraw::morph`.
  /// The position relative to the body's center is exactly `high` plus `low`. Use these instead of `positions` to get
  /// bit-identical results for the vertices that neighboring patches share.
  std::vector<Float3> high{};
  std::vector<Float3> low{};
};

/// The textures of a patch. Each has four channels per texel, unless it says otherwise.
struct TileData {
  std::vector<std::uint8_t> color{};    ///< sRGB, and how open the ground is to the sky.
  std::vector<std::int16_t> normals{};  ///< Normals on the mesh's axes, times 32,767. The fourth channel is zero.
  /// The proportion of each `SurfaceType`, times 255. The first texture has sand, grass, forest and snow. The second
  /// has soil, rock and two zeros.
  std::array<std::vector<std::uint8_t>, 2> weights{};
  /// One number per texel: the depth of the water in meters, which is negative on dry ground. The shore is where its
  /// interpolation is zero. It is empty if the tile has no water.
  std::vector<float> water_depths{};
  /// The current on the mesh's axes, in m/s, and the share of the texel that rivers too narrow for `water_depths`
  /// cover. It is empty if the tile has no river.
  std::vector<float> water_flows{};
  /// In a world that has a `[[material]]`, there is a list for each of `Ground::materials`. It has one number per
  /// texel, the material's proportion times 255, or it is empty if the tile has none of that material. In `weights`,
  /// such a material counts as its `pattern`.
  std::vector<std::vector<std::uint8_t>> materials{};
};

/// Maps a mesh onto a tile. The vertex in column i and row j has the texture coordinates (u, v) + scale * (i, j). This
/// struct is closed.
struct TileWindow {
  PatchId tile = 0;  ///< The tile that the texture coordinates refer to.
  float u = 0.0F;
  float v = 0.0F;
  float scale = 0.0F;
};

/// The parameters for drawing one patch.
struct PatchDraw {
  PatchId mesh = 0;
  int stitch = 0;  ///< Selects the index list. Pass it to `View::indices`.
  /// A column-major matrix from the mesh's `positions` to the host's scene, in which the camera is at the origin.
  std::array<float, 16> transform{};
  /// The morph factors. At 0 a vertex is at its morph target, and at 1 it is at its own position.
  std::array<float, 5> morph{};
  TileWindow tile{};
  TileWindow coarser_tile{};
  float tile_morph = 1.0F;  ///< Blends the shading from `coarser_tile`, at 0, to `tile`, at 1.
};

/// One rock or plant in the host's scene, in which the camera is at the origin. This struct is closed.
struct ScatterPlacement {
  Float3 position{};
  std::array<float, 4> rotation{};  ///< A quaternion's x, y, z and w.
  Float3 scale{};                   ///< It falls to zero toward the end of the instance's range, so that nothing pops.
  Float3 color{};                   ///< sRGB, from 0 to 1.
  /// Draw only the pixels where a dither pattern from 0 to 1 is at least the first number and below the second. An
  /// instance that is between two levels of detail is in both, with ranges that add up to the whole.
  std::array<float, 2> dissolve{};
};

/// The instances of one model at one level of detail, for one instanced draw of each part of `View::scatter_mesh`.
struct ScatterDraw {
  ScatterKind kind = ScatterKind::rock;
  int variant = 0;
  int level = 0;  ///< The finest is 0. A built-in model has four.
  std::vector<ScatterPlacement> instances{};
  int rule = -1;  ///< For the kind `model`, the rule whose variant it is.
};

/// Says what the host must upload, free and draw in one frame.
struct ViewFrame {
  // Before the next frame, fetch and upload the added meshes and tiles, and free the dropped ones.
  std::vector<PatchId> added_meshes{};
  std::vector<PatchId> added_tiles{};
  std::vector<PatchId> dropped_meshes{};
  std::vector<PatchId> dropped_tiles{};

  std::vector<PatchDraw> draws{};  ///< The patches to draw, nearest first.
  Quat camera_rotation{};          ///< The rotation to give the camera in the host's scene.
  /// The camera's position, split in the same way as `MeshData::high` and `MeshData::low`.
  Float3 eye_high{};
  Float3 eye_low{};
  /// A column-major matrix from the meshes' axes to the host's scene. It includes the host's unit of length.
  std::array<float, 9> rotation{};
  bool settled = false;  ///< Whether more frames from the same camera would change nothing.
  /// The largest error in view divided by `pixel_error`. It falls to 1 as finer patches arrive. After a spawn or a
  /// teleport, show a loading screen until it is 2 or less.
  double coarseness = 1.0;
  /// The error in pixels that the view is aiming for. It equals `pixel_error` unless `memory_budget` is too small for
  /// that, in which case `settled` and `coarseness` refer to this larger error.
  double allowed_error = 0.0;
  /// The rocks and plants in view, and those just outside it that may cast a shadow in. See `scatter_range`.
  std::vector<ScatterDraw> scatter{};
};

/// Selects and generates the terrain patches of one body that one camera needs. Use it from one thread at a time. Its
/// functions throw `Error` if the camera or an option is out of range.
class STILLPOINT_CLASS View {
 public:
  /// Creates a view of one of a world's bodies. The view picks up edits to the ground, and keeps the world alive.
  STILLPOINT_API explicit View(const World& world, const ViewOptions& options = {});
  /// Creates a view of a ground, which changes only through `follow`. The ground library has only this constructor.
  STILLPOINT_API explicit View(const Ground& ground, const ViewOptions& options = {});
  STILLPOINT_API ~View();
  View(const View&) = delete;
  View& operator=(const View&) = delete;

  /// Returns the frame that is `seconds` after the previous one. It never waits for terrain. The result is valid until
  /// the next call to `update` or `settle`. At the start and after a jump, each patch appears as soon as it is ready,
  /// without a morph.
  STILLPOINT_API const ViewFrame& update(const Camera& camera, double seconds);
  /// Works like `update`, but blocks until all the patches that the camera needs are ready. Later calls to `update`
  /// continue from the result.
  STILLPOINT_API const ViewFrame& settle(const Camera& camera);
  /// Shows another snapshot of the same terrain from now on, such as one from `Ground::with`. Only the patches that
  /// differ are rebuilt. Throws `Error` if the snapshot does not descend from the same call to `open`.
  STILLPOINT_API void follow(const Ground& ground);

  /// These return a mesh or a tile that the most recent frame draws. They throw `NotFound` for an unknown or dropped
  /// id.
  [[nodiscard]] STILLPOINT_API MeshData mesh(PatchId id) const;
  [[nodiscard]] STILLPOINT_API TileData tile(PatchId id) const;
  /// Returns the triangle indices for a `stitch` from 0 to 15. The lists never change, and all meshes share them.
  [[nodiscard]] STILLPOINT_API std::span<const std::uint16_t> indices(int stitch) const;
  /// Returns the triangles for a `ScatterDraw`, in the host's layout and winding. They never change.
  [[nodiscard]] STILLPOINT_API std::vector<ModelPart> scatter_mesh(ScatterKind kind, int variant, int level) const;
  /// Does the same for a draw of the kind `model`. The ground library reads no models, and throws `Error`.
  [[nodiscard]] STILLPOINT_API std::vector<ModelPart> scatter_mesh(int rule, int variant, int level) const;

 private:
  friend struct detail::JobRunners;
  struct State;
  View(const ViewOptions& options, std::function<Ground()> latest, const detail::JobRunners& runners);

  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
