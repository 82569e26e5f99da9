#pragma once

#include <string>

#include "formats/models/model_bvh.h"
#include "world/scene/collider_shape.h"
#include "world/scene/frames.h"
#include "world/scene/joint.h"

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
  double jetpack = 0.0;        ///< The acceleration of its jetpack.
};

/// The control input of a walker, a flyer or a vehicle.
struct Control {
  glm::dvec3 velocity{0.0};  ///< The desired velocity, on the object's own axes.
  double turn = 0.0;         ///< The rate of turn, clockwise, in radians per second.
  double jump = 0.0;         ///< The upward speed of a jump in the next step, or zero.
  // These go from -1 to 1, and are as in the public `Control`.
  glm::dvec3 jet{0.0};
  double throttle = 0.0;
  double brake = 0.0;
  double steer = 0.0;
  double pitch = 0.0;
  double roll = 0.0;

  /// Returns the inputs that turn an object, about its own x, y and z axes.
  [[nodiscard]] glm::dvec3 turning() const { return {pitch, roll, -steer}; }
  friend bool operator==(const Control&, const Control&) = default;
};

/// The wheels, wings and engines of a dynamic object. It is immutable, and copies of an object share it.
struct Vehicle {
  static constexpr std::size_t max_of_each = 64;

  std::vector<Wheel> wheels;
  std::vector<Wing> wings;
  std::vector<Engine> engines;
  double torque = 0.0;  ///< The torque of its attitude control.

  [[nodiscard]] bool empty() const { return wheels.empty() && wings.empty() && engines.empty() && torque == 0.0; }
  /// Returns the radius around the object's position that contains the wheels.
  [[nodiscard]] double bounding_radius() const;
};

/// Which objects an object collides with.
struct CollisionFilter {
  int layer = 0;
  std::uint32_t collides_with = all_layers;
  bool trigger = false;

  [[nodiscard]] bool is_in(std::uint32_t layers) const { return (layers >> layer & 1U) != 0; }
  friend bool operator==(const CollisionFilter&, const CollisionFilter&) = default;
};

/// Where an object is on the object that carries it.
struct ParentLink {
  static constexpr double max_distance = 1e7;

  ObjectId id;  ///< It is empty if there is no parent. A parent that does not exist, or not yet, has no effect.
  glm::dvec3 position{0.0};  ///< This and the rotation are on the parent's axes.
  glm::dquat rotation = no_rotation;
};

/// A force and a torque that act on a dynamic object until they are changed.
struct Thrust {
  glm::dvec3 force{0.0};
  glm::dvec3 torque{0.0};
  bool own_axes = false;  ///< Whether they are on the object's axes instead of the frame's.
};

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
  std::string owner;      ///< The account that may change the object.
  bool player = false;    ///< Whether a client moves it.
  bool ghost = false;     ///< Whether another server simulates it. Here it only follows, as if it were kinematic.
  bool deferred = false;  ///< Whether another thread simulates it. Here it stays wherever it is put.
  bool copy = false;      ///< Whether another server stores it.
  bool yields = false;    ///< On a client, whether it is so light that the player walks on and the server moves it.
  bool seated = false;    ///< Whether a player has a seat on its carrier.
  ObjectId carrier{};     ///< The object whose moves it is made to follow, as a rider is. The two do not collide.
  ObjectId driver{};      ///< The player whose input it follows.

  [[nodiscard]] bool is_simulated_elsewhere() const { return ghost || deferred; }
};

/// Anything that is placed in a world and has an id: a building, a crate, a vehicle or a player. It is a plain value,
/// in meters, seconds and kilograms. `Objects` stores it, and `Simulation` moves it.
struct Object {
  static constexpr double max_speed = 1e8;
  static constexpr double max_spin = 1e4;
  static constexpr std::size_t max_data = 1 << 20;
  static constexpr std::size_t max_lights = 16;
  static constexpr double player_radius = 0.3;
  static constexpr double player_mass = 80.0;

  ObjectId id;
  std::string name;
  std::string data;                     ///< The host application's bytes, which the engine does not interpret.
  std::uint64_t tag = 0;                ///< A number for the host application's use.
  NetworkRole network = NetworkRole();  ///< Without such initializers, g++ 12 warns falsely where one is left out.
  bool stands = false;                  ///< Whether its position is at its feet, as a walker's always is.

  Frame frame;
  /// The position is the origin of its shape, or its feet if `has_feet`. The velocity is that of its center of mass.
  Motion motion;

  ColliderShape shape = ColliderShape();
  ContactMaterial material;

  Mobility mobility = Mobility::fixed;
  double mass = 0.0;
  WalkerSettings walker_settings;
  Control control;
  Thrust thrust;
  ObjectAppearance appearance;

  CollisionFilter filter{};
  std::optional<glm::dvec3> center_of_mass{};
  std::optional<double> drag{};
  ParentLink parent{};
  bool interior = false;
  double gravity = 0.0;  ///< The artificial gravity of its passengers.
  std::shared_ptr<const Vehicle> vehicle{};
  double fuel = 0.0;
  std::vector<WheelState> wheels{};  ///< `check_object` makes one for each of the vehicle's wheels.
  std::vector<Joint> joints{};       ///< The joints of which it is the second object.
  std::vector<Light> lights{};
  std::string secret{};  ///< Like `data`, but a server never sends it to anyone.

  /// Players pass through one another, because each sees the other with a delay, and a flying player would fling a
  /// walking one.
  [[nodiscard]] bool collides_with(const Object& other) const {
    return id != other.id && !passes_through(other) && !other.passes_through(*this) &&
           filter.is_in(other.filter.collides_with) && other.filter.is_in(filter.collides_with);
  }
  [[nodiscard]] bool passes_through(const Object& other) const {
    return (network.player && (other.network.player || other.network.yields)) ||
           (network.carrier && other.id == network.carrier);
  }
  [[nodiscard]] bool has_feet() const { return stands || mobility == Mobility::walker; }
  /// Returns the origin of the object's shape, on the object's own axes.
  [[nodiscard]] glm::dvec3 shape_offset() const { return {0.0, 0.0, has_feet() ? shape.height / 2 : 0.0}; }
  /// Returns the radius around the object's position that contains its shape, its wheels and its model.
  [[nodiscard]] double bounding_radius() const;
  /// Returns the model whose triangles are the object's shape, or null. A model that is not loaded has none, and the
  /// box around it then stands in.
  [[nodiscard]] const Model* mesh() const;

  /// Calls `visit(const Convex&)` for each piece or triangle of the shape that a sphere may touch, as its center moves
  /// from `from` by `travel`. All vectors are on the frame's axes, from an origin at which the object is at `place`.
  template <class Visit>
  void for_each_convex(const glm::dvec3& place, const glm::dvec3& from, const glm::dvec3& travel, double radius,
                       const Visit& visit) const;
  /// Returns the distance from the shape to a point, which is relative to the object's position on the frame's axes. It
  /// may be infinite if it is more than `limit`. A mesh has no inside.
  [[nodiscard]] SurfaceDistance signed_distance(const glm::dvec3& offset,
                                                double limit = 4 * ColliderShape::max_size) const;
  /// Returns where a sphere first touches the shape, as its center moves from `offset` along a unit direction. It
  /// passes through a piece that it is moving away from.
  [[nodiscard]] std::optional<SweepHit> sweep(const glm::dvec3& offset, const glm::dvec3& direction, double range,
                                              double radius) const;

  /// Returns whether `control` has any effect. Another object may have one left over, which must be ignored.
  [[nodiscard]] bool is_controlled() const { return vehicle || mobility > Mobility::dynamic; }
  [[nodiscard]] bool has_mass() const { return mobility >= Mobility::dynamic; }
  /// Returns whether the local simulation moves the object in response to forces and contacts.
  [[nodiscard]] bool is_pushable() const { return has_mass() && !network.is_simulated_elsewhere(); }
};

/// Returns the point of a segment that is nearest to `point`.
inline glm::dvec3 nearest_on_segment(const glm::dvec3& from, const glm::dvec3& travel, const glm::dvec3& point) {
  return from + travel * glm::clamp(glm::dot(point - from, travel) / (glm::dot(travel, travel) + 1e-300), 0.0, 1.0);
}

template <class Visit>
void Object::for_each_convex(const glm::dvec3& place, const glm::dvec3& from, const glm::dvec3& travel, double radius,
                             const Visit& visit) const {
  const glm::dmat3 axes = glm::mat3_cast(motion.rotation);
  const glm::dvec3 start = (from - place) * axes;
  const glm::dvec3 way = travel * axes;
  if (const Model* const model = mesh()) {
    const double scale = shape.geometry ? 1.0 : appearance.scale;
    const glm::dvec3 origin = shape.geometry ? glm::dvec3(0.0) : appearance.origin;
    // The search is in floats, so it is padded by their rounding.
    const double padded = radius + 1e-6 * (glm::length(start - origin) + glm::length(way) + radius);
    const auto corner = [&](const glm::vec3& point) { return place + axes * (origin + glm::dvec3(point) * scale); };
    model->bvh().sweep((start - origin) / scale, way / scale, glm::dvec3(padded / scale),
                       [&](const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
                         if (glm::cross(b - a, c - a) != glm::vec3(0.0F))
                           visit(Convex::of(Triangle{corner(a), corner(b), corner(c)}));
                       });
  } else if (shape.geometry) {
    for (const Convex& piece : shape.geometry->pieces) {
      if (glm::distance(nearest_on_segment(start, way, piece.center), piece.center) <= piece.outer_radius() + radius)
        visit(piece.placed(axes, place));
    }
  } else {
    Convex piece = shape.convex();
    piece.center = place + axes[2] * shape_offset().z;
    piece.axes = axes;
    visit(piece);
  }
}

/// These convert a motion on an object's own axes to the object's frame, and back. `center` is the center of mass whose
/// velocity `carrier` has.
Motion motion_on(const Motion& carrier, const glm::dvec3& center, const Motion& relative);
Motion relative_to(const Motion& carrier, const glm::dvec3& center, const Motion& motion);

/// Makes a checked object the child of another, and converts its motion to that one's frame.
void put_on_parent(const Ephemeris& ephemeris, const Object& parent, Object& child);

/// Gives a newly described object the defaults that follow from its other values: a compound with no mass has the mass
/// and the fuel of its parts, and a vehicle at rest has its brake on.
void apply_defaults(Object& object);

/// Each of these throws an `Error` if a value is out of range. `check_motion` also normalizes the rotation, and
/// `check_frame` clears `spinning` for the system's frame. `bodies` is the number of bodies in the world.
void check_motion(Motion& motion, Mobility mobility);
void check_control(const Control& control);
void check_mass(double mass, double fuel);
void check_data(std::string_view data);
void check_frame(Frame& frame, std::size_t bodies);
/// Checks a whole object. It also makes an object with feet a capsule, makes a fixed object that has a parent
/// kinematic, and gives a walker or a flyer that has no mass the mass of a person.
void check_object(Object& object, std::size_t bodies);

}  // namespace stillpoint::engine
