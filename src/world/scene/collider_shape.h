#pragma once

#include <array>
#include <string_view>

#include "base/space/convex.h"

namespace stillpoint::engine {

enum class Form : std::uint8_t { sphere, box, capsule };
inline constexpr std::array<std::string_view, 3> form_names{"sphere", "box", "capsule"};

/// The shape with which an object collides, in meters on the object's own axes. A capsule's axis is z.
struct ColliderShape {
  static constexpr double min_size = 0.001;
  static constexpr double max_size = 1e5;

  Form form = Form::sphere;
  double radius = 0.5;    ///< The radius of a sphere or a capsule.
  double height = 1.8;    ///< The height of a capsule, from tip to tip.
  glm::dvec3 size{1.0};   ///< The side lengths of a box.
  double rounding = 0.0;  ///< The radius of a box's edges. Only scatter colliders are rounded.

  /// Returns the shape as a rounded box, which is the one primitive that collision detection and casts use.
  [[nodiscard]] RoundedBox solid() const {
    if (form == Form::box) return {glm::max(size / 2.0 - rounding, 0.0), rounding};
    return {{0.0, 0.0, form == Form::capsule ? height / 2 - radius : 0.0}, radius};
  }
  /// Throws an `Error` if a dimension is out of range, or if a shape other than a box has a `size`.
  void check() const;
};

/// How an object's surface behaves in a contact.
struct ContactMaterial {
  double friction = 0.7;
  double restitution = 0.0;
  double rolling_resistance = 0.05;
};

}  // namespace stillpoint::engine
