// The lights that objects carry, in both renderers.

#include "graphics/gl/scenes.h"
#include "support/ray_caster.h"

namespace stillpoint::engine::test {
namespace {

/// A gray plain at night, seen straight down from 20 m. North is up, and a meter on the ground is five pixels.
struct Lamps : RenderTest {
  DrawList night_with(const std::string& objects) {
    world =
        world_from("format = 1\n[[body]]\nsize = 1e4\nsurface = [{ type = 'sand', color = '#a0a0a0' }]\n" + objects);
    Display display(world, pool);
    display.set_for_sensors(true);
    const Eye eye = eye_at(world.bodies[0], {0, 0}, 20, {0, -90, 0}, {53.13, 100, 100});
    display.transform().center_on({0, true}, eye.position, eye.body_from_eye);
    DrawList list = display.still(eye.lens);
    list.sun = {0.0, 0.0, -1.0};
    return list;
  }
  static std::string lamp(const std::string& at, const std::string& keys) {
    return "[[object]]\nsize = [0.02, 0.02, 0.02]\nat = [" + at + "]\nlight = [{ " + keys + " }]\n";
  }
  std::array<Picture, 2> pictures_of(const DrawList& list) {
    return {renderer.picture(list), cast_picture(pool, list, {.samples = 1})};
  }

  World world;
};

TEST_F(Lamps, OneOutOfViewLightsTheGroundInItsColorUpToItsRange) {
  const auto pictures = pictures_of(night_with(lamp("-13, 0, 3", "color = '#ff0000', intensity = 20, range = 14")));
  const Picture dark = renderer.picture(night_with(""));
  for (const Picture& picture : pictures) {
    EXPECT_GT(color_at(picture, 2, 50).r, 120);
    EXPECT_LT(color_at(picture, 2, 50).g, 70);
    EXPECT_GT(color_at(picture, 2, 50).r, color_at(picture, 20, 50).r + 30);
    EXPECT_NEAR(color_at(picture, 60, 50).r, color_at(dark, 60, 50).r, 6);
  }
  EXPECT_LT(difference(pictures[0], pictures[1]), 3.0);
}

TEST_F(Lamps, ASpotlightTurnsWithItsObject) {
  const std::string spotlight = lamp("0, 0, 4", "direction = [0, 1, -1], cone = 40") + "heading = 90\n";
  for (const Picture& picture : pictures_of(night_with(spotlight))) {
    EXPECT_GT(color_at(picture, 70, 50).r, 100);
    EXPECT_LT(color_at(picture, 50, 30).r, 50);
    EXPECT_LT(color_at(picture, 30, 50).r, 50);
  }
}

TEST_F(Lamps, TheLampItselfShowsUnlessSomethingIsInFrontOfIt) {
  const std::string beacon = lamp("0, 0, 10", "range = 1");
  for (const Picture& picture : pictures_of(night_with(beacon))) EXPECT_GT(color_at(picture, 50, 50).r, 200);
  for (const Picture& picture : pictures_of(night_with(beacon + "[[object]]\nsize = [2, 2, 1]\nat = [0, 0, 13]\n")))
    EXPECT_LT(color_at(picture, 50, 50).r, 70);
}

TEST_F(Lamps, AFrameKeepsTheBrightestOfThoseThatReachTheView) {
  std::string objects = lamp("500, 0, 3", "intensity = 1e9");
  for (int k = 1; k <= 40; ++k) objects += lamp("0, 0, 3", "intensity = " + std::to_string(k));
  const DrawList list = night_with(objects);
  ASSERT_EQ(list.lamps.size(), max_lamps);
  EXPECT_EQ(list.lamps.front().intensity.r, 40.0F);
  EXPECT_EQ(list.lamps.back().intensity.r, 9.0F);
}

}  // namespace
}  // namespace stillpoint::engine::test
