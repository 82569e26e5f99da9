#include "ground/scatter/size_classes.h"

#include <algorithm>
#include <functional>

#include "base/space/exponentials.h"
#include "base/space/trigonometry.h"
#include "ground/scatter/scatter.h"

namespace stillpoint::engine {
namespace {

/// The largest rock of a class is at most this many times the size of its smallest.
constexpr double class_ratio = 4.0;
constexpr int knots_per_class = 32;
/// The tail of a law may underflow, and a spacing must be finite.
constexpr double least_count = 1e-200;

/// `count(low, high)` returns the number of rocks per square meter between two sizes that are a few percent apart.
std::vector<ScatterRule> divided(const ScatterRule& whole, const std::function<double(double, double)>& count) {
  const double whole_ratio = whole.size.high / whole.size.low;
  const int classes = std::max(static_cast<int>(std::ceil(logarithm(whole_ratio) / logarithm(class_ratio) - 1e-9)), 1);
  const double step = power(whole_ratio, -1.0 / (classes * knots_per_class));
  std::vector<ScatterRule> rules(classes, whole);
  double size = whole.size.high;
  for (int index = 0; index < classes; ++index) {
    ScatterRule& rule = rules[index];
    rule.size_class = index;
    rule.sizes = {{0.0, size}};
    double total = 0.0;
    for (int knot = 0; knot < knots_per_class; ++knot) {
      total += std::max(count(size * step, size), least_count);
      size *= step;
      rule.sizes.push_back({total, size});
    }
    for (Knot& knot : rule.sizes) knot.x /= total;
    rule.spacing = 1.0 / std::sqrt(total);
    rule.size = {size, rule.sizes.front().y};
  }
  return rules;
}

}  // namespace

std::vector<ScatterRule> classes_by_power(const ScatterRule& rule, double exponent) {
  const auto above = [&](double size) { return power(size / rule.size.low, -exponent); };
  const double scale = 1.0 / (rule.spacing * rule.spacing * (1.0 - above(rule.size.high)));
  return divided(rule, [&](double low, double high) { return scale * (above(low) - above(high)); });
}

std::vector<ScatterRule> classes_by_area(const ScatterRule& rule, double coverage, double decay) {
  std::vector<ScatterRule> rules = divided(rule, [&](double low, double high) {
    return coverage * (exponential(-decay * low) - exponential(-decay * high)) / (pi / 4 * low * high);
  });
  for (ScatterRule& part : rules) {
    part.sized_by_diameter = true;
    part.size.high *= max_length_per_diameter();
  }
  return rules;
}

}  // namespace stillpoint::engine
