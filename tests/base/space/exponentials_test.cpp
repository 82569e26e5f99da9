#include "base/space/exponentials.h"

#include <cmath>

#include <gtest/gtest.h>

#include "base/random.h"

namespace stillpoint::engine {
namespace {

TEST(Exponentials, AgreeWithTheCLibrary) {
  Random random(3);
  for (int k = 0; k < 10000; ++k) {
    const double x = random.between(-600, 600) * (k % 2 == 0 ? 1.0 : 0.001);
    EXPECT_NEAR(exponential(x) / std::exp(x), 1, 2e-13) << x;
    EXPECT_NEAR(logarithm(std::exp(x)), x, 1e-15 * (1 + std::abs(x))) << x;
  }
  EXPECT_EQ(exponential(0), 1);
  EXPECT_EQ(logarithm(1), 0);
  EXPECT_EQ(exponential(-1e300), 0);
}

}  // namespace
}  // namespace stillpoint::engine
