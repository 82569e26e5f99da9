#pragma once

#include <array>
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

/// The terms are 1 / n!, with the signs that they have in the Taylor series of the sine and the cosine.
inline constexpr std::array<double, 18> taylor_terms = [] {
  std::array<double, 18> terms{};
  double factorial = 1.0;
  for (int n = 0; n < std::ssize(terms); factorial *= ++n) terms[n] = (n % 4 < 2 ? 1.0 : -1.0) / factorial;
  return terms;
}();

/// Does the same as `sin_cos` for an angle between -360 and 360 degrees. It has no branch, so a loop over it can become
/// vector code.
inline SinCos sin_cos_within_turn(double degrees) {
  const auto rounded = [](double x) { return (x + 0x1.8p52) - 0x1.8p52; };
  // Whole quarter turns are subtracted, exactly, until the rest is above -45 and at most 45.
  double quarters = rounded(degrees * (1.0 / 90.0));
  const double rest = degrees - 90.0 * quarters;
  quarters += (rest > 45.0 ? 1.0 : 0.0) - (rest <= -45.0 ? 1.0 : 0.0);
  const double x = (degrees - 90.0 * quarters) * radians_per_degree;

  const double square = x * x;
  double sine = taylor_terms[17];
  double cosine = taylor_terms[16];
  for (int n = 14; n >= 0; n -= 2) {
    sine = taylor_terms[n + 1] + sine * square;
    cosine = taylor_terms[n] + cosine * square;
  }
  sine *= x;

  const double quadrant = quarters - 4.0 * rounded(0.25 * quarters - 0.375);
  const bool is_odd = quadrant - 2.0 * rounded(0.5 * quadrant - 0.25) > 0.5;
  return {(is_odd ? cosine : sine) * (quadrant > 1.5 ? -1.0 : 1.0),
          (is_odd ? -sine : cosine) * (quadrant > 1.5 ? -1.0 : 1.0)};
}

/// Returns the angle of (x, y) in degrees, from -180 to 180, or zero for (0, 0).
double atan2_degrees(double y, double x);

}  // namespace stillpoint::engine
