#pragma once

#include <optional>
#include <string>

#include "stillpoint/object.h"

namespace stillpoint {

enum class JointKind : std::uint8_t {
  fixed,   ///< The objects move as one.
  hinge,   ///< The second object turns about the axis.
  ball,    ///< The second object turns freely about the anchor.
  slider,  ///< The second object moves along the axis.
  spring,  ///< A spring, a rope or a rod between two anchors.
};

/// Identifies a joint. This struct is closed.
struct JointId {
  ObjectId object{};         ///< The joint's second object.
  std::uint64_t number = 0;  ///< Distinguishes the joints of that object.

  friend auto operator<=>(const JointId&, const JointId&) = default;
};

/// Describes a joint between two objects, which are joined as they stand when it is added.
///
/// A joint has one position, which its limits, its motor and its spring refer to. It is the angle in degrees for a
/// hinge, counter-clockwise about the axis, and the offset along the axis for a slider. Both start at zero. For a ball
/// it is the angle between the two objects' axes, and for a spring the distance between its anchors.
struct Joint {
  JointKind kind = JointKind::fixed;
  ObjectId first{};
  ObjectId second{};
  Vec3 anchor{};             ///< The joint's place, on the first object's axes.
  Vec3 axis{1.0, 0.0, 0.0};  ///< On the first object's axes.
  Vec3 second_anchor{};      ///< The other end of a spring, on the second object's axes.

  std::optional<double> min{};  ///< The least position. A ball has none.
  std::optional<double> max{};  ///< The greatest position.

  double stiffness = 0.0;  ///< A spring toward `rest`, in N/m, or in N m per degree for a hinge.
  double damping = 0.0;    ///< In N s/m, or in N m s per degree for a hinge.
  /// The position at which the spring is relaxed. The default is the position at which the joint starts.
  std::optional<double> rest{};

  // A motor drives a hinge, a slider or a spring.
  double motor_force = 0.0;  ///< The most that the motor can exert, in newtons, or in N m for a hinge.
  double motor_speed = 0.0;  ///< The rate at which it changes the position. With zero, it holds the joint still.
  /// Makes the motor a servo, which goes to this position at no more than `motor_speed`.
  std::optional<double> motor_target{};

  std::optional<double> break_force{};   ///< The force in newtons above which the joint breaks, and is removed.
  std::optional<double> break_torque{};  ///< The same for the torque, in N m.

  /// Whether the two objects collide with each other. The default is true for a spring, and otherwise false.
  std::optional<bool> collide{};
  std::string name{};
};

/// The part of a joint that the physics changes.
struct JointState {
  double position = 0.0;  ///< A hinge's angle counts whole turns.
  double force = 0.0;     ///< The force that the joint carried in the last step.
  double torque = 0.0;
};

}  // namespace stillpoint
