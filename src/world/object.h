#pragma once

#include <string>

#include "space/convex.h"
#include "world/frames.h"

namespace stillpoint::engine {

/// Each running world draws its own issuer at random and counts up, so ids need no agreement to be unique. The objects
/// of a world file have the same ids wherever it is opened. All zero is no object.
struct ObjectId {
  std::uint64_t issuer = 0;
  std::uint64_t serial = 0;

  /// Issuers below this are no world's, and number the limbs of scatter.
  static constexpr std::uint64_t first_issuer = 1024;

  explicit operator bool() const { return serial != 0; }
  [[nodiscard]] bool is_scatter() const { return serial != 0 && issuer != 0 && issuer < first_issuer; }
  friend bool operator==(const ObjectId&, const ObjectId&) = default;
  /// By age, which unlike the issuer is the same in every run.
  friend auto operator<=>(const ObjectId& a, const ObjectId& b) {
    return a.serial != b.serial ? a.serial <=> b.serial : a.issuer <=> b.issuer;
  }
};

struct ObjectIdHash {
  std::size_t operator()(const ObjectId& id) const { return id.issuer + id.serial; }
};

/// 32 hexadecimal digits.
std::string text_of(const ObjectId& id);

/// What moves an object.
enum class Mobility : std::uint8_t { fixed, kinematic, dynamic, walker, flyer };
inline constexpr std::array<std::string_view, 5> mobility_names{"fixed", "kinematic", "dynamic", "walker", "flyer"};

enum class Form : std::uint8_t { sphere, box, capsule };
inline constexpr std::array<std::string_view, 3> form_names{"sphere", "box", "capsule"};

struct Gait {
  double max_slope = 45.0;
  double step_height = 0.4;
  double acceleration = 30.0;
};

/// What a walker or a flyer is trying to do.
struct Control {
  glm::dvec3 velocity{0.0};  ///< On its own axes.
  double turn = 0.0;         ///< Clockwise, in radians a second.
  double jump = 0.0;         ///< The speed of a jump in the next step.
};

/// Acts on a dynamic object until it is changed.
struct Thrust {
  glm::dvec3 force{0.0};
  glm::dvec3 torque{0.0};
  bool own_axes = false;
};

struct Model;

/// How an object is drawn. With no model, that is as its solid.
struct Look {
  std::string path;
  std::shared_ptr<const Model> model;
  double scale = 1.0;
  glm::dvec3 origin{0.0};          ///< Of the model, from the object's position and on its axes.
  std::optional<glm::vec3> color;  ///< sRGB. It multiplies a model's own.
};

struct Object {
  static constexpr double min_size = 0.001;
  static constexpr double max_size = 1e5;
  static constexpr double max_speed = 1e8;
  static constexpr double max_spin = 1e4;
  static constexpr std::size_t max_data = 1 << 20;
  static constexpr double player_radius = 0.3;

  ObjectId id;
  std::string name;
  std::string data;  ///< The host's own bytes, and its own number.
  std::uint64_t tag = 0;
  std::string owner;    ///< On a server, who may change it.
  bool player = false;  ///< Whether a client moves it.
  bool stands = false;  ///< Whether its position is at its feet, as a walker's always is.
  bool ghost = false;   ///< Whether another server moves it. Here it is only guided, as if it were kinematic.

  Frame frame;
  Motion motion;  ///< Of its center; of a walker's feet.

  Form form = Form::sphere;
  double radius = 0.5;    ///< Of a sphere or a capsule.
  double height = 1.8;    ///< Of a capsule, from tip to tip.
  glm::dvec3 size{1.0};   ///< Of a box.
  double rounding = 0.0;  ///< Of a box's edges. Only scatter has any.

  Mobility mobility = Mobility::fixed;
  double mass = 0.0;
  double friction = 0.7;
  double restitution = 0.0;
  double rolling_resistance = 0.05;
  Gait gait;
  Control control;
  Thrust thrust;
  Look look;

  /// Players pass through one another: each sees the other late, and one who flies would fling one who walks.
  [[nodiscard]] bool meets(const Object& other) const { return id != other.id && !(player && other.player); }
  [[nodiscard]] bool has_feet() const { return stands || mobility == Mobility::walker; }
  [[nodiscard]] Solid solid() const;
  /// From its position to its solid's center.
  [[nodiscard]] glm::dvec3 lift() const;
  /// All of it, and of its model, is within this of its position.
  [[nodiscard]] double reach() const;
  /// For a point given from its position, on its frame's axes.
  [[nodiscard]] Gap gap(const glm::dvec3& offset) const;
  [[nodiscard]] bool has_mass() const { return mobility >= Mobility::dynamic; }
  /// Whether anything but the host can move it.
  [[nodiscard]] bool yields() const { return has_mass() && !ghost; }
};

/// Each throws an `Error` for a number past its limit, and normalizes the rotation.
void check_motion(Motion& motion, Mobility mobility);
void check_data(std::string_view data);
void check_frame(Frame& frame, std::size_t bodies);
/// Also gives a walker or a flyer that has no mass a person's, and a walker its capsule.
void check_object(Object& object, std::size_t bodies);

}  // namespace stillpoint::engine
