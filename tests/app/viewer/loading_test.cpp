#include "viewer/loading.h"

#include <gtest/gtest.h>

namespace stillpoint::engine::viewer {
namespace {

DrawList with_coarseness(double coarseness) { return {.terrain = {.coarseness = coarseness}}; }

TEST(Loading, AfterAJumpNoFrameIsShownUntilItsGroundIsTrueHoweverLongThatTakes) {
  Loading loading;
  loading.jump(0);
  EXPECT_FALSE(loading.accepts(with_coarseness(0x1p20), 0.1));
  EXPECT_EQ(loading.progress(0.1), std::nullopt);
  EXPECT_FALSE(loading.accepts(with_coarseness(0x1p5), 100));
  EXPECT_EQ(loading.progress(100), 0.75);
  EXPECT_TRUE(loading.is_elsewhere());
  EXPECT_TRUE(loading.accepts(with_coarseness(1.5), 101));
  EXPECT_TRUE(loading.accepts(with_coarseness(8), 102)) << "in flight, the ground may lag";
}

TEST(Loading, ItWaitsALittleForTheScatterAndNeverShowsABuriedEye) {
  Loading loading;
  loading.jump(0);
  EXPECT_FALSE(loading.accepts({}, 1));
  EXPECT_TRUE(loading.accepts({.settled = true}, 1.1));
  EXPECT_FALSE(loading.accepts({.eye_buried = true}, 5));
  EXPECT_FALSE(loading.is_elsewhere());
  EXPECT_TRUE(loading.accepts({}, 5.1));
}

}  // namespace
}  // namespace stillpoint::engine::viewer
