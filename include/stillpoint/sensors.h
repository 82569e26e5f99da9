#pragma once

#include <array>
#include <vector>

#include "stillpoint/world.h"

// Descriptions of sensors, and their poses. A `Site` runs them. See docs/sensors.md.
namespace stillpoint {

/// What a sensor's ray or pixel met.
using What = Hit::What;

/// Where a sensor is, and which way it is turned.
struct Pose {
  /// The 4 by 4 matrix from the sensor's axes to the site's, row by row. It must be rigid.
  std::array<double, 16> matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  /// If this is set, the sensor rides on that object and sees only its shadow. The matrix then leads to the object's
  /// own axes (x right, y forward, z up) instead of the site's.
  ObjectId carrier{};

  /// Returns the pose with this position and rotation.
  STILLPOINT_API static Pose at(const Vec3& position, const Quat& rotation = {});
  /// Returns the pose of a camera that has this attitude. With the default, it is level and looks north.
  STILLPOINT_API static Pose of_camera(const Vec3& position, const Attitude& attitude = {});
};

/// A calibrated camera. It has OpenCV's axes, which are x right, y down and z forward, and the center of its top left
/// pixel is at (0, 0).
struct Pinhole {
  /// The intrinsic matrix, row by row: fx, skew, cx, then 0, fy, cy, then 0, 0, 1.
  std::array<double, 9> intrinsics{};
  int width = 0;  ///< In pixels, up to 16,384.
  int height = 0;
  /// OpenCV's distortion coefficients: none, or the first 4, 5, 8, 12 or 14 of k1, k2, p1, p2, k3, k4, k5, k6, s1, s2,
  /// s3, s4, tau x and tau y.
  std::vector<double> distortion{};

  /// Returns a camera with square pixels and no distortion, whose vertical field of view is `fov` degrees.
  STILLPOINT_API static Pinhole with_fov(double fov, int width, int height);

  /// Returns where each point appears to a camera with this pose, as its column, its row and its depth. The points are
  /// on the axes that the pose leads to. The column and the row are NaN for a point that is behind the camera, or
  /// beyond what its distortion can show. They are not limited to the picture.
  [[nodiscard]] STILLPOINT_API std::vector<Vec3> project(const Pose& pose, std::span<const Vec3> points) const;
};

/// A range sensor with any pattern of beams.
struct Lidar {
  /// The beams, on the sensor's axes. A direction may have any length except zero.
  std::vector<Vec3> directions{};
  double range = 100.0;    ///< The greatest distance that gives a return.
  double min_range = 0.0;  ///< A beam that is blocked nearer than this gives no return.
  /// The time at which each beam fires, from 0 at the start of the sweep to 1 at its end. If this is empty, all fire at
  /// 0.
  std::vector<double> times{};
  double period = 0.1;  ///< The seconds that one sweep takes.
  /// How closely the beams follow the ground, as for a `Ray`. The defaults are within the noise of real sensors.
  double tolerance = 0.02;
  double spread = 0.001;
  double noise = 0.0;    ///< The standard deviation of the error in each distance, in meters.
  double dropout = 0.0;  ///< The probability that a beam gives no return, whatever it meets.

  /// Returns a lidar that spins counterclockwise about its z axis, starting along x. It fires `columns` times in a
  /// sweep, each time with `channels` beams at evenly spaced elevations, lowest first.
  STILLPOINT_API static Lidar spinning(int channels = 32, int columns = 1024, double lowest = -25.0,
                                       double highest = 15.0);
  /// Returns a spinning lidar with the pattern, the range and the noise of a common product: "vlp-16", "hdl-32e",
  /// "os1-64" or "os1-128". Throws `NotFound` for any other name.
  STILLPOINT_API static Lidar named(std::string_view name);
  /// Returns one exact beam along -z, with no limit on its range.
  STILLPOINT_API static Lidar altimeter();
};

}  // namespace stillpoint
