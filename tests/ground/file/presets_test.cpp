#include "support/encodings.h"
#include "support/errors.h"
#include "support/pyramids.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

std::string moon_body() {
  const std::string_view text = preset_text("moon");
  return std::string(text.substr(0, text.find("\n[[viewpoint]]")));
}

TEST(Extend, ListsAddToThePresetsAsIfItsFileHadThem) {
  const std::string more = R"(
[[body.layer]]
name = "volcano"
wavelength = 9000
mask = { of = "highland" }
[[body.surface]]
type = "snow"
color = "#ffffff"
mask = { of = "volcano" }
[[body.scatter]]
kind = "bush"
)";
  EXPECT_EQ(body_from("preset = 'moon'\nextend = true" + more).ground.hash(),
            world_from(moon_body() + more).bodies.front().ground.hash());
  EXPECT_EQ(body_from("preset = 'moon'\nextend = true").ground.hash(), preset_body("moon").ground.hash());
  EXPECT_EQ(body_from("preset = 'moon'\nextend = true\nlayer = { wavelength = 5 }").ground.definition().layers.size(),
            13);
}

TEST(Extend, AnEntryWithThePresetsNameChangesThatEntrysKeys) {
  const auto extended = [](const std::string& keys) {
    return body_from("preset = 'moon'\nextend = true\n[[body.layer]]\n" + keys).ground.hash();
  };
  const auto edited = [](const std::string& old, const std::string& replacement) {
    return world_from(replaced(moon_body(), old, replacement)).bodies.front().ground.hash();
  };
  EXPECT_EQ(extended("name = 'hills'\namplitude = 99"), edited("amplitude = 420", "amplitude = 99"));
  // The keys that only craters have are dropped when the kind changes.
  EXPECT_EQ(extended("name = 'craters'\nkind = 'dunes'"),
            edited("\"craters\"\nwavelength = 7000\namplitude = 620\noctaves = 13\ndensity = 3\nage = 0.9",
                   "\"dunes\"\nwavelength = 7000\namplitude = 620\noctaves = 13"));
}

TEST(Extend, TablesKeepThePresetsOtherKeys) {
  const Clouds clouds =
      body_from("preset = 'earthlike'\nextend = true\nclouds = { cover = 0.9 }").appearance.clouds.value();
  EXPECT_EQ(clouds.cover, 0.9);
  EXPECT_EQ(clouds.base, 4000);
  EXPECT_EQ(body_from("preset = 'earthlike'\nclouds = { cover = 0.9 }").appearance.clouds.value().base, 3000);
}

TEST(Presets, TakeAnotherShapeOrNoAir) {
  const Body earth = body_from("preset = 'earthlike'\nshape = 'wgs84'");
  EXPECT_EQ(earth.ground.shape().kind(), Shape::Kind::wgs84);
  EXPECT_EQ(earth.ground.definition().layers.size(), 20);
  EXPECT_TRUE(earth.normal_gravity);
  EXPECT_TRUE(body_from("preset = 'desert'\nsize = 9000").ground.shape().flat());
  EXPECT_EQ(body_from("preset = 'flat'\nradius = 1e6").ground.shape().radius(), 1e6);
  EXPECT_FALSE(body_from("preset = 'earthlike'\natmosphere = false").appearance.clouds);
}

TEST(Presets, TakeAnElevationLayerWithExtendOrWithout) {
  const Folder folder;
  const SamplePyramid pyramid(folder / "a.elev");
  const std::string layer = "\n[[body.layer]]\nkind = 'elevation'\nfile = '" + (folder / "a.elev").string() + "'";
  const Ground plain = body_from("radius = 1737400\nseed = 7" + layer).ground;
  const Ground replacing = body_from("preset = 'moon'" + layer).ground;
  const Ground extending = body_from("preset = 'moon'\nextend = true" + layer).ground;
  const Site inside = plain.shape().site(SamplePyramid::center);
  const Site outside = plain.shape().site({-20, 100});
  EXPECT_EQ(replacing.height(inside), plain.height(inside));
  EXPECT_EQ(replacing.height(outside), 0);
  EXPECT_EQ(replacing.surface(inside).type, SurfaceType::sand);
  EXPECT_NEAR(extending.height(inside), plain.height(inside), 1e-6);
  EXPECT_EQ(extending.height(outside), preset_body("moon").ground.height(outside));
  for (const std::string name : {"earthlike", "desert", "flat"})
    EXPECT_EQ(error_of([&] { body_from("shape = 'wgs84'\npreset = '" + name + "'" + layer); }), "(no error)");
}

TEST(Presets, EveryMessagePointsAtTheUsersOwnLine) {
  for (const auto& [keys, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"preset = 'moon'\n[[body.layer]]\nwavelength = 5", "line 4: these layers replace the preset's"},
           {"preset = 'moon'\nlayer = []", "extend = true"},
           {"radius = 1e6\nextend = true", "line 4: 'extend' adds to a preset"},
           {"preset = 'moon'\nextend = 1", "line 4: 'extend' must be true or false"},
           {"preset = 'moon'\nextend = true\nlayer = [3]", "line 5: 'layer' must be a table"},
           {"preset = 'moon'\nextend = true\n[[body.layer]]\nname = 'hills'\ngain = 7", "line 7: 'gain' is 7"},
           {"preset = 'moon'\nextend = true\n[[body.layer]]\nname = 'regolith'\nwavelength = 1",
            "line 5: in the layer 'regolith' of the preset moon: 14 octaves"},
           {"preset = 'moon'\nextend = true\n[[body.layer]]\nname = 'rocks'\nkind = 'fbm'",
            "line 3: in a key from the preset moon: 'rocks' has no mark"},
           {"preset = 'moon'\nextend = true\nlayer = [{ name = 'hills' },\n{ name = 'hills' }]", "line 6: two entries"},
           {"preset = 'moon'\n[[body]]\npreset = 'moon'", "line 5: in a key from the preset moon: two bodies"}}) {
    EXPECT_THAT(error_of([&text = keys] { body_from(text); }),
                AllOf(testing::StartsWith("test.toml, line "), HasSubstr(message)));
  }
}

TEST(Seeds, WrittenOutTheyGiveThePresetsGroundUnderAnyNames) {
  for (const std::string_view preset : preset_names) {
    for (const std::string& text : {std::string(preset_text(preset)), reseeded_preset(preset, -77)}) {
      const World world = world_from(text);
      std::string seeded = with_explicit_seeds(text, world.bodies);
      EXPECT_EQ(world_from(seeded).ground_hash(), world.ground_hash()) << preset;

      // The new names sort in another order, as the terms of sums would then do.
      int prefix = 99;
      const std::size_t own = preset == "system" ? world.bodies.size() - 1 : 0;
      for (const Layer& layer : world.bodies[own].ground.definition().layers) {
        const std::string name = "z" + std::to_string(prefix--) + "_" + layer.name;
        for (const std::string before : {"name = \"", "of = \"", "over = \"", "input = \"", "relief = \"", "rain = \""})
          seeded = replaced(seeded, before + layer.name + '"', before + name + '"');
        seeded = replaced(seeded, '"' + layer.name + ".mark", '"' + name + ".mark");
        for (const std::string before : {"{ ", ", "})
          seeded = replaced(seeded, before + layer.name + " = ", before + name + " = ");
      }
      for (std::size_t at = 0; (at = seeded.find("\nkind", seeded.find("[[body.scatter]]", at))) != std::string::npos;)
        seeded.insert(at, "\nname = 'rule'");
      const World renamed = world_from(seeded);
      EXPECT_EQ(renamed.ground_hash(), world.ground_hash()) << preset;
      EXPECT_THAT(renamed.bodies[own].ground.definition().layers.front().name, testing::StartsWith("z99_"));
      EXPECT_EQ(renamed.bodies[own].ground.definition().scatter.back().name, "rule");
    }
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
