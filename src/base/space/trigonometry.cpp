#include "base/space/trigonometry.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace stillpoint::engine {
namespace {

/// The terms are 1 / n!, with the signs that they have in the Taylor series of the sine and the cosine.
constexpr std::array<double, 18> taylor_terms = [] {
  std::array<double, 18> terms{};
  double factorial = 1.0;
  for (int n = 0; n < std::ssize(terms); factorial *= ++n) terms[n] = (n % 4 < 2 ? 1.0 : -1.0) / factorial;
  return terms;
}();

/// Evaluates both series for an angle in radians, whose magnitude is at most pi/4.
SinCos taylor_sin_cos(double x) {
  const double square = x * x;
  double sine = taylor_terms[17];
  double cosine = taylor_terms[16];
  for (int n = 14; n >= 0; n -= 2) {
    sine = taylor_terms[n + 1] + sine * square;
    cosine = taylor_terms[n] + cosine * square;
  }
  return {sine * x, cosine};
}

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
  double angle = std::abs(degrees) < 360.0 ? degrees : std::fmod(degrees, 360.0);
  int quarter = 0;
  for (; angle > 45.0; ++quarter) angle -= 90.0;
  for (; angle <= -45.0; --quarter) angle += 90.0;
  const auto [sine, cosine] = taylor_sin_cos(angle * radians_per_degree);
  const std::array<SinCos, 4> by_quarter{{{sine, cosine}, {cosine, -sine}, {-sine, -cosine}, {-cosine, sine}}};
  return by_quarter[(quarter + 4) % 4];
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
