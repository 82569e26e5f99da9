#pragma once

#include <array>
#include <string_view>

#include "base/range.h"
#include "stillpoint/joint.h"

// The one list of the fields of a wheel, a wing, an engine, a light and a joint, with their names and limits. The
// checks, the world file, JSON, checkpoints, the protocol and the bindings all work from it. Saved worlds hold the
// fields in this order, so a new one goes at the end.
//
// Each function calls `visit(name, limits, field...)` with the same field of every record that it is given. The records
// may be of different types that name their fields alike, such as a C struct and its C++ twin.
namespace stillpoint::engine {

inline constexpr std::array<std::string_view, 3> medium_names{"any", "air", "water"};
inline constexpr std::array<std::string_view, 5> joint_kind_names{"fixed", "hinge", "ball", "slider", "spring"};
inline constexpr auto names_of(Medium /*medium*/) { return medium_names; }
inline constexpr auto names_of(JointKind /*kind*/) { return joint_kind_names; }

inline constexpr Range any_offset{-1e5, 1e5};
inline constexpr Range any_amount{0.0, 1e18};

template <class T>
inline constexpr bool is_color = std::is_same_v<T, std::array<float, 3>>;

template <class Record>
struct Fields;

template <>
struct Fields<Wheel> {
  static constexpr std::string_view name = "wheel";
  static void each(const auto& visit, auto&... wheel) {
    visit("position", any_offset, wheel.position...);
    visit("radius", Range{0.005, 100.0}, wheel.radius...);
    visit("width", Range{0.001, 100.0}, wheel.width...);
    visit("travel", Range{0.001, 100.0}, wheel.travel...);
    visit("stiffness", any_amount, wheel.stiffness...);
    visit("damping", Range{0.0, 10.0}, wheel.damping...);
    visit("friction", Range{0.0, 10.0}, wheel.friction...);
    visit("steer", Range{-90.0, 90.0}, wheel.steer...);
    visit("drive", any_amount, wheel.drive...);
    visit("power", any_amount, wheel.power...);
    visit("brake", Range{0.0, 1.0}, wheel.brake...);
  }
};

template <>
struct Fields<Wing> {
  static constexpr std::string_view name = "wing";
  static void each(const auto& visit, auto&... wing) {
    visit("position", any_offset, wing.position...);
    visit("area", Range{1e-6, 1e8}, wing.area...);
    visit("aspect_ratio", Range{0.1, 100.0}, wing.aspect_ratio...);
    visit("incidence", Range{-90.0, 90.0}, wing.incidence...);
    visit("roll", Range{-180.0, 180.0}, wing.roll...);
    visit("drag", Range{0.0, 10.0}, wing.drag...);
    visit("stall", Range{1.0, 60.0}, wing.stall...);
    visit("elevator", Range{0.0, 60.0}, wing.elevator...);
    visit("aileron", Range{0.0, 60.0}, wing.aileron...);
    visit("rudder", Range{0.0, 60.0}, wing.rudder...);
  }
};

template <>
struct Fields<Engine> {
  static constexpr std::string_view name = "engine";
  static void each(const auto& visit, auto&... motor) {
    visit("position", any_offset, motor.position...);
    visit("direction", any_offset, motor.direction...);
    visit("force", any_amount, motor.force...);
    visit("power", any_amount, motor.power...);
    visit("exhaust_speed", Range{0.0, 3e8}, motor.exhaust_speed...);
    visit("gimbal", Range{0.0, 90.0}, motor.gimbal...);
    visit("medium", Range{0.0, 2.0}, motor.medium...);
  }
};

template <>
struct Fields<Light> {
  static constexpr std::string_view name = "light";
  static void each(const auto& visit, auto&... light) {
    visit("position", any_offset, light.position...);
    visit("direction", any_offset, light.direction...);
    visit("color", Range{0.0, 1.0}, light.color...);
    visit("intensity", Range{0.0, 1e9}, light.intensity...);
    visit("range", Range{0.01, 10000.0}, light.range...);
    visit("cone", Range{0.1, 360.0}, light.cone...);
  }
};

/// A joint's two objects and its name are not among its fields.
template <>
struct Fields<stillpoint::Joint> {
  static constexpr std::string_view name = "joint";
  static void each(const auto& visit, auto&... joint) {
    constexpr Range position{-1e9, 1e9};
    visit("kind", Range{0.0, 4.0}, joint.kind...);
    visit("anchor", any_offset, joint.anchor...);
    visit("axis", any_offset, joint.axis...);
    visit("second_anchor", any_offset, joint.second_anchor...);
    visit("min", position, joint.min...);
    visit("max", position, joint.max...);
    visit("stiffness", any_amount, joint.stiffness...);
    visit("damping", any_amount, joint.damping...);
    visit("rest", position, joint.rest...);
    visit("motor_force", any_amount, joint.motor_force...);
    visit("motor_speed", Range{-1e6, 1e6}, joint.motor_speed...);
    visit("motor_target", position, joint.motor_target...);
    visit("break_force", any_amount, joint.break_force...);
    visit("break_torque", any_amount, joint.break_torque...);
    visit("collide", Range{0.0, 1.0}, joint.collide...);
  }
};

}  // namespace stillpoint::engine
