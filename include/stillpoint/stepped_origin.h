#pragma once

#include <array>
#include <optional>

#include "stillpoint/origin.h"

// For a host whose scene is in floats, and whose camera cannot stay at 0. See docs/origins.md.
namespace stillpoint {

/// Lengths are in meters.
struct SteppedOptions {
  HostAxes axes{};
  Quat scene{};  ///< As for `FloatingOrigin::center_on`.
  double step = 1000.0;
  double hysteresis = 250.0;      ///< How much more than half a step the camera may stray along an axis of the frame.
  double range = 20000.0;         ///< How far the camera sees.
  double margin = 1000.0;         ///< Nothing is culled or clamped until it is this far past the range.
  double largest_object = 200.0;  ///< The margin must be larger.
};

/// A move of the origin, by whole steps.
struct OriginShift {
  Position from{};
  Position to{};
  Vec3 scene{};  ///< What that adds to all coordinates of the host's scene.
};

/// An origin that follows a camera in whole steps. It needs no world, starts at 0, and serves one thread.
class STILLPOINT_CLASS SteppedOrigin {
 public:
  STILLPOINT_API explicit SteppedOrigin(const SteppedOptions& options = {});
  STILLPOINT_API ~SteppedOrigin();
  SteppedOrigin(const SteppedOrigin&) = delete;
  SteppedOrigin& operator=(const SteppedOrigin&) = delete;

  /// Once a frame, before anything is placed. There is never a shift while the camera rests.
  STILLPOINT_API std::optional<OriginShift> follow(const Position& camera);
  [[nodiscard]] STILLPOINT_API Position position() const;

  /// What is out of range has no place, or is brought to the nearest that is in range. Neither ever wraps.
  [[nodiscard]] STILLPOINT_API std::optional<Vec3> to_host(const Position& position) const;
  [[nodiscard]] STILLPOINT_API Vec3 to_host_clamped(const Position& position) const;
  [[nodiscard]] STILLPOINT_API Position from_host(const Vec3& point) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// From some `zero`: signed, they reach 21,474 km each way, and unsigned 42,949 km one way. They survive a round trip.
using Centimeters = std::array<std::int32_t, 3>;
using UnsignedCentimeters = std::array<std::uint32_t, 3>;

/// The nearest. Both throw for a coordinate that 32 bits do not hold.
STILLPOINT_API Centimeters to_centimeters(const Position& position, const Position& zero = {});
STILLPOINT_API UnsignedCentimeters to_unsigned_centimeters(const Position& position, const Position& zero = {});
STILLPOINT_API Position from_centimeters(const Centimeters& centimeters, const Position& zero = {});
STILLPOINT_API Position from_unsigned_centimeters(const UnsignedCentimeters& centimeters, const Position& zero = {});

}  // namespace stillpoint
