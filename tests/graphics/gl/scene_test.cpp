// Whole worlds through the display system: objects, shadows, clouds, water and the other bodies.

#include <numeric>

#include "graphics/gl/scenes.h"
#include "graphics/scene/camera_controller.h"
#include "support/models.h"

namespace stillpoint::engine::test {
namespace {

struct Scene : RenderTest {
  void open(const std::string& keys) {
    folder.write("world.toml", "format = 1\n[[body]]\n" + keys);
    world = open_world((folder / "world.toml").string());
  }
  /// `sun` is given on the local east, north and up axes.
  DrawList view(const Coordinates& where, double altitude, const Attitude& attitude, const glm::dvec3& sun,
                double fov = 60) {
    const Body& body = world.bodies.front();
    Display display(world, pool);
    display.transform().center_on(body.ground.shape(), {.place = body.place(where, altitude), .attitude = attitude});
    display.set_sun(world.ephemeris().stars_from({}) * body.ground.shape().body_from_local(where) *
                    glm::normalize(sun));
    return display.still({fov, 120, 120});
  }

  Folder folder;
  World world;
};

double mean_brightness(const Picture& picture) {
  return std::accumulate(picture.rgb.begin(), picture.rgb.end(), 0.0) / static_cast<double>(picture.rgb.size());
}

TEST_F(Scene, AModelStandsUprightWithItsTextureTheRightWayRound) {
  Sign().save(folder);
  open("size = 1000\n[[object]]\nmodel = 'sign.gltf'\nat = [0, 0, 0]\nheading = 180");
  const DrawList list = view({0, -2}, 1, {}, {0, -1, 1});
  const Picture picture = renderer.picture(list);
  const auto strongest = [&](int x, int y, int channel) {
    const glm::ivec3 color = color_at(picture, x, y);
    return color[channel] > 100 && color[channel] > 2 * std::max(color[(channel + 1) % 3], color[(channel + 2) % 3]);
  };
  EXPECT_TRUE(strongest(30, 30, 0));
  EXPECT_TRUE(strongest(90, 30, 1));
  EXPECT_TRUE(strongest(30, 90, 2));
  EXPECT_NEAR(renderer.depth(list).at(60, 60), 2, 1e-3);
}

TEST_F(Scene, ThePublicModelsFillTheirBoxes) {
  const char* const data = std::getenv("STILLPOINT_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "STILLPOINT_TEST_DATA names no folder of public files";
  int count = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(std::filesystem::absolute(data) / "models")) {
    if (file.path().extension() != ".gltf" && file.path().extension() != ".glb") continue;
    SCOPED_TRACE(file.path());
    open("size = 1e5\n[[object]]\nat = [0, 0, 1000]\nheading = 180\nmodel = '" + file.path().string() + "'");
    const Object& object = world.objects.all().begin()->second;
    const glm::dvec3 center = object.motion.position - Position{};
    const double away = 60 * object.bounding_radius();
    const DrawList list = view({center.x, center.y - away}, center.z, {}, {0, -1, 1}, 2);
    const DepthPicture depth = renderer.depth(list);
    glm::ivec2 low(999);
    glm::ivec2 high(-1);
    for (int k = 0; k < 120 * 120; ++k) {
      const glm::ivec2 pixel(k % 120, k / 120);
      if (depth.at(pixel.x, pixel.y) > 2 * away) continue;
      low = glm::min(low, pixel);
      high = glm::max(high, pixel + 1);
    }
    EXPECT_NEAR(high.x - low.x, object.shape.size.x * list.eye.lens.focal_length() / away, 3);
    EXPECT_NEAR(high.y - low.y, object.shape.size.z * list.eye.lens.focal_length() / away, 3);
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST_F(Scene, ACentimeterObjectNearTheEyeIsAsSteadyAtThirtyAUAsAtTheOrigin) {
  const Lens lens{6, 200, 200};
  const glm::dmat3 axes = local_from_eye({25, -20, 10});
  std::vector<double> errors;
  for (const double distance : {0.0, 30 * 149597870700.0}) {
    open("radius = 1000\norbit = { semi_major_axis = 1e9 }\n[sun]\nradius = 1000");
    const Position place = Position{} + glm::dvec3(0.6, 0.64, 0.48) * distance;
    world.objects.add({.frame = Frame::system(),
                       .motion = {place, glm::quat_cast(axes)},
                       .shape = {.form = Form::box, .size = glm::dvec3(0.01)}});
    Display display(world, pool);
    display.set_sun(axes[2]);
    double worst = 0.0;
    for (int step = 0; step < 12; ++step) {
      // The eye moves a fifth of a pixel per step, and the centroid of the object's light must follow.
      const Position eye = place + axes * glm::dvec3(3e-5 * step, -1e-5 * step, 0.305);
      display.transform().center_on(Frame::system(), eye, axes);
      DrawList list = display.still(lens);
      list.background.reset();
      list.sun_radius = DrawList().sun_radius;
      const Picture picture = renderer.picture(list, {.samples = 4, .shadows = false});
      glm::dvec3 sum(0.0);
      for (int k = 0; k < 200 * 200; ++k) {
        const glm::ivec2 pixel(k % 200, k / 200);
        const double light = std::pow(color_at(picture, pixel.x, pixel.y).g / 255.0, 2.2);
        sum += glm::dvec3(glm::dvec2(pixel) - 99.5, 1) * light;
      }
      ASSERT_GT(sum.z, 100);
      const glm::dvec3 exact = (place - eye) * axes * (lens.focal_length() / 0.3);
      worst = std::max(worst, std::hypot(sum.x / sum.z - exact.x, sum.y / sum.z + exact.y));
    }
    errors.push_back(worst);
    RecordProperty(distance == 0.0 ? "at_origin" : "at_30_au", std::to_string(worst));
  }
  EXPECT_LT(errors[0], 0.25);
  EXPECT_NEAR(errors[1], errors[0], 0.01);
}

TEST_F(Scene, AnObjectAndAHillThrowShadowsAwayFromTheSunAlsoFromOutOfView) {
  for (const std::string caster :
       {"[[object]]\nshape = 'box'\nsize = [2, 400, 200]\nat = [-100, 0, 0]",
        "layer = [{ kind = 'flatten', path = [[-105, -200, 100], [-105, 200, 100]], width = 10, falloff = 20 }]"}) {
    open("size = 4000\n" + caster);
    // The shadow of an edge 100 m up ends below the eye.
    const DrawList list = view({0, 0}, 60, {0, -90}, {-1, 0, 1});
    const Picture with = renderer.picture(list);
    const Picture without = renderer.picture(list, {.shadows = false});
    EXPECT_LT(color_at(with, 20, 60).g, 0.6 * color_at(without, 20, 60).g) << caster;
    EXPECT_NEAR(color_at(with, 100, 60).g, color_at(without, 100, 60).g, 3) << caster;
  }
}

TEST_F(Scene, CloudsShowFromOrbitAndFromBelowAndDrift) {
  std::vector<Picture> above;
  std::vector<Picture> below;
  for (const std::string clouds : {"", "clouds = { cover = 0.8 }"}) {
    open("radius = 6371000\nsea_level = 100\natmosphere = {}\n" + clouds);
    above.push_back(renderer.picture(view({10, 10}, 1e7, {0, -90}, {0.3, 0, 1}, 40)));
    below.push_back(renderer.picture(view({10, 10}, 2, {0, 40}, {0, -1, 1})));
  }
  EXPECT_GT(mean_brightness(above[1]), mean_brightness(above[0]) + 30);
  EXPECT_GT(difference(below[1], below[0]), 10);
  world.time = world_time(300);
  EXPECT_GT(difference(renderer.picture(view({10, 10}, 2, {0, 40}, {0, -1, 1})), below[1]), 3);
}

TEST_F(Scene, WaterMovesWithTheClockAndASunsetIsRed) {
  open("radius = 6371000\nsea_level = 100\natmosphere = {}");
  const auto sea = [&] { return renderer.picture(view({0, 0}, 3, {0, -30}, {0, 1, 1})); };
  const Picture first = sea();
  EXPECT_EQ(difference(sea(), first), 0);
  world.time = world_time(0.5);
  EXPECT_GT(difference(sea(), first), 1);
  const glm::ivec3 glow = color_at(renderer.picture(view({0, 0}, 3, {}, {0, 1, 0.01})), 70, 57);
  EXPECT_GT(glow.r, glow.b + 60);
}

TEST_F(Scene, StarsShowByNightAndNotByDay) {
  open("radius = 6371000\natmosphere = {}");
  for (const double up : {-1.0, 1.0}) {
    DrawList list = view({0, 0}, 2, {0, 50}, {0, -1, up});
    const Picture starry = renderer.picture(list);
    list.background.reset();
    const Picture plain = renderer.picture(list);
    int stars = 0;
    for (std::size_t k = 1; k < plain.rgb.size(); k += 3) stars += static_cast<int>(starry.rgb[k] > plain.rgb[k] + 8);
    EXPECT_EQ(stars > 5, up < 0) << stars;
  }
}

TEST_F(Scene, APlanetIsInItsMoonsSkyAtItsTrueSizeAndTheGroundHidesIt) {
  world = open_world("system");
  Simulation simulation(world);
  Display display(world, pool);
  CameraController controller(world, simulation, display.transform());
  // Counts the pixels that the other bodies make bluer.
  const auto added = [&](const Viewpoint& viewpoint) {
    controller.go_to(viewpoint);
    controller.face(0);
    display.set_sun(world.ephemeris().stars_from(display.transform().frame()) *
                    display.transform().eye().body_from_eye[2]);
    DrawList list = display.still({4, 120, 120});
    list.background.reset();
    const Picture with = renderer.picture(list);
    list.distant_bodies.clear();
    const Picture without = renderer.picture(list);
    int count = 0;
    for (std::size_t k = 2; k < with.rgb.size(); k += 3) count += static_cast<int>(with.rgb[k] > without.rgb[k] + 12);
    return count;
  };
  const Viewpoint near_side = world.find_viewpoint("earthrise");
  const double radius = 6371e3 / 3.84e8 * Lens{4, 120, 120}.focal_length();
  EXPECT_NEAR(std::sqrt(added(near_side) / 3.1416), radius, 1.5);
  const Coordinates& where = near_side.place.where;
  EXPECT_EQ(
      added({.body = 1, .place = world.bodies[1].place({-where.lat, where.lon - std::copysign(180, where.lon)}, 1000)}),
      0);
}

}  // namespace
}  // namespace stillpoint::engine::test
