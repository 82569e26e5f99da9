#pragma once

#include <numbers>

// Trigonometry from + - * / and sqrt alone. The C library's last bit differs between systems, and the ground's may not.
namespace stillpoint::engine {

inline constexpr double pi = std::numbers::pi;
inline constexpr double radians_per_degree = pi / 180.0;

struct SinCos {
  double sin;
  double cos;
};

/// Of any finite angle in degrees. Exact at multiples of 90, and the same bits for angles 360 apart.
SinCos sin_cos(double degrees);

/// The angle of (x, y) in degrees, from -180 to 180. Zero for (0, 0).
double atan2_degrees(double y, double x);

}  // namespace stillpoint::engine
