#include "graphics/gl/scenes.h"

namespace stillpoint::engine::test {
namespace {

using Pictures = RenderTest;

int brightness(const glm::ivec3& color) { return color.r + color.g + color.b; }

/// A cone whose shore is a circle of 1 km, and which falls a meter in ten.
Body island() {
  return body_from(
      "size = 1e5\nsea_level = 0\nlayer = [{ amplitude = 0, offset = 100, input = { distance = -0.1 } }]\n"
      "surface = [{ type = 'sand', color = '#c8b080' }]");
}

TEST_F(Pictures, TheSkyIsBlueAndPalesTowardAHazyHorizon) {
  const Body body = body_from("radius = 6371000\natmosphere = true");
  const Picture picture = renderer.picture(still(body, eye_at(body, {0, 0}, 1000, {})));
  const glm::ivec3 high = color_at(picture, 80, 2);
  EXPECT_GT(high.b, high.r + 40);
  EXPECT_GT(brightness(color_at(picture, 80, 43)), brightness(high) + 100);
  const auto blueness = [&](int y) { return color_at(picture, 80, y).b - color_at(picture, 80, y).r; };
  EXPECT_GT(blueness(47), blueness(88) + 20);
}

TEST_F(Pictures, FromOrbitTheLimbIsThinAndBlueAndWithNoAirThereIsNone) {
  for (const bool has_atmosphere : {true, false}) {
    const Body body = body_from(std::string("radius = 6371000\natmosphere = ") + (has_atmosphere ? "true" : "false"));
    const DrawList list = still(body, eye_at(body, {0, 0}, 4e5, {0, -19.8}, {60, 64, 720}));
    const Picture picture = renderer.picture(list);
    const DepthPicture depth = renderer.depth(list);
    int limb = 0;
    for (int y = 0; depth.at(32, y + 1) == HUGE_VALF; ++y) {
      const glm::ivec3 color = color_at(picture, 32, y);
      limb += static_cast<int>(color.b > 30 && color.b > color.r);
    }
    EXPECT_NEAR(limb, has_atmosphere ? 14 : 0, has_atmosphere ? 7 : 0);
  }
}

TEST_F(Pictures, TheSeaDarkensWithDepthFromAShoreThatIsWhereTheGroundSaysItIs) {
  const Body body = island();
  const Eye eye = eye_at(body, {1000, 0}, 1000, {0, -90}, {60, 400, 400});
  const Picture picture = renderer.picture(still(body, eye, {.pixel_error = 8}));
  for (int y = 0; y < 400; ++y) {
    for (int x = 0; x < 400; ++x) {
      const glm::dvec3 point = (eye.position - Position{}) + ray_through(eye, x + 0.5, y + 0.5) * 1000.0;
      const double offshore = std::hypot(point.x, point.y) - 1000;
      if (offshore > -5 && offshore < 15) continue;
      ASSERT_EQ(color_at(picture, x, y).r > color_at(picture, x, y).g + 5, offshore < 0) << x << " " << y;
    }
  }
  EXPECT_GT(color_at(picture, 212, 200).g, color_at(picture, 290, 20).g + 30);
}

TEST_F(Pictures, TheSunGlintsOnTheSeaAndNightIsDark) {
  const Body body = island();
  DrawList list = still(body, eye_at(body, {20000, 0}, 3000, {90, -30}));
  const auto middle = [&](double azimuth, double elevation) {
    list.sun = local_direction(azimuth, elevation);
    return brightness(color_at(renderer.picture(list), 80, 45));
  };
  EXPECT_GT(middle(90, 30), middle(0, 30) + 250);
  EXPECT_LT(middle(90, -40), 15);
}

TEST_F(Pictures, DustKeepsAFullMoonBrightToItsLimb) {
  const auto limb_over_center = [&](const std::string& regolith) {
    const Body body = body_from("radius = 1e6\nregolith = " + regolith);
    DrawList list = still(body, eye_at(body, {0, 0}, 9.9e7, {0, -90}, {1.146, 100, 100}));
    list.sun = {1, 0, 0};
    const Picture picture = renderer.picture(list);
    return 1.0 * brightness(color_at(picture, 2, 50)) / brightness(color_at(picture, 50, 50));
  };
  EXPECT_GT(limb_over_center("1"), 0.92);
  EXPECT_LT(limb_over_center("0"), 0.75);
}

TEST_F(Pictures, MoreSamplesSoftenAnEdge) {
  const Body body = body_from("radius = 1e6\nregolith = 1");
  DrawList list = still(body, eye_at(body, {0, 0}, 9.9e7, {0, -90}, {1.5, 100, 100}));
  list.sun = {1, 0, 0};
  const auto dim_pixels = [&](int samples) {
    const Picture picture = renderer.picture(list, {.samples = samples});
    return std::count_if(picture.rgb.begin(), picture.rgb.end(), [](int value) { return value > 5 && value < 70; });
  };
  EXPECT_GT(dim_pixels(4), dim_pixels(1) + 60);
}

TEST_F(Pictures, ALargePictureHasNoSeamBetweenItsViewports) {
  const Body body = preset_body("moon");
  const DrawList list = still(body, eye_at(body, {0, 0}, 3e6, {0, -90}, {35, 700, 240}));
  // This picture takes four viewports at four samples per side, and only one at three.
  EXPECT_LT(difference(renderer.picture(list, {.samples = 4}), renderer.picture(list, {.samples = 3})), 0.5);
}

TEST_F(Pictures, APlanetLooksTheSameThroughATelescopeFromFarAway) {
  const Body body = preset_body("earthlike");
  const auto from = [&](double distance) {
    return renderer.picture(
        still(body, eye_at(body, {30, -60}, distance, {0, -90}, {2 * atan2_degrees(8e6, distance), 96, 96})));
  };
  // From any nearer, perspective moves the clouds by a visible part of a pixel.
  const Picture nearer = from(3e9);
  EXPECT_LT(difference(nearer, from(5e10)), 1);
  EXPECT_LT(difference(nearer, from(5e8)), 3);
}

TEST_F(Pictures, TheThinAirOfASmallGlobeStaysClearBelowTheDatum) {
  const Body body = body_from("radius = 1000\natmosphere = true\nlayer = [{ amplitude = 0, offset = -100 }]");
  const glm::ivec3 ground = color_at(renderer.picture(still(body, eye_at(body, {0, 0}, 2, {0, -60}))), 80, 45);
  EXPECT_GT(ground.r, 80);
  EXPECT_GT(ground.r, ground.b);
}

TEST_F(Pictures, AnyEyeGivesAPicture) {
  const Body body = preset_body("earthlike");
  for (const glm::dvec3& at : {glm::dvec3(0), glm::dvec3(3e6, 0, 0), glm::dvec3(0, 6370990, 0), glm::dvec3(7.5e12)}) {
    const DrawList list = still(body, {Position{} + at, local_from_eye({45, 10}), {60, 32, 18}});
    EXPECT_TRUE(list.terrain.settled);
    EXPECT_EQ(renderer.picture(list).width, 32);
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
