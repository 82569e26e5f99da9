// Cracks, seams and culling, in pixels.

#include "graphics/gl/scenes.h"
#include "support/executors.h"

namespace stillpoint::engine::test {
namespace {

using Terrain = RenderTest;

auto sky_pixels(const DepthPicture& depth) { return std::count(depth.meters.begin(), depth.meters.end(), HUGE_VALF); }

TEST_F(Terrain, NoBackgroundShowsThroughTheGroundEvenMidMorph) {
  ManualExecutor executor;
  const Body body =
      body_from("radius = 6371000\nlayer = [{ kind = 'ridged', wavelength = 9000, amplitude = 900, octaves = 16 }]");
  TerrainLod lod(body.ground, executor, {.pixel_error = 8});
  int morphing = 0;
  for (int frame = 0; frame < 90; ++frame) {
    // Down onto a cube's corner, and up again.
    const double altitude = 300.0 * std::pow(1.13, std::abs(frame - 60));
    const Eye eye = eye_at(body, {35.26, 45.001}, altitude, {11.0 * frame, -80}, {60, 640, 480});
    const DrawList list{body_parameters(body), eye, {0, 0, 1}, lod.update(eye, 0.07)};
    executor.run(30);
    for (const DrawnPatch& patch : list.terrain.patches) morphing += static_cast<int>(patch.stitch.morph < 1.0F);
    ASSERT_EQ(sky_pixels(renderer.depth(list)), 0) << frame;
  }
  EXPECT_GT(morphing, 200);
}

TEST_F(Terrain, CullingNeverChangesTheDepthPicture) {
  const std::string trench = "radius = 6371000\nlayer = [{ wavelength = 30000, amplitude = 1500, offset = -9000 }]";
  const std::string ellipsoid = "shape = 'wgs84'\nlayer = [{ kind = 'ridged', wavelength = 90000, amplitude = 2000 }]";
  const std::string peak =
      "radius = 6371000\nlayer = [{ amplitude = 0, input = 'distance', curve = [[0, 9000], [30000, 0]] }]";
  struct Case {
    Body body;
    Coordinates where;
    double altitude;
    Attitude attitude;
    double fov = 60;
  };
  for (const Case& c :
       {Case{body_from(trench), {10, 20}, 2, {40}}, Case{preset_body("earthlike"), {55.9, -106.4}, 2, {135}},
        Case{preset_body("moon"), {5, 5}, 2e6, {0, -75}}, Case{body_from(ellipsoid), {90, 0}, 500, {}},
        Case{body_from(ellipsoid), {0, 0}, 500, {}}, Case{body_from(peak), {0, -2.2}, 2, {90}, 5}}) {
    const Eye eye = eye_at(c.body, c.where, c.altitude, c.attitude, {c.fov, 160, 90});
    const DrawList culled = still(c.body, eye);
    const DrawList whole = still(c.body, eye, {.cull = false});
    const DepthPicture depth = renderer.depth(culled);
    EXPECT_EQ(depth.meters, renderer.depth(whole).meters);
    EXPECT_GT(culled.terrain.culled_horizon + culled.terrain.culled_view, 0);
    EXPECT_LT(culled.terrain.triangles, whole.terrain.triangles);
    EXPECT_GT(sky_pixels(depth), 0);
    // The peak is 245 km off, and the eye's own horizon 5 km.
    if (c.fov == 5) {
      EXPECT_NEAR(depth.at(80, 38), 237000, 8000);
    }
  }
}

TEST_F(Terrain, TheDepthPictureIsOfTheTrueGround) {
  const World world = open_world("desert");
  const Body& body = world.bodies.front();
  const Eye eye = eye_at(body, world.viewpoints.front().place.where, 30, {90, -15}, {60, 320, 180});
  const DepthPicture depth = renderer.depth(still(body, eye));
  Sampler sampler(body.ground);
  std::vector<double> pixels;
  for (int y = 0; y < 180; y += 3) {
    for (int x = 0; x < 320; x += 3) {
      if (depth.at(x, y) == HUGE_VALF) continue;
      const glm::dvec3 offset = ray_through(eye, x + 0.5, y + 0.5) * double{depth.at(x, y)};
      const Location hit = body.ground.shape().locate(eye.position + offset);
      pixels.push_back(std::abs(hit.height - sampler.height(hit.site)) * eye.lens.focal_length() / glm::length(offset));
    }
  }
  std::sort(pixels.begin(), pixels.end());
  ASSERT_GT(pixels.size(), 3000);
  EXPECT_LT(pixels[pixels.size() * 99 / 100], 2.0);
  EXPECT_LT(pixels.back(), 4.0);
}

TEST_F(Terrain, APictureDoesNotDependOnWhatItsTexturesHeldBefore) {
  const Body body = preset_body("earthlike");
  const DrawList list =
      still(body, eye_at(body, {42.56601, -60.49091}, 2, {258, -6}, {60, 320, 180}), {.pixel_error = 0.5});
  ASSERT_GT(list.terrain.patches.size(), 400) << "so many that a software renderer streams them";
  const RenderOptions options{.samples = 1};
  const Picture first = renderer.picture(list, options);
  EXPECT_EQ(difference(first, renderer.picture(list, options)), 0.0);
}

TEST_F(Terrain, ACubesEdgeShowsNoLine) {
  const Body body = body_from("radius = 6371000\nlayer = [{ wavelength = 50000, amplitude = 3000 }]");
  for (const double altitude : {5.0, 3000.0, 3e5}) {
    for (const double lat : {0.0, 30.0}) {
      // The edge at 45 degrees east runs down the middle of the picture.
      const Picture picture =
          renderer.picture(still(body, eye_at(body, {lat, 45}, altitude, {0, -90}, {40, 200, 400})));
      const auto step_at = [&](int x) {
        double sum = 0.0;
        for (int y = 0; y < 400; ++y) sum += std::abs(color_at(picture, x, y).r - color_at(picture, x - 1, y).r);
        return sum;
      };
      double usual = 0.0;
      for (int x = 80; x < 120; ++x) usual += step_at(x) / 40;
      for (int x = 98; x <= 102; ++x) EXPECT_LT(step_at(x), 1.4 * usual) << altitude << " " << lat;
    }
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
