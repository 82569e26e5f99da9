// Compares the OpenGL renderer, with each kind of mesh, against the ray caster.

#include "graphics/gl/scenes.h"
#include "graphics/scene/framing.h"
#include "support/ray_caster.h"

namespace stillpoint::engine::test {
namespace {

constexpr Lens test_lens{60, 320, 180};

/// Returns the fraction of the pixels of `one` whose depth is outside the range that `other` has within `pixels`.
double mismatch_fraction(const DepthPicture& one, const DepthPicture& other, int pixels) {
  int count = 0;
  for (int y = 0; y < one.height; ++y) {
    for (int x = 0; x < one.width; ++x) {
      Range around = Range::none();
      for (int j = std::max(y - pixels, 0); j <= std::min(y + pixels, one.height - 1); ++j) {
        for (int i = std::max(x - pixels, 0); i <= std::min(x + pixels, one.width - 1); ++i)
          around.include(other.at(i, j));
      }
      // On a surface that faces the eye, the error is along the ray.
      const double slack = pixels / test_lens.focal_length();
      count += one.at(x, y) >= around.low * (1 - slack) && one.at(x, y) <= around.high * (1 + slack) ? 0 : 1;
    }
  }
  return 1.0 * count / static_cast<double>(one.meters.size());
}

struct RendererAgreement : RenderTest {
  DrawList still_at(const World& world, std::string_view name, const LodOptions& options, OriginKind origin = {}) {
    const Viewpoint& viewpoint = *std::ranges::find(world.viewpoints, name, &Viewpoint::name);
    Display display(world, pool, options);
    display.transform().center_on(world.bodies[viewpoint.body].ground.shape(), viewpoint);
    display.set_origin(origin);
    display.set_for_sensors(true);
    DrawList list = display.still(test_lens);
    list.body.appearance.clouds.reset();
    list.sun = glm::normalize(list.eye.body_from_eye * glm::dvec3(0.6, 0.7, 0.4));
    return list;
  }
};

TEST_F(RendererAgreement, OverAForestTheDepthForSensorsIsThatOfTheRayCaster) {
  const World world = open_world("earthlike");
  for (const auto& [altitude, fov] : {std::pair(120.0, 60.0), {4000.0, 2.0}}) {
    const Eye eye = eye_at(world.bodies[0], {50.085, -122.3066}, altitude, {0, -90, 0}, {fov, 160, 120});
    Display display(world, pool);
    display.set_for_sensors(true);
    display.transform().center_on({0, true}, eye.position, eye.body_from_eye);
    const DrawList list = display.still(eye.lens);
    const DepthPicture drawn = renderer.depth(list);
    const DepthPicture cast = cast_depth(pool, list);
    int agreed = 0;
    for (std::size_t k = 0; k < cast.meters.size(); ++k)
      agreed += std::abs(drawn.meters[k] - cast.meters[k]) < cast.meters[k] / eye.lens.focal_length() ? 1 : 0;
    EXPECT_GT(agreed, 0.95 * 160 * 120) << altitude;
  }
}

TEST_F(RendererAgreement, GroundUnderALowSunIsEquallyBright) {
  const World world =
      world_from("format = 1\n[[body]]\nsize = 1e5\natmosphere = false\nsurface = [{ color = '#c0c0c0' }]");
  const Eye eye = eye_at(world.bodies[0], {0, 0}, 4000, {0, -90, 0}, {30, 32, 32});
  Display display(world, pool);
  display.set_for_sensors(true);
  display.transform().center_on({0, true}, eye.position, eye.body_from_eye);
  DrawList list = display.still(eye.lens);
  list.sun = local_direction(270, 1.5);
  const Picture drawn = renderer.picture(list);
  EXPECT_GT(drawn.rgb[drawn.index(16, 16)], 40);
  EXPECT_LT(difference(drawn, cast_picture(pool, list, {.samples = 1})), 1.0);
}

TEST_F(RendererAgreement, DepthsAgreeWithinThePixelErrorAndColorsAreAlike) {
  for (const auto& [preset, viewpoint] : {std::pair("earthlike", "valley"),
                                          {"earthlike", "summit"},
                                          {"earthlike", "orbit"},
                                          {"moon", "crater"},
                                          {"desert", "mesas"},
                                          {"flat", "lake"},
                                          {"terra", "gorge"}}) {
    const World world = open_world(preset);
    DepthPicture cast;
    const Picture plain =
        cast_picture(pool, still_at(world, viewpoint, {.rule = LodOptions::Rule::implicit}), {.samples = 1}, &cast);
    ASSERT_LT(std::ranges::count(cast.meters, HUGE_VALF), 0.95 * test_lens.width * test_lens.height);
    for (const LodOptions& options :
         {LodOptions{}, LodOptions{.rule = LodOptions::Rule::bintree, .triangles = 60000}}) {
      SCOPED_TRACE(testing::Message() << preset << " " << viewpoint << " " << static_cast<int>(options.rule));
      const DrawList list = still_at(world, viewpoint, options);
      const DepthPicture drawn = renderer.depth(list);
      const auto pixels = static_cast<int>(options.pixel_error);
      EXPECT_LT(mismatch_fraction(drawn, cast, pixels), 0.002);
      EXPECT_LT(mismatch_fraction(cast, drawn, pixels), 0.002);
      EXPECT_LT(difference(renderer.picture(list), plain), 12.0);
    }
  }
}

TEST_F(RendererAgreement, PlainFloatsWreckTheNearGroundAndTheSteppedOriginDoesNot) {
  const World world = open_world("earthlike");
  const DepthPicture floating = renderer.depth(still_at(world, "landing", {}));
  const DepthPicture stepped = renderer.depth(still_at(world, "landing", {}, OriginKind::stepped));
  EXPECT_NE(stepped.meters, floating.meters);
  EXPECT_LT(mismatch_fraction(stepped, floating, 1), 0.001);
  EXPECT_GT(mismatch_fraction(renderer.depth(still_at(world, "landing", {}, OriginKind::fixed)), floating, 1), 0.03);
}

using Bands = RenderTest;

TEST_F(Bands, SomeRowsOfAPictureAreThoseOfTheWholeInBothRenderers) {
  const World world = open_world("moon");
  const auto list_for = [&](const LodOptions& options) {
    Display display(world, pool, options);
    display.transform().center_on(world.bodies[0].ground.shape(), world.find_viewpoint("crater"));
    return display.still({60, 64, 120});
  };
  const DrawList patches = list_for({});
  const DrawList implicit = list_for({.rule = LodOptions::Rule::implicit});
  const auto expect_part = [](const Picture& whole, const Picture& band, const DepthPicture& depth,
                              const DepthPicture& band_depth) {
    ASSERT_EQ(std::pair(band.height, band_depth.height), std::pair(48, 48));
    Picture part(64, 48);
    std::copy_n(&whole.rgb[whole.index(0, 48)], part.rgb.size(), part.rgb.begin());
    EXPECT_LT(difference(part, band), 1.0);
    EXPECT_NEAR(band_depth.at(30, 47) / depth.at(30, 95), 1, 1e-3);
  };
  const Rows rows{48, 48};
  expect_part(renderer.picture(patches), renderer.picture(patches, {}, rows), renderer.depth(patches),
              renderer.depth(patches, rows));
  expect_part(cast_picture(pool, implicit, {.samples = 2}), cast_picture(pool, implicit, {.samples = 2}, nullptr, rows),
              cast_depth(pool, implicit), cast_depth(pool, implicit, rows));
}

}  // namespace
}  // namespace stillpoint::engine::test
