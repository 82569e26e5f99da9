#pragma once

#include "base/space/stepped_origin.h"
#include "graphics/scene/placement.h"
#include "graphics/scene/terrain_streamer.h"

namespace stillpoint::engine {

/// Raises an eye along with the surface under it when heights are exaggerated. The effect fades out with altitude.
Position lift_for_exaggeration(const Ground& ground, const Position& eye, double exaggeration);

/// Returns the index of the body nearest to the eye, measured to its horizon. That body can hide any other, and no
/// other can hide it.
int nearest_body(const Ephemeris& ephemeris, const WorldTransform& transform);

/// The origin that the GPU's float coordinates are relative to. `stepped` and `fixed` exist only for comparison with
/// the floating origin.
enum class OriginKind : std::uint8_t { floating, stepped, fixed };

/// Thorne's display system for one eye: it turns the world into a `DrawList` for each frame. It only reads the world,
/// which is Thorne's object system. The world and the executor must outlive it.
class Display {
 public:
  Display(const World& world, Executor& executor, const LodOptions& options = {});

  WorldTransform& transform() { return transform_; }
  [[nodiscard]] const WorldTransform& transform() const { return transform_; }

  /// Overrides the direction toward the sun. The direction is on the axes of the stars, so it turns with them.
  /// `std::nullopt` restores the true sun.
  void set_sun(const std::optional<glm::dvec3>& direction) { sun_ = direction; }
  [[nodiscard]] const std::optional<glm::dvec3>& sun() const { return sun_; }
  /// Hides one object, usually the object that carries the eye.
  void set_hidden_object(const ObjectId& id) { hidden_ = id; }
  /// Draws each object that is not fixed at the motion that a function gives, instead of its own.
  void set_shown_motion(std::function<Motion(const ObjectId&)> motion_of) {
    placement_.shown_motion = std::move(motion_of);
  }
  /// Makes stills hold every rock and plant that is a pixel wide, and what the ray caster needs for labels. Their depth
  /// pictures then agree with the other sensors.
  void set_for_sensors(bool for_sensors) { for_sensors_ = for_sensors; }
  void set_origin(OriginKind kind) { origin_ = kind; }
  /// While frozen, the patches stay as they were selected for the last eye, so that they can be inspected from
  /// elsewhere.
  void freeze(bool frozen) { frozen_ = frozen; }
  /// Call `cut` after a teleport. Patches then appear without morphing, until all have loaded or `resume` is called.
  void cut() { cutting_ = true; }
  void resume() { cutting_ = false; }

  /// Returns the next real-time frame, `seconds` after the previous frame. It never waits for terrain.
  DrawList frame(const Lens& lens, double seconds) { return compose(lens, seconds); }
  /// Returns a still image's draw list, after waiting for all of its terrain and scatter.
  DrawList still(const Lens& lens) { return compose(lens, std::nullopt); }

  /// Does each body's one-time setup now, which would otherwise stall several frames.
  void prepare();
  /// Blocks until the next frame has been planned.
  void wait() const;

 private:
  struct BodyState {
    BodyState(const Body& body, Executor& executor, const LodOptions& options);

    BodyParameters parameters;
    TerrainStreamer streamer;
  };

  BodyState& state_of(int body);
  DrawList compose(const Lens& lens, std::optional<double> seconds);
  DrawList draw_body(int body, const Eye& eye, std::optional<double> seconds, bool nearest);
  [[nodiscard]] glm::dvec3 sun_at(int body, const Position& position) const;
  void add_other_bodies(int nearest, std::optional<double> seconds, DrawList& list);

  const World& world_;
  Executor& executor_;
  LodOptions options_;
  WorldTransform transform_;
  Placement placement_;
  std::map<int, BodyState> body_states_;
  std::optional<glm::dvec3> sun_;
  ObjectId hidden_;
  OriginKind origin_ = OriginKind::floating;
  SteppedOrigin stepped_{{}};
  bool for_sensors_ = false;
  bool frozen_ = false;
  bool cutting_ = false;
};

}  // namespace stillpoint::engine
