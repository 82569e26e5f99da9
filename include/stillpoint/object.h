#pragma once

#include <array>
#include <limits>
#include <optional>
#include <string>

#include "stillpoint/types.h"

namespace stillpoint {

/// Never reused, and unique across processes and machines. All zero is no object. Closed.
struct ObjectId {
  std::uint64_t issuer = 0;
  std::uint64_t serial = 0;

  explicit operator bool() const { return serial != 0; }
  friend auto operator<=>(const ObjectId&, const ObjectId&) = default;
};

/// What moves an object.
enum class Mobility : std::uint8_t {
  fixed,
  kinematic,  ///< Its velocity alone. It pushes what is in its way, and passes through the ground.
  dynamic,    ///< Gravity, forces and contacts.
  walker,     ///< Its control. It is an upright capsule, and its position is at its feet.
  flyer,      ///< Its control. It is a sphere that feels no gravity.
  automatic,  ///< Dynamic for an object with a mass, and otherwise fixed. An object in a world never has this.
};

enum class Form : std::uint8_t {
  sphere,
  box,
  capsule,
  /// A box with a `size`; a capsule for a walker, or with a `height`; a box around the `model` of an object that has no
  /// dimension and no `model_origin`; and otherwise a sphere. An object in a world never has this.
  automatic,
};

namespace detail {
/// A dimension's default: a hair above a round number. It reads as that number, and yet `add` can tell that it
/// was left alone, so a `size` of exactly {1, 1, 1} makes a box.
constexpr double unset(double number) { return number * (1.0 + std::numeric_limits<double>::epsilon()); }
}  // namespace detail

/// The defaults are those of a world file: a `mass` makes an object dynamic, and a `size` makes it a box.
struct Object {
  Motion motion{};
  Mobility mobility = Mobility::automatic;
  double mass = 0.0;  ///< Of a dynamic object; 80 for a walker or a flyer that has none.

  Form form = Form::automatic;
  double radius = detail::unset(0.5);  ///< Of a sphere or a capsule. Left alone, a capsule's is 0.3.
  double height = detail::unset(1.8);  ///< Of a capsule, from tip to tip along its z.
  Vec3 size{detail::unset(1.0), detail::unset(1.0), detail::unset(1.0)};  ///< Of a box.

  double friction = 0.7;
  double restitution = 0.0;
  double rolling_resistance = 0.05;  ///< About the steepest slope, as rise over run, on which a ball stays put.

  // A walker's.
  double max_slope = 45.0;
  double step_height = 0.4;
  double acceleration = 30.0;

  // The host's own.
  std::uint64_t tag = 0;
  std::string name{};
  std::string data{};  ///< Any bytes, up to 1 MiB.

  /// A glTF file to draw it as, relative to the world's. See `Form::automatic`.
  std::string model{};
  double scale = 1.0;
  Vec3 model_origin{};                          ///< From its position, on its own axes.
  std::optional<std::array<float, 3>> color{};  ///< sRGB, from 0 to 1.

  // A server's, which `add` ignores.
  std::string owner{};
  bool player = false;  ///< Then it is a capsule with its position at its feet.
};

/// What a walker's feet are on.
enum class Footing : std::uint8_t { none, standing, sliding };

/// All of an object that the physics changes.
struct ObjectState {
  Motion motion{};
  Footing footing = Footing::none;
  bool asleep = false;  ///< At rest, and costing nothing until something disturbs it.
};

/// What a walker or a flyer does until it is told otherwise. One that is added has none, and comes to a stop.
struct Control {
  Vec3 velocity{};    ///< Right, forward and, for a flyer, up.
  double turn = 0.0;  ///< Clockwise, in degrees a second.
  double jump = 0.0;  ///< The speed of one jump in the next step, if it is standing then.
};

/// Acts on a dynamic object, about its center, until it is changed.
struct Thrust {
  Vec3 force{};
  Vec3 torque{};
  bool own_axes = false;  ///< As an engine's do, they turn with the object. Otherwise they are on its frame's axes, and
                          ///< keep their direction when it passes to another frame.
};

/// On the axes of the object's frame.
struct Impulse {
  Vec3 linear{};
  Vec3 offset{};  ///< From its center to where `linear` acts.
  Vec3 angular{};
};

/// Two things began to touch, or ceased to.
struct ContactEvent {
  bool began = true;
  double time = 0.0;
  ObjectId first{};
  ObjectId second{};  ///< None for the ground, and for scatter.
  Frame frame{};
  Position position{};
  Vec3 normal{};         ///< Toward the first.
  double impulse = 0.0;  ///< Along the normal: all that it took to stop them closing, and any bounce.
  bool scatter = false;  ///< Whether the second is a rock or a plant.
};

/// Closed.
struct Neighbor {
  ObjectId id{};
  double distance = 0.0;
};

}  // namespace stillpoint
