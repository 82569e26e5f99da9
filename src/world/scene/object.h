#pragma once

#include <string>

#include "world/scene/collider_shape.h"
#include "world/scene/controls.h"
#include "world/scene/frames.h"
#include "world/scene/object_id.h"

namespace stillpoint::engine {

/// What moves an object.
enum class Mobility : std::uint8_t { fixed, kinematic, dynamic, walker, flyer };
inline constexpr std::array<std::string_view, 5> mobility_names{"fixed", "kinematic", "dynamic", "walker", "flyer"};

struct Model;

/// How an object is drawn. With no model, that is as its solid.
struct ObjectAppearance {
  std::string path;
  std::shared_ptr<const Model> model;
  double scale = 1.0;
  glm::dvec3 origin{0.0};          ///< Of the model, from the object's position and on its axes.
  std::optional<glm::vec3> color;  ///< sRGB. It multiplies a model's own.
};

/// Who controls an object in a shared world. The defaults are those of a world that has no server.
struct NetworkRole {
  std::string owner;    ///< The account that may change the object.
  bool player = false;  ///< Whether a client moves it.
  bool ghost = false;   ///< Whether another server simulates it. Here it only follows, as if it were kinematic.
};

struct Object {
  static constexpr double max_speed = 1e8;
  static constexpr double max_spin = 1e4;
  static constexpr std::size_t max_data = 1 << 20;
  static constexpr double player_radius = 0.3;

  ObjectId id;
  std::string name;
  std::string data;  ///< The host's own bytes, and its own number.
  std::uint64_t tag = 0;
  NetworkRole network = NetworkRole();  ///< Without the initializer, g++ 12 warns falsely where it is left out.
  bool stands = false;                  ///< Whether its position is at its feet, as a walker's always is.

  Frame frame;
  Motion motion;  ///< Of its center; of a walker's feet.

  ColliderShape shape;
  ContactMaterial material;

  Mobility mobility = Mobility::fixed;
  double mass = 0.0;
  WalkerSettings walker_settings;
  Control control;
  Thrust thrust;
  ObjectAppearance look;

  /// Players pass through one another: each sees the other late, and one who flies would fling one who walks.
  [[nodiscard]] bool meets(const Object& other) const {
    return id != other.id && !(network.player && other.network.player);
  }
  [[nodiscard]] bool has_feet() const { return stands || mobility == Mobility::walker; }
  /// From its position to its solid's center.
  [[nodiscard]] glm::dvec3 lift() const;
  /// All of it, and of its model, is within this of its position.
  [[nodiscard]] double reach() const;
  /// For a point given from its position, on its frame's axes.
  [[nodiscard]] SurfaceDistance gap(const glm::dvec3& offset) const;
  [[nodiscard]] bool has_mass() const { return mobility >= Mobility::dynamic; }
  /// Whether anything but the host can move it.
  [[nodiscard]] bool yields() const { return has_mass() && !network.ghost; }
};

/// Each throws an `Error` for a number past its limit, and normalizes the rotation.
void check_motion(Motion& motion, Mobility mobility);
void check_data(std::string_view data);
void check_frame(Frame& frame, std::size_t bodies);
/// Also gives a walker or a flyer that has no mass a person's, and a walker its capsule.
void check_object(Object& object, std::size_t bodies);

}  // namespace stillpoint::engine
