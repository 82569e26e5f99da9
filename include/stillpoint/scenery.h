#pragma once

#include "stillpoint/shaders.h"
#include "stillpoint/view.h"

// Prepares a body's terrain, water, rocks, plants, sky and clouds for the reference shaders. The host only copies bytes
// and issues a few instanced draws. See docs/scenery.md.
namespace stillpoint {

/// The fields are those of `ViewOptions`.
struct SceneryOptions {
  int body = 0;
  double pixel_error = 2.0;
  double morph_seconds = 0.2;
  double scatter_range = 1.0;
  std::size_t memory_budget = std::size_t{512} << 20;
  int threads = 0;
  std::function<void(std::function<void()> task)> post_task{};
};

/// What lights and animates a frame.
struct SkyState {
  Vec3 sun{1.0, 0.0, 0.0};  ///< The direction toward the sun in the body's frame, as `World::sun` gives it.
  double time = 0.0;        ///< A clock in seconds, which moves the waves and the clouds.
};

/// Indexed triangles. A vertex is one or more `vec4`s, for the attributes `vertex0`, `vertex1` and so on.
struct SceneryMesh {
  int attributes = 1;  ///< The number of `vec4`s in a vertex.
  std::vector<float> vertices{};
  std::vector<std::uint16_t> indices{};
};

/// One instanced draw. An instance is one or more `vec4`s, for the attributes `instance0`, `instance1` and so on.
struct SceneryDraw {
  ShaderProgram program = ShaderProgram::terrain;
  int mesh = 0;        ///< Pass it to `scenery_mesh`. No two draws of a frame have the same mesh.
  int attributes = 1;  ///< The number of `vec4`s in an instance.
  std::vector<float> instances{};
  /// Nothing in the draw is nearer to the camera than this many meters. A shadow map can skip the distant draws.
  double nearest = 0.0;
};

/// Says what the host must do in one frame, in the order of the fields.
struct SceneryFrame {
  std::vector<TextureInfo> textures{};  ///< The textures to create. Each replaces any that has its name.
  std::vector<TextureUpload> uploads{};
  std::vector<Uniform> uniforms{};  ///< These are for all the programs. A program may not use them all.
  std::vector<SceneryDraw> draws{};
  /// The linear colors of the sunlight and of the sky's light at the camera, with which to light the host's own
  /// objects. Each is the radiance of a white matte surface that faces that light, after exposure and before tone
  /// mapping.
  Float3 sunlight{};
  Float3 skylight{};
  bool settled = false;  ///< These three are as in `ViewFrame`.
  double coarseness = 1.0;
  double allowed_error = 0.0;
};

/// Returns the mesh of a draw. A mesh never changes, so upload it when a draw first names it.
STILLPOINT_API SceneryMesh scenery_mesh(int mesh);

/// Streams all that one camera sees of one body. Use it from one thread at a time. Its functions work like those of a
/// `View`. It ignores `Camera::scene`, and the camera must be within 100 million km of the body.
class STILLPOINT_CLASS Scenery {
 public:
  STILLPOINT_API explicit Scenery(const World& world, const SceneryOptions& options = {});
  STILLPOINT_API explicit Scenery(const Ground& ground, const SceneryOptions& options = {});
  STILLPOINT_API ~Scenery();
  Scenery(const Scenery&) = delete;
  Scenery& operator=(const Scenery&) = delete;

  /// The result, with the texels that it points to, is valid until the next call to `update` or `settle`.
  STILLPOINT_API const SceneryFrame& update(const Camera& camera, const SkyState& sky, double seconds);
  STILLPOINT_API const SceneryFrame& settle(const Camera& camera, const SkyState& sky);
  STILLPOINT_API void follow(const Ground& ground);
  /// Makes the next frame create and fill every texture again, for a host that has lost its graphics context.
  STILLPOINT_API void reset_textures();

 private:
  friend struct detail::JobRunners;
  struct State;
  Scenery(const SceneryOptions& options, std::function<Ground()> latest, const detail::JobRunners& runners);

  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
