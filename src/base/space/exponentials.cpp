#include "base/space/exponentials.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stillpoint::engine {

double exponential(double x) {
  // The whole powers of two are exact, and the Taylor series of the rest converges quickly.
  const double clamped = std::clamp(x, -800.0, 800.0);
  const double twos = std::round(clamped / std::numbers::ln2);
  const double rest = clamped - twos * std::numbers::ln2;
  double sum = 1.0;
  for (int term = 14; term > 0; --term) sum = 1.0 + sum * rest / term;
  return std::ldexp(sum, static_cast<int>(twos));
}

double logarithm(double x) {
  // The logarithm of the mantissa m is twice the inverse hyperbolic tangent of (m - 1) / (m + 1).
  int twos = 0;
  std::frexp(x * std::numbers::sqrt2 / 2, &twos);
  const double mantissa = std::ldexp(x, -twos);
  const double ratio = (mantissa - 1.0) / (mantissa + 1.0);
  double sum = 0.0;
  for (int term = 23; term > 0; term -= 2) sum = 1.0 / term + sum * ratio * ratio;
  return twos * std::numbers::ln2 + 2.0 * ratio * sum;
}

}  // namespace stillpoint::engine
