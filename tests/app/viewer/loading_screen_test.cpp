#include "viewer/loading_screen.h"

#include <gtest/gtest.h>

namespace stillpoint::engine::viewer {
namespace {

DrawList with_coarseness(double coarseness) { return {.terrain = {.coarseness = coarseness}}; }

TEST(LoadingScreen, AfterATeleportNoFrameIsShownUntilItsGroundHasLoadedHoweverLongThatTakes) {
  LoadingScreen loading;
  loading.on_teleport(0);
  EXPECT_FALSE(loading.accepts(with_coarseness(0x1p20), 0.1));
  EXPECT_EQ(loading.progress(0.1), std::nullopt);
  EXPECT_FALSE(loading.accepts(with_coarseness(0x1p5), 100));
  EXPECT_EQ(loading.progress(100), 0.75);
  EXPECT_TRUE(loading.shows_old_place());
  EXPECT_TRUE(loading.accepts(with_coarseness(1.5), 101));
  EXPECT_TRUE(loading.accepts(with_coarseness(8), 102)) << "in flight, the ground may lag";
}

TEST(LoadingScreen, ItWaitsALittleForTheScatterAndNeverShowsABuriedEye) {
  LoadingScreen loading;
  loading.on_teleport(0);
  EXPECT_FALSE(loading.accepts({}, 1));
  EXPECT_TRUE(loading.accepts({.settled = true}, 1.1));
  EXPECT_FALSE(loading.accepts({.eye_buried = true}, 5));
  EXPECT_FALSE(loading.shows_old_place());
  EXPECT_TRUE(loading.accepts({}, 5.1));
}

}  // namespace
}  // namespace stillpoint::engine::viewer
