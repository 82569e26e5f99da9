#include "ground/drainage/box_spline.h"

namespace stillpoint::engine::drainage {
namespace {

/// A polynomial of up to the fourth degree. Element [j][i] is the factor on xⁱ yʲ.
struct Quartic {
  std::array<std::array<double, 5>, 5> factors{};

  friend constexpr Quartic operator+(Quartic p, const Quartic& q) {
    for (int k = 0; k < 25; ++k) p.factors[k / 5][k % 5] += q.factors[k / 5][k % 5];
    return p;
  }
  friend constexpr Quartic operator*(double factor, Quartic p) {
    for (int k = 0; k < 25; ++k) p.factors[k / 5][k % 5] *= factor;
    return p;
  }
  friend constexpr Quartic operator*(const Quartic& p, const Quartic& q) {
    Quartic product;
    for (int k = 0; k < 25; ++k) {
      if (p.factors[k / 5][k % 5] == 0.0) continue;
      for (int j = k / 5; j < 5; ++j) {
        for (int i = k % 5; i + j < 5; ++i)
          product.factors[j][i] += p.factors[k / 5][k % 5] * q.factors[j - k / 5][i - k % 5];
      }
    }
    return product;
  }
};

// Twelve times the weight of a node, in the barycentric coordinates of the triangle.

/// The weight of the corner at which `u` is 1.
constexpr Quartic corner_weight(const Quartic& u, const Quartic& v, const Quartic& w) {
  const Quartic sum = v + w;
  const Quartic both = v * w;
  return u * u * (6.0 * (u * u) + 24.0 * (u * sum) + 24.0 * (sum * sum) + 12.0 * both) +
         u * sum * (8.0 * (sum * sum) + 12.0 * both) + sum * sum * (sum * sum + 2.0 * both) + 2.0 * (both * both);
}

/// The weight of the node across the edge between the corners of `u` and `v`.
constexpr Quartic across_weight(const Quartic& u, const Quartic& v, const Quartic& w) {
  const Quartic sum = u + v;
  const Quartic both = u * v;
  return sum * sum * (sum * sum + 2.0 * both + 2.0 * (sum * w)) + 2.0 * (both * both);
}

/// The weight of the outer neighbor of the corner of `u` that is on the side of the corner of `v`.
constexpr Quartic outer_weight(const Quartic& u, const Quartic& v) { return u * u * u * (u + 2.0 * v); }

/// The coefficients of each node's weight.
constexpr auto basis = [] {
  Quartic v;
  Quartic w;
  Quartic u;
  u.factors[0][0] = v.factors[0][1] = w.factors[1][0] = 1.0;
  u.factors[0][1] = u.factors[1][0] = -1.0;
  const std::array weights{corner_weight(u, v, w), corner_weight(v, w, u), corner_weight(w, u, v),
                           across_weight(v, w, u), across_weight(w, u, v), across_weight(u, v, w),
                           outer_weight(u, v),     outer_weight(v, w),     outer_weight(w, u),
                           outer_weight(u, w),     outer_weight(v, u),     outer_weight(w, v)};
  std::array<std::array<double, 16>, stencil.size()> table{};
  for (std::size_t node = 0; node < table.size(); ++node) {
    for (int j = 0, k = 0; j < 5; ++j) {
      for (int i = 0; i + j < 5; ++i) table[node][k++] = weights[node].factors[j][i] / 12.0;
    }
  }
  return table;
}();

}  // namespace

BoxSpline::BoxSpline(const std::array<float, stencil.size()>& values) {
  // The weights add up to 1, so the first value can be taken out. Level ground then stays exactly level.
  std::array<double, 16> sums{values[0]};
  for (std::size_t node = 1; node < stencil.size(); ++node) {
    const double value = double{values[node]} - values[0];
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += basis[node][k] * value;
  }
  coefficients_ = sums;
}

}  // namespace stillpoint::engine::drainage
