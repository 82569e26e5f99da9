#pragma once

#include "stillpoint/sensors.h"
#include "world/query/sensor_rays.h"
#include "world/query/site_frame.h"

namespace stillpoint::engine {

inline constexpr std::size_t max_beams = std::size_t{1} << 24;

/// These make the lidars that the functions of `Lidar` describe.
Lidar spinning_lidar(int channels, int columns, double lowest, double highest);
Lidar named_lidar(std::string_view name);

/// One sweep of a lidar that moves steadily from one pose to another, in a body's frame. The lidar must outlive it.
class LidarSweep {
 public:
  /// Throws an `Error` if a number of the lidar is out of range.
  LidarSweep(const Lidar& lidar, const SensorPose& start, const SensorPose& end, std::uint64_t seed);

  /// Returns a beam's ray. Throws an `Error` if the beam's direction or time is invalid.
  [[nodiscard]] Ray ray(std::size_t beam) const;
  /// Turns a beam's hit into what the sensor reports. The noise depends only on the seed and the beam's index.
  void measure(std::size_t beam, SensorHit& hit) const;

 private:
  const Lidar& lidar_;
  SensorPose start_;
  glm::dmat3 start_axes_;
  glm::dvec3 travel_;
  glm::dvec3 turn_;  ///< The rotation vector from the first pose to the second.
  std::uint64_t seed_;
};

}  // namespace stillpoint::engine
