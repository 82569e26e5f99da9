// Rivers and lakes, as both renderers draw them.

#include "graphics/gl/scenes.h"
#include "graphics/scene/display.h"
#include "support/ray_caster.h"
#include "support/rivers.h"

namespace stillpoint::engine::test {
namespace {

/// A white bowl whose floor is 30 m below sea level, inside a red rim that is 200 m high.
std::string bowl(const std::string& water) {
  return "format = 1\n[[body]]\nsize = 20000\nsea_level = 0\n"
         "layer = [{ amplitude = 0, input = 'distance', curve = [[200, -30], [600, 20], [700, 200]] }]\n"
         "surface = [{ color = '#d0d0d0' }, { color = '#ff0000', mask = { of = 'height', from = 12, to = 15 } }]\n"
         "water = [" +
         water + "]";
}

struct WaterPictures : RenderTest, testing::WithParamInterface<bool> {
  Picture draw(const World& world, const Coordinates& where, double altitude, const Attitude& attitude,
               const Lens& lens = {60, 96, 64}) {
    const Eye eye = eye_at(world.bodies[0], where, altitude, attitude, lens);
    Display display(world, pool, GetParam() ? LodOptions{.rule = LodOptions::Rule::implicit} : LodOptions{});
    display.transform().center_on({0, true}, eye.position, eye.body_from_eye);
    DrawList list = display.still(lens);
    list.body.appearance.clouds.reset();
    list.sun = world.bodies[0].ground.shape().body_from_local(where) * local_direction(180, 50);
    return GetParam() ? cast_picture(pool, list, {.samples = 1}) : renderer.picture(list);
  }
};
INSTANTIATE_TEST_SUITE_P(Renderers, WaterPictures, testing::Bool(),
                         [](const auto& row) { return row.param ? "RayCaster" : "OpenGL"; });

TEST_P(WaterPictures, ALakeHidesItsDeepBedAndReflectsItsBanks) {
  const World world = world_from(bowl("{ at = [0, 0], radius = 900, level = 10 }"));
  const glm::ivec3 deep = color_at(draw(world, {0, 0}, 50, {0, -90, 0}), 48, 32);
  EXPECT_LT(deep.r, 90);
  EXPECT_GT(deep.b, deep.r);
  // The shore is 520 m from the middle, and the water is 12 cm deep a meter from it.
  EXPECT_GT(color_at(draw(world, {519, 0}, 5, {0, -90, 0}), 48, 32).r, deep.r + 50);
  // The rim fills 16 degrees above the horizon, and its image as much below.
  const glm::ivec3 mirrored = color_at(draw(world, {0, 0}, 2, {0, 0, 0}), 48, 36);
  EXPECT_GT(mirrored.r, mirrored.b + 50);
}

TEST_P(WaterPictures, ADryBasinShowsItsFloorFromAboveAndFromInside) {
  const World flooded = world_from(bowl(""));
  const World dry = world_from(bowl("{ at = [0, 0], radius = 900, dry = true }"));
  EXPECT_LT(color_at(draw(flooded, {0, 0}, 50, {0, -90, 0}), 48, 32).r, 100);
  for (const double altitude : {2.0, 80.0}) {
    // Any one pixel may show a crack in the floor's pattern.
    const Picture picture = draw(dry, {0, 0}, altitude, {0, -90, 0});
    int red = 0;
    for (int x = 33; x < 63; ++x) red += color_at(picture, x, 32).r;
    EXPECT_GT(red / 30, 160) << altitude;
  }
}

TEST_P(WaterPictures, LightFadesUnderALake) {
  const World world = world_from(bowl("{ at = [0, 0], radius = 900, level = 10 }"));
  const auto overhead = [&](double depth) { return color_at(draw(world, {0, 0}, -depth, {0, 80, 0}), 48, 32).g; };
  EXPECT_GT(overhead(0.5), overhead(5) + 20);
  EXPECT_GT(overhead(5), overhead(30) + 20);
}

TEST_P(WaterPictures, ARiverNarrowerThanAPixelIsAnUnbrokenLine) {
  const World world = world_from(
      "format = 1\n[[body]]\nsize = 2e5\natmosphere = false\nregolith = 0\nsurface = [{ color = '#e0a060' }]\n"
      "layer = [{ kind = 'drainage', lakes = 0, relief = { distance = 0 } }]");
  const Ground& ground = world.bodies[0].ground;
  const std::vector<RiverLine> rivers = rivers_in(ground, Region::square(ground.shape(), {60000, 0}, 40000), 0.0);
  const RiverLine& river = *std::ranges::max_element(rivers, {}, &RiverLine::width);
  const Coordinates where = ground.shape().coordinates(river.points[0].site);
  // A pixel is three times as wide as the river. Wherever the river falls within it, a pixel nearby is tinted.
  const double pixel = 3.0 * river.width;
  const Lens lens{20, 48, 48};
  for (const double shift : {0.0, 0.25, 0.5, 0.75}) {
    const Picture picture = draw(world, {where.lat + shift * pixel, where.lon + shift * pixel},
                                 pixel * lens.focal_length(), {0, -90, 0}, lens);
    Range reds = Range::none();
    for (int y = 21; y < 28; ++y) {
      for (int x = 21; x < 28; ++x) reds.include(color_at(picture, x, y).r);
    }
    EXPECT_GT(reds.span(), 12) << shift;
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
