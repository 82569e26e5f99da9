#include "jitter/jitter.h"

#include <algorithm>

#include <gtest/gtest.h>

namespace stillpoint::engine::test {
namespace {

std::size_t named(std::string_view name) {
  return std::ranges::find(origin_strategy_names, name) - origin_strategy_names.begin();
}

TEST(Jitter, TheFloatingOriginIsWithinAHundredthOfAPixelAtEveryDistance) {
  for (const double distance : jitter_distances())
    EXPECT_LT(worst_jitter(named("floating"), distance), 0.01) << distance;
}

TEST(Jitter, EachStrategysErrorMatchesItsPrecision) {
  // This converts the rounding step of a number of this size to pixels, as seen from 2 m.
  const auto pixels = [](double size, int bits) { return std::ldexp(size, -bits) / 2 * 623.5; };
  const double distant = 50 * astronomical_unit;
  for (const auto& [name, distance, expected] : {std::tuple("naive", 1e5, pixels(1e5, 23)),
                                                 {"shifted", 1e5, pixels(1e5, 23)},
                                                 {"viewpoint", distant, pixels(1e5, 23)},
                                                 {"local", distant, pixels(2048, 23)},
                                                 {"stepped", distant, pixels(500, 23)},
                                                 {"double", distant, pixels(distant, 52)}}) {
    EXPECT_GT(worst_jitter(named(name), distance), expected / 3) << name;
    EXPECT_LT(worst_jitter(named(name), distance), expected * 3) << name;
  }
}

TEST(Jitter, ADotsTraceIsStraightOnlyWithAnOriginNearby) {
  const auto crookedness = [](std::string_view name) {
    const std::vector<glm::dvec2> trace = dot_trace(named(name));
    const glm::dvec2 way = glm::normalize(trace.back() - trace.front());
    double most = 0.0;
    for (const glm::dvec2& pixel : trace)
      most = std::max(most, std::abs(glm::dot(pixel - trace.front(), {-way.y, way.x})));
    return most;
  };
  EXPECT_GT(crookedness("naive"), 5.0);
  EXPECT_LT(crookedness("floating"), 0.01);
}

}  // namespace
}  // namespace stillpoint::engine::test
