#pragma once

#include "base/space/stepped_origin.h"
#include "graphics/scene/landscape.h"
#include "graphics/scene/placement.h"

namespace stillpoint::engine {

BodyParameters setting_of(const Body& body);

/// Lifts an eye with the surface under it when heights are exaggerated, and less so from farther up.
Position over_exaggerated(const Ground& ground, const Position& eye, double exaggeration);

/// The body whose ground an eye is over, or nearest to. It hides all others, and none hides it.
int home_of(const Ephemeris& ephemeris, const WorldTransform& transform);

/// Where the floats of a picture count from. The two that do not float are there to be compared with.
enum class OriginKind : std::uint8_t { floating, stepped, fixed };

/// The display system for one eye. It reads the object system in each frame, never writes to it, and must not outlive
/// it.
class Display {
 public:
  Display(const World& world, Executor& executor, const LodOptions& options = {});

  WorldTransform& transform() { return transform_; }
  [[nodiscard]] const WorldTransform& transform() const { return transform_; }

  /// Puts the sun in a direction on the axes of the stars, with which it then goes round. None puts it where it truly
  /// is.
  void set_sun(const std::optional<glm::dvec3>& direction) { sun_ = direction; }
  [[nodiscard]] const std::optional<glm::dvec3>& sun() const { return sun_; }
  /// The object that the eye looks out of.
  void set_unseen(const ObjectId& id) { unseen_ = id; }
  void set_origin(OriginKind kind) { origin_ = kind; }
  /// Frozen, the patches stay those of the last eye, to be looked at from elsewhere.
  void freeze(bool frozen) { frozen_ = frozen; }
  /// After a jump, there is no morph until all has come, or `resume` is called.
  void cut() { cutting_ = true; }
  void resume() { cutting_ = false; }

  /// The next frame of a moving picture, `seconds` after the last. It never waits for terrain.
  DrawList frame(const Lens& lens, double seconds) { return compose(lens, seconds); }
  /// A still, with all that it needs.
  DrawList still(const Lens& lens) { return compose(lens, std::nullopt); }

  /// Makes now what each body first needs, which takes a few frames' time.
  void prepare();
  /// Until the next frame is planned.
  void wait() const;

 private:
  struct Globe {
    Globe(const Body& body, Executor& executor, const LodOptions& options);

    BodyParameters setting;
    Landscape landscape;
  };

  Globe& globe(int body);
  DrawList compose(const Lens& lens, std::optional<double> seconds);
  DrawList draw_body(int body, const Eye& eye, std::optional<double> seconds, bool home);
  [[nodiscard]] glm::dvec3 sun_at(int body, const Position& position) const;
  void add_other_bodies(int home, std::optional<double> seconds, DrawList& list);

  const World& world_;
  Executor& executor_;
  LodOptions options_;
  WorldTransform transform_;
  Placement placement_;
  std::map<int, Globe> globes_;
  std::optional<glm::dvec3> sun_;
  ObjectId unseen_;
  OriginKind origin_ = OriginKind::floating;
  SteppedOrigin stepped_{{}};
  bool frozen_ = false;
  bool cutting_ = false;
};

}  // namespace stillpoint::engine
