#pragma once

#include <array>
#include <optional>

#include "stillpoint/origin.h"

// An origin for a host whose scene is in floats, and whose camera cannot stay at (0, 0, 0). See docs/origins.md.
namespace stillpoint {

/// The settings of a `SteppedOrigin`. Lengths are in meters, whatever the host's unit is.
struct SteppedOptions {
  HostAxes axes{};
  Quat scene{};          ///< The rotation of the host's scene, as for `FloatingOrigin::center_on`.
  double step = 1000.0;  ///< The origin is always a whole number of steps from 0.
  /// How far beyond half a step the camera can move along an axis of the frame before a shift.
  double hysteresis = 250.0;
  double range = 20000.0;         ///< How far the camera can see.
  double margin = 1000.0;         ///< A position is culled or clamped only when it is this far beyond the range.
  double largest_object = 200.0;  ///< The size of the host's largest object. The margin must be larger than this.
};

/// Describes a move of the origin by a whole number of steps.
struct OriginShift {
  Position from{};
  Position to{};
  Vec3 scene{};  ///< The offset to add to every coordinate in the host's scene.
};

/// An origin that follows a camera in whole steps, so that the coordinates in the host's scene change only
/// occasionally. It starts at position 0, and needs no `World`. Use it from one thread at a time.
class STILLPOINT_CLASS SteppedOrigin {
 public:
  STILLPOINT_API explicit SteppedOrigin(const SteppedOptions& options = {});
  STILLPOINT_API ~SteppedOrigin();
  SteppedOrigin(const SteppedOrigin&) = delete;
  SteppedOrigin& operator=(const SteppedOrigin&) = delete;

  /// Moves the origin if the camera has gone too far from it, and returns the shift if there was one. Call this once
  /// per frame, before you place any object. No shift happens while the camera is at rest.
  STILLPOINT_API std::optional<OriginShift> follow(const Position& camera);
  /// Returns the origin's true position.
  [[nodiscard]] STILLPOINT_API Position position() const;

  /// Converts a position to the host's coordinates. Returns nothing if the position is out of range.
  [[nodiscard]] STILLPOINT_API std::optional<Vec3> to_host(const Position& position) const;
  /// Works like `to_host`, but clamps a position that is out of range to the nearest point in range.
  [[nodiscard]] STILLPOINT_API Vec3 to_host_clamped(const Position& position) const;
  /// Converts the host's coordinates to a position.
  [[nodiscard]] STILLPOINT_API Position from_host(const Vec3& point) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A position in 32-bit centimeters from a zero point of your choice. Signed coordinates cover ±21,474 km, and unsigned
/// coordinates cover 0 to 42,949 km. Converting them to a `Position` and back gives the same numbers.
using Centimeters = std::array<std::int32_t, 3>;
using UnsignedCentimeters = std::array<std::uint32_t, 3>;

/// These round a position to the nearest centimeter from `zero`. They throw `Error` if a coordinate does not fit.
STILLPOINT_API Centimeters to_centimeters(const Position& position, const Position& zero = {});
STILLPOINT_API UnsignedCentimeters to_unsigned_centimeters(const Position& position, const Position& zero = {});
/// These convert centimeters from `zero` back to a position.
STILLPOINT_API Position from_centimeters(const Centimeters& centimeters, const Position& zero = {});
STILLPOINT_API Position from_unsigned_centimeters(const UnsignedCentimeters& centimeters, const Position& zero = {});

}  // namespace stillpoint
