#pragma once

#include "ground/drainage/lattice.h"

// The quartic box spline, which is the smooth surface that Loop subdivision gives on a regular triangular lattice
// (Stam, "Evaluation of Loop Subdivision Surfaces"). Its slope and its curvature are continuous.
namespace stillpoint::engine::drainage {

/// The twelve nodes that shape the triangle (0, 0), (1, 0), (0, 1). The triangle's own come first.
inline constexpr std::array<Hex, 12> stencil{
    {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {-1, 1}, {1, -1}, {0, -1}, {2, 0}, {-1, 2}, {-1, 0}, {2, -1}, {0, 2}}};

/// The spline over one triangle, as a polynomial in the two coordinates along the lattice's axes.
class BoxSpline {
 public:
  BoxSpline() = default;
  /// The values are those at the nodes of `stencil`.
  explicit BoxSpline(const std::array<float, stencil.size()>& values);

  [[nodiscard]] double at(const glm::dvec2& point) const {
    const double x = point.x;
    const double y = point.y;
    const auto& c = coefficients_;
    return c[0] + x * (c[1] + x * (c[2] + x * (c[3] + x * c[4]))) +
           y * (c[5] + x * (c[6] + x * (c[7] + x * c[8])) +
                y * (c[9] + x * (c[10] + x * c[11]) + y * (c[12] + x * c[13] + y * c[14])));
  }

  [[nodiscard]] glm::dvec2 gradient(const glm::dvec2& point) const {
    const double x = point.x;
    const double y = point.y;
    const auto& c = coefficients_;
    return {c[1] + x * (2.0 * c[2] + x * (3.0 * c[3] + x * 4.0 * c[4])) +
                y * (c[6] + x * (2.0 * c[7] + x * 3.0 * c[8]) + y * (c[10] + x * 2.0 * c[11] + y * c[13])),
            c[5] + x * (c[6] + x * (c[7] + x * c[8])) +
                y * (2.0 * (c[9] + x * (c[10] + x * c[11])) + y * (3.0 * (c[12] + x * c[13]) + y * 4.0 * c[14]))};
  }

 private:
  std::array<double, 16> coefficients_{};  ///< By powers of y, and then of x. The last only fills the vector.
};

}  // namespace stillpoint::engine::drainage
