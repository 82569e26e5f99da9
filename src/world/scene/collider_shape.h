#pragma once

#include <array>
#include <string_view>

#include "base/space/convex.h"

namespace stillpoint::engine {

enum class Form : std::uint8_t { sphere, box, capsule };
inline constexpr std::array<std::string_view, 3> form_names{"sphere", "box", "capsule"};

/// The shape with which an object collides, on its own axes.
struct ColliderShape {
  static constexpr double min_size = 0.001;
  static constexpr double max_size = 1e5;

  Form form = Form::sphere;
  double radius = 0.5;    ///< Of a sphere or a capsule.
  double height = 1.8;    ///< Of a capsule, from tip to tip.
  glm::dvec3 size{1.0};   ///< Of a box.
  double rounding = 0.0;  ///< Of a box's edges. Only scatter has any.

  [[nodiscard]] RoundedBox solid() const;
  /// Throws an `Error` for a dimension that is past its limit, or that the form does not have.
  void check() const;
};

/// How an object's surface behaves in a contact.
struct ContactMaterial {
  double friction = 0.7;
  double restitution = 0.0;
  double rolling_resistance = 0.05;

  /// Throws an `Error` for a number that is past its limit.
  void check() const;
};

}  // namespace stillpoint::engine
