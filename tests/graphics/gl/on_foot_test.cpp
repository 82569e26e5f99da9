// What a picture adds at eye level: ground cover, wind, the light under trees, and the patterns of cliffs and snow.

#include "graphics/gl/scenes.h"
#include "support/ray_caster.h"

namespace stillpoint::engine::test {
namespace {

struct OnFoot : RenderTest {
  void open(const std::string& keys) {
    world = world_from("format = 1\n[[body]]\nsize = 8000\natmosphere = true\n" + keys);
  }
  DrawList view(double altitude, double pitch, bool for_sensors = false) {
    Display display(world, pool);
    display.set_for_sensors(for_sensors);
    const Eye eye = eye_at(world.bodies[0], {0, 0}, altitude, {0, pitch, 0});
    display.transform().center_on({0, true}, eye.position, eye.body_from_eye);
    DrawList list = display.still(eye.lens);
    list.sun = local_direction(150, 40);
    return list;
  }
  static double mean_of(const Picture& picture, int top, int bottom) {
    double sum = 0.0;
    for (std::size_t k = picture.index(0, top); k < picture.index(0, bottom); ++k) sum += picture.rgb[k];
    return sum / (3.0 * picture.width * (bottom - top));
  }
  /// Returns the mean difference in green between pixels that are `step` apart.
  static double contrast_of(const Picture& picture, const glm::ivec2& step) {
    double sum = 0.0;
    for (int y = 20; y < 70; ++y) {
      for (int x = 55; x < 105; ++x)
        sum += std::abs(color_at(picture, x, y).g - color_at(picture, x + step.x, y + step.y).g);
    }
    return sum / 2500;
  }

  World world;
};

TEST_F(OnFoot, GrassShowsInThePictureInTheColorOfTheGroundAndNotInTheDepth) {
  open("surface = [{ type = 'grass', color = '#667240' }]");
  DrawList list = view(1.7, -25);
  const Picture grassy = renderer.picture(list);
  const Picture bare = renderer.picture(list, {.ground_cover = false});
  EXPECT_GT(difference(grassy, bare), 4.0);
  EXPECT_NEAR(mean_of(grassy, 10, 25) / mean_of(bare, 10, 25), 1.0, 0.12);
  const DepthPicture depth = renderer.depth(list);
  list.ground_cover.clear();
  EXPECT_EQ(depth.meters, renderer.depth(list).meters);
}

TEST_F(OnFoot, TreesSwayInThePictureButNotInTheDepthOrForSensors) {
  open("surface = [{ type = 'sand', color = '#808080' }]\nscatter = [{ kind = 'birch', on = 'sand' }]");
  for (const bool for_sensors : {false, true}) {
    const DrawList list = view(1.7, 20, for_sensors);
    DrawList later = list;
    later.time += world_time(1.0);
    EXPECT_EQ(difference(renderer.picture(list), renderer.picture(later)) > 0.1, !for_sensors);
    EXPECT_EQ(renderer.depth(list).meters, renderer.depth(later).meters);
  }
}

TEST_F(OnFoot, AForestsFloorIsLitInBothRenderers) {
  open("surface = [{ type = 'forest', color = '#36472d' }]\nscatter = [{ kind = 'conifer', spacing = 5 }]");
  DrawList list = view(1.7, -40, true);
  EXPECT_NEAR(list.body.canopy, 1.0, 0.01);
  EXPECT_EQ(view(100, -40).body.canopy, 0.0);
  EXPECT_GT(mean_of(renderer.picture(list), 30, 89), 38);
  const double lit = mean_of(cast_picture(pool, list, {.samples = 1}), 30, 89);
  list.body.canopy = 0.0;
  EXPECT_GT(lit, 1.3 * mean_of(cast_picture(pool, list, {.samples = 1}), 30, 89));
}

TEST_F(OnFoot, AmbientOcclusionShadesBetweenPlantsAndLeavesOpenGroundAlone) {
  open("surface = [{ type = 'grass', color = '#667240' }]");
  DrawList list = view(1.7, -40);
  // With the sun just below the horizon all light is ambient, so the shadow maps change nothing.
  list.sun = local_direction(150, -1.5);
  const auto darkening = [&](bool ground_cover) {
    return mean_of(renderer.picture(list, {.ground_cover = ground_cover}), 0, 89) /
           mean_of(renderer.picture(list, {.shadows = false, .ground_cover = ground_cover}), 0, 89);
  };
  EXPECT_LT(darkening(true), 0.93);
  EXPECT_NEAR(darkening(false), 1.0, 0.005);
}

TEST_F(OnFoot, AmbientOcclusionLeavesNoSeamBetweenBandsOfRows) {
  open("surface = [{ type = 'grass', color = '#667240' }]");
  DrawList list = view(1.7, -40);
  list.sun = local_direction(150, -1.5);
  list.eye.lens = {60, 640, 480};
  const Picture whole = renderer.picture(list, {.samples = 1});
  const Picture band = renderer.picture(list, {.samples = 1}, {240, 2});
  EXPECT_NEAR(mean_of(band, 0, 1) / mean_of(whole, 240, 241), 1.0, 0.015);
}

TEST_F(OnFoot, ACliffHasLevelBeds) {
  // The eye is in a round pit, and looks at its wall.
  open(
      "surface = [{ type = 'rock', color = '#808080' }]\n"
      "layer = [{ amplitude = 0, octaves = 1, input = 'distance', curve = [[200, 0], [300, 300]] }]");
  const Picture picture = renderer.picture(view(150, 0), {.shadows = false});
  EXPECT_GT(contrast_of(picture, {0, 1}), 1.6 * contrast_of(picture, {1, 0}));
}

}  // namespace
}  // namespace stillpoint::engine::test
