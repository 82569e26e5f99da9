#include "ground/query/signals.h"
#include "support/errors.h"
#include "support/folder.h"
#include "support/pictures.h"
#include "support/rivers.h"

namespace stillpoint::engine::test {
namespace {

double height_toward(const Ground& ground, const Coordinates& from, double bearing, double meters) {
  const Shape& shape = ground.shape();
  return ground.height(
      shape.moved(shape.site(from), shape.body_from_local(from) * local_direction(bearing, 0) * meters));
}

TEST(PlacedMask, FollowsTheDistanceFromAPlaceOrAPathAlsoAcrossTheAntimeridian) {
  const auto masked = [](const std::string& place) {
    return body_from("radius = 1e6\nlayer = [{ amplitude = 0, offset = 100, mask = { " + place +
                     ", from = 20000, to = 5000 } }]")
        .ground;
  };
  const Ground spot = masked("at = [89.9, 8]");
  const Ground line = masked("path = [[0, 170], [0, -170]]");
  for (const auto& [meters, height] : {std::pair(0.0, 100.0), {4900, 100}, {12500, 50}, {20100, 0}, {9e5, 0}}) {
    for (const double bearing : {0, 180}) {
      EXPECT_NEAR(height_toward(spot, {89.9, 8}, bearing, meters), height, 0.01);
      EXPECT_NEAR(height_toward(line, {0, 179}, bearing, meters), height, 0.01);
    }
  }
  EXPECT_NEAR(height_toward(line, {0, -170}, 90, 12500), 50, 0.01);
}

TEST(Landform, HasItsProfileAndLeavesThePresetsGroundAloneFarFromIt) {
  const Ground cone = body_from(
                          "size = 1e5\nlayer = [{ kind = 'landform', at = [0, 0], irregularity = 0, profile = [[0, "
                          "900], [1000, 1200], [9000, 0]] }]")
                          .ground;
  EXPECT_NEAR(height_toward(cone, {}, 10, 0), 900, 1);
  EXPECT_NEAR(height_toward(cone, {}, 70, 1000), 1200, 1);
  EXPECT_EQ(height_toward(cone, {}, 200, 9001), 0);
  const Ground ground = body_from(
                            "preset = 'terra'\nextend = true\nlayer = [{ kind = 'landform', at = [-15.98, 127.41], "
                            "profile = [[0, 2000], [12000, 0]] }]")
                            .ground;
  EXPECT_GT(height_toward(ground, {-15.98, 127.41}, 0, 0), height_toward(terra(), {-15.98, 127.41}, 0, 0) + 1500);
  for (int bearing = 0; bearing < 360; bearing += 30)
    EXPECT_EQ(height_toward(ground, {-15.98, 127.41}, bearing, 1e5),
              height_toward(terra(), {-15.98, 127.41}, bearing, 1e5));
}

TEST(Landform, ASmallOneInAPresetKeepsItsShape) {
  const Ground ground = body_from(
                            "preset = 'terra'\nextend = true\nlayer = [{ kind = 'landform', at = [38.003, 4.484], "
                            "profile = [[0, 60], [300, 0]], irregularity = 0 }]")
                            .ground;
  EXPECT_NEAR(height_toward(ground, {38.003, 4.484}, 0, 0) - height_toward(terra(), {38.003, 4.484}, 0, 0), 60, 3);
}

/// A wet plain that is 800 m high, with a landform before its drainage layer.
Ground drained_around(const std::string& landform) {
  return body_from(
             "radius = 1e6\nsea_level = 0\nlayer = [{ wavelength = 9e5, amplitude = 900, octaves = 2, offset = 800 }, "
             "{ kind = 'landform', " +
             landform + " }, { kind = 'drainage', relief = 0.2 }]")
      .ground;
}

TEST(Landform, RiversRunDownAVolcanoAndCutItsFlanks) {
  const Ground ground =
      drained_around("at = [10, 20], irregularity = 0, profile = [[0, 2500], [5000, 1200], [16000, 0]]");
  const Shape& shape = ground.shape();
  int outward = 0;
  int reaches = 0;
  for (const RiverLine& river : rivers_in(ground, Region::square(shape, {10, 20}, 16000), 0.0)) {
    const auto from_summit = [&](const Location& point) {
      return glm::distance(point.site.at, shape.site({10, 20}).at);
    };
    ++reaches;
    outward += from_summit(river.points.back()) > from_summit(river.points.front()) ? 1 : 0;
    EXPECT_LE(river.points.back().height, river.points.front().height);
  }
  EXPECT_GT(reaches, 10);
  EXPECT_GT(outward, 0.8 * reaches);
  Range ring = Range::none();
  for (int bearing = 0; bearing < 360; ++bearing) ring.include(height_toward(ground, {10, 20}, bearing, 6000));
  EXPECT_GT(ring.span(), 60);
}

TEST(Landform, ACanyonGathersARiverThatNeverClimbs) {
  const Ground ground =
      drained_around("path = [[10, 19], [10, 21]], irregularity = 0, profile = [[200, -400], [2500, 0]]");
  bool has_river = false;
  for (const RiverLine& river : rivers_in(ground, Region::square(ground.shape(), {10, 20}, 12000), 0.0)) {
    for (std::size_t k = 1; k < river.points.size(); ++k)
      ASSERT_LE(river.points[k].height, river.points[k - 1].height + 1e-6);
    has_river |= std::abs(ground.shape().coordinates(river.points.back().site).lat - 10) < 0.06;
  }
  EXPECT_TRUE(has_river);
  EXPECT_LT(height_toward(ground, {10, 20}, 0, 0),
            std::min(height_toward(ground, {10, 20}, 0, 4000), height_toward(ground, {10, 20}, 180, 4000)) - 200);
}

struct Stamps : testing::Test {
  [[nodiscard]] Ground stamped(const std::string& bytes, const std::string& keys = "") const {
    folder.write("a.png", bytes);
    return body_from("radius = 1e6\n[[body.layer]]\nkind = 'stamp'\nheightmap = '" + (folder / "a.png").string() +
                     "'\nat = [60, 180]\nextent = 2000\namplitude = 100\n" + keys)
        .ground;
  }

  Folder folder;
};

TEST_F(Stamps, TheTopOfThePictureFacesTheHeading) {
  const std::string ramp = gray_png(101, 101, [](int /*column*/, int row) { return 1 - row / 100.0; });
  const Ground north = stamped(ramp);
  const Ground east = stamped(ramp, "heading = 90\noffset = -50");
  EXPECT_NEAR(height_toward(north, {60, 180}, 0, 500), 75, 0.5);
  EXPECT_NEAR(height_toward(north, {60, 180}, 90, 500), 50, 0.5);
  EXPECT_NEAR(height_toward(east, {60, 180}, 270, 500), -25, 0.5);
  EXPECT_EQ(height_toward(north, {60, 180}, 0, 1001), 0);
}

TEST_F(Stamps, AGrayPictureSavedAsColorWorksAndAnyOtherGetsAClearError) {
  EXPECT_NEAR(height_toward(stamped(color_png(9, 9, [](int, int) { return Texel(51, 51, 51, 255); })), {60, 180}, 0, 0),
              20, 1e-6);
  const std::string good = gray_png(64, 64, [](int column, int row) { return column * row % 61 / 61.0; });
  std::string huge = good;
  huge[17] = 1;
  for (const auto& [bytes, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "no PNG"},
           {good.substr(0, good.size() / 2), "cut short"},
           {huge, "past the limit"},
           {gray_png(1, 1, [](int, int) { return 1; }), "too small"},
           {color_png(9, 9, [](int, int) { return Texel(9, 99, 9, 255); }), "has colors"},
           {color_png(9, 9, [](int, int) { return Texel(9); }), "transparent"}}) {
    EXPECT_THAT(error_of([&, &given = bytes] { return stamped(given); }),
                AllOf(HasSubstr("test.toml, line 6"), HasSubstr("a.png"), HasSubstr(message)));
  }
}

TEST(Landform, MistakesNameTheirLine) {
  for (const auto& [keys, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"profile = [[0, 9], [99, 0]]", "'at'"},
           {"at = [1, 2]\nprofile = [[0, 9], [99, 1]]", "must end at a height of 0"},
           {"at = [1, 2]\nprofile = [[0, 9], [9e6, 0]]", "keep them from 0"},
           {"path = [[0, 0], [0, 180]]\nprofile = [[0, 9], [99, 0]]", "between"}}) {
    EXPECT_THAT(error_of([&text = keys] { body_from("radius = 1e6\n[[body.layer]]\nkind = 'landform'\n" + text); }),
                AllOf(HasSubstr("test.toml, line "), HasSubstr(message)));
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
