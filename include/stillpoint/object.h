#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>

#include "stillpoint/types.h"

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
  /// Lets `World::add` choose the shape. A walker is a capsule. Otherwise, an object with a `size` is a box, and one
  /// with a `height` is a capsule. An object that has a `model`, but no dimensions and no `model_origin`, becomes the
  /// model's bounding box. Any other object is a sphere.
  automatic,
};

namespace detail {
/// Returns the default for a dimension, which is just above a round number. It prints as that number, but `World::add`
/// can tell that the caller did not set it. A `size` of exactly {1, 1, 1} therefore makes a box.
constexpr double unset(double number) { return number * (1.0 + std::numeric_limits<double>::epsilon()); }
}  // namespace detail

/// Describes an object. The defaults are the same as in a world file: a `mass` makes the object dynamic, and a `size`
/// makes it a box.
struct Object {
  Motion motion{};
  Mobility mobility = Mobility::automatic;
  double mass = 0.0;  ///< Kilograms. A walker or a flyer that is given no mass has 80.

  Form form = Form::automatic;
  double radius = detail::unset(0.5);  ///< The radius of a sphere or a capsule. A capsule's default is 0.3.
  double height = detail::unset(1.8);  ///< A capsule's length from tip to tip, along its z axis.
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
};

/// Says whether a walker is off the ground, standing on a surface, or sliding down one that is too steep.
enum class Footing : std::uint8_t { none, standing, sliding };

/// The part of an object that the physics changes.
struct ObjectState {
  Motion motion{};
  Footing footing = Footing::none;
  bool asleep = false;  ///< Whether the object is at rest, and is not simulated until something disturbs it.
};

/// The input for a walker or a flyer. It stays in effect until you change it. A newly added object has no input, so it
/// comes to a stop.
struct Control {
  Vec3 velocity{};    ///< The target velocity on the object's axes: right, forward and, for a flyer, up.
  double turn = 0.0;  ///< The rate of turn, in degrees per second clockwise.
  /// The takeoff speed for a single jump in the next step. It applies only if the walker is standing.
  double jump = 0.0;
};

/// A force and a torque on a dynamic object's center. They stay in effect until you change them.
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
  Vec3 offset{};   ///< The offset from the object's center to the point where `linear` acts.
  Vec3 angular{};  ///< An additional angular impulse.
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
};

/// An object that a search found, and its distance from the center of the search. This struct is closed.
struct Neighbor {
  ObjectId id{};
  double distance = 0.0;
};

}  // namespace stillpoint
