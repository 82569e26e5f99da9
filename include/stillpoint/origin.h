#pragma once

#include <memory>

#include "stillpoint/types.h"

namespace stillpoint {

/// A host engine's axes and unit of length.
struct HostAxes {
  enum class Layout : std::uint8_t {
    z_up_right_handed,  ///< x right, y forward: Stillpoint's own, and Blender's.
    y_up_right_handed,  ///< x right, -z forward: glTF's, Godot's and OpenGL's.
    y_up_left_handed,   ///< x right, z forward: Unity's.
    z_up_left_handed,   ///< y right, x forward: Unreal's.
  };

  Layout layout = Layout::z_up_right_handed;
  double units_per_meter = 1.0;
};

/// A floating origin, which needs no world. The host keeps true `Position`s and its camera at 0, and moves this in the
/// camera's stead: what is near then has small coordinates, however far out it is. It serves one thread.
class STILLPOINT_CLASS FloatingOrigin {
 public:
  STILLPOINT_API explicit FloatingOrigin(const HostAxes& axes = {});
  STILLPOINT_API ~FloatingOrigin();
  FloatingOrigin(const FloatingOrigin&) = delete;
  FloatingOrigin& operator=(const FloatingOrigin&) = delete;

  /// `scene` turns the host's right, forward and up into the frame's axes. `Ground::rotation` makes its up the local
  /// one.
  STILLPOINT_API void center_on(const Position& position, const Quat& scene = {});
  /// By a step in the host's coordinates. Steps too small for a position add up.
  STILLPOINT_API void move(const Vec3& step);
  [[nodiscard]] STILLPOINT_API Position position() const;

  /// Positions, vectors such as velocities, and rotations: into the host's coordinates, and back.
  [[nodiscard]] STILLPOINT_API Vec3 to_host(const Position& position) const;
  [[nodiscard]] STILLPOINT_API Position from_host(const Vec3& point) const;
  [[nodiscard]] STILLPOINT_API Vec3 vector_to_host(const Vec3& vector) const;
  [[nodiscard]] STILLPOINT_API Vec3 vector_from_host(const Vec3& vector) const;
  [[nodiscard]] STILLPOINT_API Quat rotation_to_host(const Quat& rotation) const;
  [[nodiscard]] STILLPOINT_API Quat rotation_from_host(const Quat& rotation) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
