#include "base/space/trigonometry.h"

#include <algorithm>
#include <cmath>

namespace stillpoint::engine {
namespace {

/// Returns the arctangent in degrees of a ratio from 0 to 1. Halving the angle twice makes the series converge quickly.
double atan_degrees(double ratio) {
  if (ratio == 1.0) return 45.0;
  double x = ratio;
  for (int i = 0; i < 2; ++i) x /= 1.0 + std::sqrt(1.0 + x * x);
  double sum = 0.0;
  for (int n = 25; n >= 1; n -= 2) sum = 1.0 / n - x * x * sum;
  return 4.0 * x * sum / radians_per_degree;
}

}  // namespace

SinCos sin_cos(double degrees) {
  // IEEE 754 makes the remainder exact, so it is the same in every C library.
  return sin_cos_within_turn(std::abs(degrees) < 360.0 ? degrees : std::fmod(degrees, 360.0));
}

double atan2_degrees(double y, double x) {
  const double across = std::abs(x);
  const double along = std::abs(y);
  if (across == 0.0 && along == 0.0) return 0.0;
  double angle = atan_degrees(std::min(across, along) / std::max(across, along));
  if (along > across) angle = 90.0 - angle;
  if (x < 0.0) angle = 180.0 - angle;
  return y < 0.0 ? -angle : angle;
}

}  // namespace stillpoint::engine
