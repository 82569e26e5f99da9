#pragma once

#include <vector>

#include "ground/scatter/scatter_search.h"
#include "world/scene/object.h"

namespace stillpoint::engine {

/// What a walker's feet are on.
enum class Footing : std::uint8_t { none, standing, sliding };

namespace physics {

/// Things this near are in contact: the solver lets them close the gap, and no more.
inline constexpr double skin = 0.02;
/// How true to the ground the colliders are, but under very small things.
inline constexpr double collider_tolerance = 0.01;

struct Prop;

/// An object, with what the physics keeps about it. All vectors are on its frame's axes.
struct RigidBody {
  explicit RigidBody(Object& own);

  Object* object;
  RoundedBox solid;
  double inverse_mass = 0.0;  ///< Zero for one that does not yield.
  glm::dvec3 inertia{0.0};    ///< About its own axes. Zero for one that nothing turns.

  glm::dvec3 remainder{0.0};  ///< What its position rounds away.
  bool awake = false;
  double still_seconds = 0.0;
  Position still_position;  ///< Which it has kept near for that long.
  glm::dquat still_rotation = no_rotation;

  /// Where a kinematic object is to stop.
  struct Goal {
    Position position;
    glm::dquat rotation;
    double seconds;
  };
  std::optional<Goal> goal;
  double clear_way = 0.0;  ///< How far a guided one may still go before it looks for what it pushes.

  /// A ball that is known to hold no ground, in which it need not look for any.
  terrain::Area open_air;
  std::optional<glm::dvec2> off_plane;  ///< Where it is, while that is past a plane's rim.

  /// The scatter near it: all that is within `stocked`.
  std::vector<std::shared_ptr<Prop>> props;
  Probe stocked{.radius = -1.0};

  // A walker's.
  Footing footing = Footing::none;
  ObjectId support;         ///< What it stands on, if that is not the ground.
  glm::dvec3 carried{0.0};  ///< The velocity of what it last stood on.

  // One step's.
  glm::dvec3 start_velocity{0.0};
  glm::dvec3 acceleration{0.0};
  glm::dvec3 curve{0.0};    ///< What free flight adds to the velocity times the step.
  glm::dvec3 planned{0.0};  ///< Its travel before the solver.
  glm::dvec3 travel{0.0};
  glm::dvec3 push{0.0};  ///< Out of whatever it overlaps. It moves, and gains no speed.
  glm::dvec3 turn_push{0.0};
  bool on_ground = false;
  bool in_contact = false;  ///< With anything that is not at rest.
  bool anchored = false;    ///< Whether it, or anything that it touches, touches what cannot yield.
  bool restful = false;     ///< Whether all that it touches is still.
  int island = 0;
  int slot = -1;  ///< Among the solver's bodies.

  [[nodiscard]] Motion& motion() const { return object->motion; }
  [[nodiscard]] bool is(Mobility mobility) const {
    return (object->network.ghost ? Mobility::kinematic : object->mobility) == mobility;
  }
  /// Its position in meters from its frame's origin.
  [[nodiscard]] glm::dvec3 point() const { return (motion().position - Position{}) + remainder; }
  [[nodiscard]] bool stays_in_open_air(const glm::dvec3& way) const {
    return glm::distance(point(), open_air.center) + glm::length(way) + solid.outer_radius() + 3 * skin <
           open_air.radius;
  }
  /// From its center to another's, exactly however far out they are.
  [[nodiscard]] glm::dvec3 offset_to(const RigidBody& other) const;

  [[nodiscard]] glm::dvec3 velocity_at(const glm::dvec3& arm) const {
    return motion().velocity + glm::cross(motion().spin, arm);
  }
  /// The change of spin that an angular impulse makes.
  [[nodiscard]] glm::dvec3 spin_from(const glm::dvec3& angular_impulse) const;
  void apply(const glm::dvec3& impulse, const glm::dvec3& arm) const;
};

/// A limb of a rock or a plant, as a fixed object that is in no world. Its id is the same whenever it is made.
struct Prop {
  explicit Prop(Object own) : object(std::move(own)) {}
  Prop(const Prop&) = delete;
  Prop& operator=(const Prop&) = delete;

  Object object;
  RigidBody actor{object};
};

/// Where two things touch, or are about to.
struct Contact {
  glm::dvec3 arm{0.0};  ///< From the first's center, and from the second's.
  glm::dvec3 other_arm{0.0};
  glm::dvec3 normal{0.0};  ///< Toward the first.
  double gap = 0.0;
  bool ahead = false;    ///< Whether it lies farther on in this step.
  double when = 0.0;     ///< The share of the step at which it comes about.
  double closing = 0.0;  ///< The speed, before the solver.
  double impulse = 0.0;
};

/// Two things and their contacts.
struct Pair {
  RigidBody* first = nullptr;   ///< It yields.
  RigidBody* second = nullptr;  ///< Null for the ground.
  std::vector<Contact> contacts;
  double blow = 0.0;  ///< The whole impulse that stops the two closing, though the next step may give some of it.
};

}  // namespace physics
}  // namespace stillpoint::engine
