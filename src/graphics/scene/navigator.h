#pragma once

#include "graphics/scene/world_transform.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine {

/// What a person asks for in one frame, from whatever device.
struct Steering {
  glm::dvec3 move{0.0};  ///< Right, forward and up, each from -1 to 1.
  glm::dvec2 look{0.0};  ///< Degrees to the right, and up.
  double roll = 0.0;     ///< Degrees, with the right side down.
  double zoom = 0.0;     ///< Notches of a wheel: nearer in orbit, and otherwise faster.
  bool hurry = false;
  bool jump = false;
};

/// Navigation in reverse: each mode changes the world transform, and nothing else of the display system. It must not
/// outlive what it is given.
class Navigator {
 public:
  enum class Mode : std::uint8_t { orbit, fly, walk };
  static constexpr double eye_height = 1.7;

  Navigator(const World& world, Simulation& simulation, WorldTransform& transform);

  [[nodiscard]] Mode mode() const { return mode_; }
  /// Orbiting is around the ground in the middle of the view or, from far out, around the body. Walking begins on the
  /// ground below. Says whether the eye has jumped.
  bool set_mode(Mode mode);
  /// Walking goes on there only if that is near the ground.
  void go_to(const Viewpoint& viewpoint);
  void orbit_around(Frame frame, const Position& pivot);
  /// Turns toward a body's center.
  void face(int body);

  /// Before the physics of a frame, which moves the walker; and after it.
  void steer(const Steering& steering, double seconds);
  void follow(double seconds);

  /// Where the eye is, on the body that it is nearest to.
  struct Status {
    Viewpoint viewpoint;
    double altitude = 0.0;  ///< Above the surface.
    double speed = 0.0;
  };
  [[nodiscard]] Status status() const;
  /// The walker, while there is one.
  [[nodiscard]] const ObjectId& walker() const { return walker_; }

  /// Whether it flies no faster than a server of this world allows.
  bool keeps_to_limit = false;

 private:
  /// The eye and the ground under it, in the nearest body's spinning frame.
  struct Stand {
    int body;
    Eye eye;
    Location location;
    double ground;     ///< Its height; that of the sea, off a plane.
    double clearance;  ///< Above the ground.
    double altitude;   ///< Above the sea too.
    glm::dvec3 up;     ///< On the axes of the eye's own frame.
    /// From 1 near the body, where there is an up, to 0 in space.
    double nearness;
  };
  [[nodiscard]] Stand stand() const;

  void look(const Stand& stand, const Steering& steering, double seconds);
  void fly(const Steering& steering, double seconds);
  void orbit(const Steering& steering, double seconds);
  void walk(const Steering& steering);
  void keep_clear();
  void change_frame();
  void drop_walker();

  const World& world_;
  Simulation& simulation_;
  WorldTransform& transform_;
  Mode mode_ = Mode::fly;
  double pace_ = 1.0;       ///< A factor on the speed of flight.
  glm::dvec3 thrust_{0.0};  ///< The steering's move, eased.
  double speed_ = 0.0;
  Position pivot_;  ///< In the eye's frame.
  ObjectId walker_;
};

inline constexpr std::array<std::string_view, 3> mode_names{"orbit", "fly", "walk"};

}  // namespace stillpoint::engine
