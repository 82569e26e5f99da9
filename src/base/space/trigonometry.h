#pragma once

#include <numbers>

// These functions use only + - * / and sqrt, which IEEE 754 defines exactly. The C library's trigonometry differs in
// the last bit between systems, and the ground must not.
namespace stillpoint::engine {

inline constexpr double pi = std::numbers::pi;
inline constexpr double radians_per_degree = pi / 180.0;

struct SinCos {
  double sin;
  double cos;
};

/// Accepts any finite angle. The result is exact at multiples of 90 degrees, and has the same bits for angles 360
/// apart.
SinCos sin_cos(double degrees);

/// Returns the angle of (x, y) in degrees, from -180 to 180, or zero for (0, 0).
double atan2_degrees(double y, double x);

}  // namespace stillpoint::engine
