#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "stillpoint/vehicle.h"

namespace stillpoint {

/// Identifies an object. Ids are never reused, and are unique across processes and machines. The default id means "no
/// object", and converts to false. This struct is closed.
struct ObjectId {
  std::uint64_t issuer = 0;  ///< Identifies the world that created the object.
  std::uint64_t serial = 0;  ///< Distinguishes the objects of one issuer.

  explicit operator bool() const { return serial != 0; }
  friend auto operator<=>(const ObjectId&, const ObjectId&) = default;
};

/// Selects what moves an object.
enum class Mobility : std::uint8_t {
  fixed,      ///< The object does not move by itself.
  kinematic,  ///< Only its velocity moves the object. It pushes other objects aside, and passes through the ground.
  dynamic,    ///< Gravity, forces and contacts move the object.
  walker,     ///< A `Control` and gravity move the object. It is an upright capsule, with its position at its feet.
  flyer,      ///< A `Control` moves the object. It is a sphere that ignores gravity.
  automatic,  ///< Means `dynamic` if the object has a mass, and otherwise `fixed`. `World::add` resolves this value.
};

/// An object's collision shape.
enum class Form : std::uint8_t {
  sphere,
  box,
  capsule,
  /// Lets `World::add` choose the shape. A walker is a capsule. Otherwise, an object with `parts` is a compound, one
  /// with `triangles` a mesh, one with `points` a hull, one with a `size` a box, and one with a `height` a capsule. An
  /// object that has a `model`, but no dimensions and no `model_origin`, is the model's mesh if it is fixed or
  /// attached and is no trigger, and otherwise the model's bounding box. Any other object is a sphere.
  automatic,
  cylinder,  ///< It has a `radius`, and a `height` along its z axis.
  hull,      ///< The convex hull of the object's `points`, or of its model.
  mesh,      ///< The object's `triangles`, or those of its model. Only a fixed or a kinematic object can be a mesh.
  compound,  ///< The union of the object's `parts`.
};

namespace detail {
/// Returns the default for a dimension, which is just above a round number. It prints as that number, but `World::add`
/// can tell that the caller did not set it. A `size` of exactly {1, 1, 1} therefore makes a box.
constexpr double unset(double number) { return number * (1.0 + std::numeric_limits<double>::epsilon()); }
}  // namespace detail

/// One convex piece of a compound. Its form and its dimensions are as for an `Object`.
struct Part {
  Vec3 position{};      ///< The part's center, on the object's axes.
  Attitude attitude{};  ///< The part's orientation, relative to the object's axes.
  Form form = Form::automatic;
  double radius = detail::unset(0.5);
  double height = detail::unset(1.8);
  Vec3 size{detail::unset(1.0), detail::unset(1.0), detail::unset(1.0)};
  std::vector<Vec3> points{};
  /// Kilograms. The parts that have none share what is left of the object's mass, in proportion to their volumes.
  double mass = 0.0;
  /// Makes the part a tank: this much of its `mass` is fuel when it is full. The last tank in the list empties first.
  double fuel = 0.0;
  std::string name{};
  std::optional<std::array<float, 3>> color{};  ///< The default is the object's color.
};

/// A lamp on an object. It lights pictures, and casts no shadows.
struct Light {
  Vec3 position{};                               ///< This and the direction are on the object's axes.
  Vec3 direction{0.0, 1.0, 0.0};                 ///< Where a spotlight points.
  std::array<float, 3> color{1.0F, 1.0F, 1.0F};  ///< sRGB, from 0 to 1.
  /// How bright it is at one meter, as a multiple of full sunlight. That falls with the square of the distance.
  double intensity = 10.0;
  double range = 30.0;  ///< It has faded to nothing at this many meters.
  double cone = 360.0;  ///< The full angle that it shines into, in degrees. A smaller one makes a spotlight.
};

/// The value of `Object::collides_with` and `Ray::layers` that selects all 32 layers.
inline constexpr std::uint32_t all_layers = 0xFFFFFFFF;

/// Describes an object. The defaults are the same as in a world file: a `mass` makes the object dynamic, and a `size`
/// makes it a box.
struct Object {  // NOLINT(clang-analyzer-optin.performance.Padding): initializers depend on the order.
  Motion motion{};
  Mobility mobility = Mobility::automatic;
  double mass = 0.0;  ///< Kilograms. A walker or a flyer that is given no mass has 80.

  Form form = Form::automatic;
  double radius = detail::unset(0.5);  ///< For a sphere, a cylinder or a capsule. A capsule's default is 0.3.
  double height = detail::unset(1.8);  ///< A cylinder's or a capsule's whole length, along its z axis.
  /// A box's side lengths along its x, y and z axes.
  Vec3 size{detail::unset(1.0), detail::unset(1.0), detail::unset(1.0)};

  double friction = 0.7;             ///< The coefficient of friction.
  double restitution = 0.0;          ///< The coefficient of restitution, which is 0 for no bounce.
  double rolling_resistance = 0.05;  ///< Roughly the steepest slope, as rise over run, on which a ball stays at rest.

  // These fields apply only to walkers.
  double max_slope = 45.0;     ///< The steepest slope that the walker can climb, in degrees.
  double step_height = 0.4;    ///< The highest step that the walker can climb.
  double acceleration = 30.0;  ///< How quickly the walker reaches its control's velocity, in m/s^2.

  // These fields are for the application's own use.
  std::uint64_t tag = 0;  ///< A ray that hits the object reports this number.
  std::string name{};     ///< `World::find_object` searches by this name, which need not be unique.
  std::string data{};     ///< Any bytes, up to 1 MiB.

  /// The path of a glTF file that the object is drawn with, relative to the world file's folder. It can also determine
  /// the shape: see `Form::automatic`. In a client's replica, this is a hash to pass to `Client::model_file`.
  std::string model{};
  double scale = 1.0;   ///< The scale of the model.
  Vec3 model_origin{};  ///< The offset of the model's origin from the object's position, on the object's axes.
  std::optional<std::array<float, 3>> color{};  ///< sRGB, from 0 to 1. It multiplies a model's own colors.

  // A server sets these fields, and `World::add` ignores them.
  std::string owner{};  ///< The name of the account that owns the object.
  bool player = false;  ///< Whether the object is a player. A player is a capsule with its position at its feet.

  // These fields give the shapes that have no dimensions. They are on the object's axes.
  std::vector<Vec3> points{};              ///< The points of a hull, or the vertices of a mesh.
  std::vector<std::uint32_t> triangles{};  ///< Three indices into `points` for each triangle of a mesh.
  std::vector<Part> parts{};               ///< The pieces of a compound, of which there may be 256.
  std::optional<Vec3> center_of_mass{};    ///< The default follows from the shape.

  /// The drag coefficient in air and water. The default follows from the form, and zero turns drag off.
  std::optional<double> drag{};

  /// The collision layer, from 0 to 31. Two objects collide if each has the bit of the other's layer in its
  /// `collides_with`. All objects collide with the ground.
  int layer = 0;
  std::uint32_t collides_with = all_layers;
  /// Whether objects pass through this one, and cause a `ContactEvent` as they enter and leave. It must have no mass.
  bool trigger = false;

  /// The object that carries this one. An object with no mass is attached to its parent, and one with a mass is a
  /// passenger. `World::motion_on` gives a `motion` on the parent's axes.
  ObjectId parent{};
  /// Whether whatever is inside this object's bounding box, and touches it, becomes its passenger.
  bool interior = false;
  double gravity = 0.0;  ///< The artificial gravity that pulls its passengers along its negative z axis, in m/s^2.
  double jetpack = 0.0;  ///< The acceleration of a walker's jetpack, in m/s^2.

  // These fields make a dynamic object a vehicle. See vehicle.h.
  std::vector<Wheel> wheels{};
  std::vector<Wing> wings{};
  std::vector<Engine> engines{};
  double fuel = 0.0;  ///< How many kilograms of the `mass` the engines can burn.
  /// The torque of the attitude control, in N m. It turns the vehicle by the control input, and stops it turning.
  double torque = 0.0;

  std::vector<Light> lights{};  ///< An object can have 16.

  /// Any bytes, up to 1 MiB, that are saved with the object. Unlike `data`, they never leave a server.
  std::string secret{};
};

/// Says whether a walker is off the ground, standing on a surface, sliding down one that is too steep, or swimming.
enum class Footing : std::uint8_t { none, standing, sliding, swimming };

/// The part of an object that the physics changes.
struct ObjectState {
  Motion motion{};  ///< The velocity is that of the center of mass.
  Footing footing = Footing::none;
  bool asleep = false;    ///< Whether the object is at rest, and is not simulated until something disturbs it.
  bool on_rails = false;  ///< Whether it follows its orbit in closed form, until something disturbs it.
  ObjectId parent{};
  double mass = 0.0;
  double fuel = 0.0;
  double submerged = 0.0;  ///< The share of its volume that is under water, from 0 to 1.
};

/// The input for a walker, a flyer or a vehicle. It stays in effect until you change it. A newly added walker or flyer
/// has no input, so it comes to a stop. A vehicle that is added at rest has its brake on.
struct Control {
  Vec3 velocity{};    ///< The target velocity on the object's axes: right, forward and, to fly or swim, up.
  double turn = 0.0;  ///< The rate of turn, in degrees per second clockwise.
  /// The takeoff speed for a single jump in the next step. It applies only if the walker is standing.
  double jump = 0.0;
  Vec3 jet{};  ///< The share of a walker's `jetpack` to use on each of its axes, from -1 to 1.

  // These inputs are for a vehicle, and go from -1 to 1. A walker that floats in space uses `pitch` and `roll` too.
  double throttle = 0.0;
  double brake = 0.0;  ///< From 0 to 1.
  double steer = 0.0;  ///< Positive turns right.
  double pitch = 0.0;  ///< Positive raises the nose.
  double roll = 0.0;   ///< Positive lowers the right side.
};

/// A force and a torque on a dynamic object's center of mass. They stay in effect until you change them.
struct Thrust {
  Vec3 force{};   ///< Newtons.
  Vec3 torque{};  ///< Newton meters.
  /// Whether the vectors are on the object's own axes, and so turn with it like an engine's thrust. Otherwise, they are
  /// on the axes of the object's frame, and keep their direction in space when the object changes frames.
  bool own_axes = false;
};

/// An instantaneous change of momentum. The vectors are on the axes of the object's frame.
struct Impulse {
  Vec3 linear{};   ///< Newton seconds.
  Vec3 offset{};   ///< The offset from the object's position to the point where `linear` acts.
  Vec3 angular{};  ///< An additional angular impulse.
};

/// A force that acts during the next step alone. The vectors are on the axes of the object's frame.
struct Force {
  Vec3 linear{};  ///< Newtons.
  Vec3 offset{};  ///< The offset from the object's position to the point where `linear` acts.
  Vec3 torque{};  ///< An additional torque.
};

/// Reports that an object has started or stopped touching another object, the ground, a rock or a plant.
struct ContactEvent {
  bool began = true;  ///< True if the contact began, and false if it ended.
  double time = 0.0;  ///< The time of the event on the world's clock.
  ObjectId first{};
  ObjectId second{};  ///< This is the default id if `first` touched the ground, a rock or a plant.
  Frame frame{};      ///< The frame of `position` and `normal`.
  Position position{};
  Vec3 normal{};         ///< The contact normal, which points toward `first`.
  double impulse = 0.0;  ///< The total impulse along the normal that stopped the approach, including any bounce.
  bool scatter = false;  ///< Whether `first` touched a rock or a plant.
  bool trigger = false;  ///< Whether `second` is a trigger, which `first` has entered or left.
};

/// An object that a search found, and its distance from the center of the search. This struct is closed.
struct Neighbor {
  ObjectId id{};
  double distance = 0.0;
};

}  // namespace stillpoint
