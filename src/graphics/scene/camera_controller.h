#pragma once

#include "graphics/scene/chase_camera.h"
#include "world/physics/simulation.h"

namespace stillpoint::engine {

/// The user's input for one frame, independent of the input device.
struct CameraInput {
  glm::dvec3 move{0.0};  ///< Right, forward and up, each from -1 to 1.
  glm::dvec2 look{0.0};  ///< The turn to the right and upward, in degrees.
  double roll = 0.0;     ///< In degrees. A positive roll lowers the right side.
  /// Mouse wheel notches. They move the eye closer in orbit mode, and raise the speed in fly mode.
  double zoom = 0.0;
  bool sprint = false;
  bool jump = false;
  /// In drive mode, `move` is the steering and the throttle, `jump` is the brake, and this is the roll and the pitch.
  glm::dvec2 tilt{0.0};
};

/// Moves the camera in orbit, fly, walk and drive modes. This is Thorne's navigation in reverse: each mode changes the
/// world transform, and nothing else in the display system. The constructor's arguments must outlive the controller.
class CameraController {
 public:
  enum class Mode : std::uint8_t { orbit, fly, walk, drive };
  static constexpr double eye_height = 1.7;

  CameraController(const World& world, Simulation& simulation, WorldTransform& transform);

  [[nodiscard]] Mode mode() const { return mode_; }
  /// Switches mode, and returns whether the eye was teleported. Orbit mode pivots on the ground in the middle of the
  /// view or, from far away, on the body's center. Walk mode starts on the ground below the eye. Drive mode is entered
  /// with `drive` instead. A vehicle that is left has its brake on and its engines off.
  bool set_mode(Mode mode);
  /// Switches to drive mode, in which the eye chases a vehicle. The caller gives the vehicle its input.
  void drive(const ObjectId& vehicle);
  /// Teleports to a viewpoint. Walk mode changes to fly mode unless the viewpoint is near the ground.
  void go_to(const Viewpoint& viewpoint);
  void orbit_around(Frame frame, const Position& pivot);
  /// Turns the eye toward a body's center.
  void face(int body);

  /// Applies a frame's input. Call it before the physics step, which moves the walker.
  void steer(const CameraInput& input, double seconds);
  /// Moves the eye after the walker or the vehicle. Call it after the physics step.
  void follow(double seconds);

  /// The eye's state, relative to the nearest body.
  struct Status {
    Viewpoint viewpoint;
    double altitude = 0.0;  ///< Meters above the ground or the water.
    double speed = 0.0;
  };
  [[nodiscard]] Status status() const;
  /// Returns the object that the eye follows in walk mode, or a null id in other modes.
  [[nodiscard]] const ObjectId& walker() const { return walker_; }
  /// Returns the same for drive mode.
  [[nodiscard]] const ObjectId& vehicle() const { return vehicle_; }

  /// Whether flight stays under the speed limit that a server of this world enforces.
  bool obeys_speed_limit = false;

 private:
  /// The eye and the ground under it, in the nearest body's spinning frame.
  struct Surroundings {
    int body;
    Eye eye;
    Location location;
    /// The height above the ground. Beyond a plane's edge, the sea or the lowest height stands in for the ground.
    double clearance;
    double altitude;  ///< The height above the ground or the water, whichever is higher.
    glm::dvec3 up;    ///< The local vertical, on the axes of the eye's own frame.
    /// Falls from 1 near the body, where the camera stays upright, to 0 in space.
    double proximity;
  };
  [[nodiscard]] Surroundings surroundings() const;

  void look(const Surroundings& now, const CameraInput& input, double seconds);
  void fly(const CameraInput& input, double seconds);
  void orbit(const CameraInput& input, double seconds);
  void walk(const CameraInput& input);
  void keep_above_ground();
  void change_frame();
  /// Removes the walker, or parks the vehicle.
  void release_object();

  const World& world_;
  Simulation& simulation_;
  WorldTransform& transform_;
  Mode mode_ = Mode::fly;
  double speed_factor_ = 1.0;  ///< Multiplies the flight speed.
  glm::dvec3 thrust_{0.0};     ///< The smoothed `CameraInput::move`.
  double speed_ = 0.0;
  Position pivot_;  ///< The center of the orbit, in the eye's frame.
  ObjectId walker_;
  ObjectId vehicle_;
  ChaseCamera chase_;
};

/// The names of the modes, in the order of `CameraController::Mode`.
inline constexpr std::array<std::string_view, 4> mode_names{"orbit", "fly", "walk", "drive"};

}  // namespace stillpoint::engine
