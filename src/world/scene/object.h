#pragma once

#include <string>

#include "world/scene/collider_shape.h"
#include "world/scene/frames.h"
#include "world/scene/object_id.h"

namespace stillpoint::engine {

/// The motion type of an object, as docs/physics.md describes it. The order matters: `dynamic` and the types after it
/// have a mass.
enum class Mobility : std::uint8_t { fixed, kinematic, dynamic, walker, flyer };
inline constexpr std::array<std::string_view, 5> mobility_names{"fixed", "kinematic", "dynamic", "walker", "flyer"};

/// The limits of a walker's character controller.
struct WalkerSettings {
  double max_slope = 45.0;     ///< The steepest slope that it can climb, in degrees.
  double step_height = 0.4;    ///< The highest ledge that it can step onto, in meters.
  double acceleration = 30.0;  ///< In meters per second squared.
};

/// The control input of a walker or a flyer.
struct Control {
  glm::dvec3 velocity{0.0};  ///< The desired velocity, on the object's own axes.
  double turn = 0.0;         ///< The rate of turn, clockwise, in radians per second.
  double jump = 0.0;         ///< The upward speed of a jump in the next step, or zero.
};

/// A force and a torque that act on a dynamic object until they are changed.
struct Thrust {
  glm::dvec3 force{0.0};
  glm::dvec3 torque{0.0};
  bool own_axes = false;  ///< Whether they are on the object's axes instead of the frame's.
};

struct Model;

/// How an object is drawn. An object with no model is drawn as its collider shape.
struct ObjectAppearance {
  std::string path;  ///< The name of the model, as a world file or a server gives it.
  std::shared_ptr<const Model> model;
  double scale = 1.0;
  glm::dvec3 origin{0.0};          ///< The model's origin, relative to the object's position and on its axes.
  std::optional<glm::vec3> color;  ///< An sRGB color, which multiplies the model's colors.

  /// Returns the radius around the object's position that contains the model, or zero if there is no model.
  [[nodiscard]] double bounding_radius() const;
};

/// Who controls an object in a shared world. The defaults are those of a world that has no server.
struct NetworkRole {
  std::string owner;    ///< The account that may change the object.
  bool player = false;  ///< Whether a client moves it.
  bool ghost = false;   ///< Whether another server simulates it. Here it only follows, as if it were kinematic.
};

/// Anything that is placed in a world and has an id: a building, a crate, a vehicle or a player. It is a plain value,
/// in meters, seconds and kilograms. `Objects` stores it, and `Simulation` moves it.
struct Object {
  static constexpr double max_speed = 1e8;
  static constexpr double max_spin = 1e4;
  static constexpr std::size_t max_data = 1 << 20;
  static constexpr double player_radius = 0.3;

  ObjectId id;
  std::string name;
  std::string data;                     ///< The host application's bytes, which the engine does not interpret.
  std::uint64_t tag = 0;                ///< A number for the host application's use.
  NetworkRole network = NetworkRole();  ///< Without the initializer, g++ 12 warns falsely where it is left out.
  bool stands = false;                  ///< Whether its position is at its feet, as a walker's always is.

  Frame frame;
  Motion motion;  ///< The motion of its center, or of its feet if `has_feet`.

  ColliderShape shape;
  ContactMaterial material;

  Mobility mobility = Mobility::fixed;
  double mass = 0.0;
  WalkerSettings walker_settings;
  Control control;
  Thrust thrust;
  ObjectAppearance appearance;

  /// Players pass through one another, because each sees the other with a delay, and a flying player would fling a
  /// walking one.
  [[nodiscard]] bool collides_with(const Object& other) const {
    return id != other.id && !(network.player && other.network.player);
  }
  [[nodiscard]] bool has_feet() const { return stands || mobility == Mobility::walker; }
  /// Returns the vector from the object's position to the center of its shape, on the frame's axes.
  [[nodiscard]] glm::dvec3 center_offset() const;
  /// Returns the radius around the object's position that contains both its shape and its model.
  [[nodiscard]] double bounding_radius() const;
  /// Returns the distance from the shape to a point, or to a sphere of `radius` around that point. `offset` is the
  /// point relative to the object's position, on the frame's axes.
  [[nodiscard]] SurfaceDistance signed_distance(const glm::dvec3& offset, double radius = 0.0) const;
  [[nodiscard]] bool has_mass() const { return mobility >= Mobility::dynamic; }
  /// Returns whether the local simulation moves the object in response to forces and contacts.
  [[nodiscard]] bool is_pushable() const { return has_mass() && !network.ghost; }
};

/// Each of these throws an `Error` if a value is out of range. `check_motion` also normalizes the rotation, and
/// `check_frame` clears `spinning` for the system's frame. `bodies` is the number of bodies in the world.
void check_motion(Motion& motion, Mobility mobility);
void check_data(std::string_view data);
void check_frame(Frame& frame, std::size_t bodies);
/// Checks a whole object. It also makes an object with feet a capsule, and gives a walker or a flyer that has no mass
/// the mass of a person.
void check_object(Object& object, std::size_t bodies);

}  // namespace stillpoint::engine
