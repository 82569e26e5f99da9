#pragma once

#include <memory>

#include "stillpoint/types.h"

namespace stillpoint {

/// The axes and the unit of length of the host, which is the application or engine that uses the library.
struct HostAxes {
  enum class Layout : std::uint8_t {
    z_up_right_handed,  ///< x is right and y is forward, as in Stillpoint and Blender.
    y_up_right_handed,  ///< x is right and -z is forward, as in glTF, Godot and OpenGL.
    y_up_left_handed,   ///< x is right and z is forward, as in Unity.
    z_up_left_handed,   ///< y is right and x is forward, as in Unreal.
  };

  Layout layout = Layout::z_up_right_handed;
  double units_per_meter = 1.0;  ///< For example, this is 100 for a host that measures in centimeters.
};

/// Converts between true positions and the coordinates of the host's scene. The host stores a `Position` for each
/// object, keeps its camera at (0, 0, 0), and moves this origin instead of the camera. Nearby objects then have small
/// coordinates, however far they are from the frame's center. See docs/origins.md.
///
/// A floating origin needs no `World`. Use it from one thread at a time.
class STILLPOINT_CLASS FloatingOrigin {
 public:
  STILLPOINT_API explicit FloatingOrigin(const HostAxes& axes = {});
  STILLPOINT_API ~FloatingOrigin();
  FloatingOrigin(const FloatingOrigin&) = delete;
  FloatingOrigin& operator=(const FloatingOrigin&) = delete;

  /// Moves the origin to a position. `scene` rotates the host's right, forward and up into the frame's axes. Pass a
  /// result of `Ground::rotation` to make the host's up axis the local vertical.
  STILLPOINT_API void center_on(const Position& position, const Quat& scene = {});
  /// Moves the origin by a step in the host's coordinates. Steps below the resolution of a `Position` accumulate.
  STILLPOINT_API void move(const Vec3& step);
  /// Returns the origin's true position.
  [[nodiscard]] STILLPOINT_API Position position() const;

  /// These convert a position to the host's coordinates, and back.
  [[nodiscard]] STILLPOINT_API Vec3 to_host(const Position& position) const;
  [[nodiscard]] STILLPOINT_API Position from_host(const Vec3& point) const;
  /// These convert a vector, such as a velocity, to the host's axes and units, and back.
  [[nodiscard]] STILLPOINT_API Vec3 vector_to_host(const Vec3& vector) const;
  [[nodiscard]] STILLPOINT_API Vec3 vector_from_host(const Vec3& vector) const;
  /// These convert a rotation to the host's axes, and back.
  [[nodiscard]] STILLPOINT_API Quat rotation_to_host(const Quat& rotation) const;
  [[nodiscard]] STILLPOINT_API Quat rotation_from_host(const Quat& rotation) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
