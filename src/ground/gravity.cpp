#include "ground/gravity.h"

#include <algorithm>
#include <array>

#include "base/space/shape.h"

namespace stillpoint::engine::wgs84 {

glm::dvec3 gravitation(const glm::dvec3& point) {
  // These are the zonal harmonics by degree, which follow from the defining constants. The next is under 10^-13.
  constexpr std::array<double, 9> zonal{
      0.0, 0.0, 1.082629821313e-3, 0.0, -2.37091120053e-6, 0.0, 6.08346498882e-9, 0.0, -1.42681087920e-11};
  const double radius = Shape::wgs84().radius();
  // The series diverges deep inside the body, so the distance is clamped.
  const double distance = std::max(glm::length(point), 0.9 * radius);
  const glm::dvec3 outward = point / distance;
  const double sine = outward.z;

  // The potential is GM/r (1 - sum of Jn (a/r)^n Pn(sine)), with Legendre's polynomials from their recurrence.
  double radial = 1.0;
  double poleward = 0.0;
  double earlier = 1.0;
  double legendre = sine;
  double derivative = 1.0;
  double power = radius / distance;
  for (int degree = 2; degree < std::ssize(zonal); ++degree) {
    derivative = degree * legendre + sine * derivative;
    const double next = ((2 * degree - 1) * sine * legendre - (degree - 1) * earlier) / degree;
    earlier = legendre;
    legendre = next;
    power *= radius / distance;
    radial -= (degree + 1) * zonal[degree] * power * legendre;
    poleward += zonal[degree] * power * derivative;
  }
  return (outward * radial + (glm::dvec3(0.0, 0.0, 1.0) - outward * sine) * poleward) *
         (-attraction / (distance * distance));
}

}  // namespace stillpoint::engine::wgs84
