#include "formats/text/encoding.h"
#include "ground/file/outline.h"
#include "support/encodings.h"
#include "support/errors.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

std::string error_in(const std::string& text) {
  return error_of([&] { world_from(text); });
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int k = 0; k < count; ++k) all += text;
  return all;
}

TEST(WorldFile, OnlyTheFormatAndASizeAreRequired) {
  const World world = world_from("format = 1\n[[body]]\nradius = 100\n[[body.layer]]\n[[viewpoint]]\n");
  EXPECT_EQ(world.bodies.front().ground.shape().radius(), 100);
  EXPECT_FALSE(world.bodies.front().appearance.atmosphere);
  EXPECT_NEAR(world.bodies.front().altitude(world.viewpoints.front().place.position), 2, 1e-4);
}

TEST(WorldFile, BodiesAndViewpointsHaveTheirKeys) {
  const World world = world_from(R"(format = 1
    body = [{ name = "a", shape = "wgs84", sea_level = 30, gravity = 3, layer = [{ amplitude = 0, offset = -50 }] },
            { name = "b", shape = "plane", size = 500, parent = "a", position = [7.5e12, 0, 0] }]
    viewpoint = [{ name = "afloat", at = [90, 8, 2], heading = 90 }, { name = "low", at = [90, 0, 2], above = "datum" },
                 { name = "there", body = "b", position = [1, 2, 3] }])");
  const Shape& earth = world.bodies[0].ground.shape();
  EXPECT_NEAR(earth.locate(world.find_viewpoint("afloat").place.position).height, 32, 1e-4);
  EXPECT_NEAR(earth.locate(world.find_viewpoint("low").place.position).height, 2, 1e-4);
  EXPECT_EQ(world.find_viewpoint("afloat").place.where.lon, 8);
  EXPECT_EQ(world.find_viewpoint("there").body, 1);
  EXPECT_EQ(world.bodies[1].parent, 0);
  EXPECT_EQ((world.bodies[1].frame.origin - Position{}).x, 7.5e12);
  EXPECT_THAT(error_of([&] { return world.find_body("c"); }), HasSubstr("choose from a, b"));
}

TEST(WorldFile, EveryEncodingAndLineEndingGivesTheSameGround) {
  const std::string text(preset_text("flat"));
  const std::uint64_t hash = world_from(text).ground_hash();
  for (const std::string& bytes : saved_forms(text)) EXPECT_EQ(world_from(bytes).ground_hash(), hash);
  std::vector<std::pair<std::string, std::string>> others = wide_forms(text);
  others.emplace_back("WINDOWS-1252", "# Z\xFCrich\n" + text);
  for (const auto& [name, bytes] : others) {
    std::istringstream stream(bytes);
    EXPECT_EQ(read_world(stream, "", available_simd().back(), read_model_file, named_encoding(name, "")).ground_hash(),
              hash)
        << name;
    EXPECT_THAT(error_in(bytes), AllOf(HasSubstr("line 1: "), HasSubstr("is not UTF-8")));
  }
}

TEST(WorldFile, AMistakeGivesTheFileTheLineAndTheFix) {
  const std::string body = "format = 1\n[[body]]\nradius = 1e6\n\n";
  const std::string layer = "format = 1\n[[body]]\nradius = 1e6\n[[body.layer]]\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {body + "seed = = 3", "key = value"},
      {body + "name = “home”", "straight quotes"},
      {body + R"(name = "C:\data\alps.elev")", "single quotes"},
      {body + "layer = [{file = 'alps.elev'}]", "add kind = \"elevation\""},
      {body + "gravity = 9,81", "decimal point"},
      {body + "radius = 5", "once for each key"},
      {body + "sea_levle = 0", "did you mean 'sea_level'"},
      {body + "gravity = \"9.81\"", "must be a number, not text"},
      {body + "x = 0", "its keys are radius, name"},
      {body + "[[body.viewpoint]]", "write [[viewpoint]]"},
      {body + "gravity = nan", "not finite"},
      {body + "sea_level = 32001", "-32000 to 32000"},
      {body + "seed = 1.5", "whole number"},
      {body + "shape = \"sphear\"", "did you mean 'sphere'"},
      {body + "size = 1000", "shape = \"plane\""},
      {body + "position = [1, 2]", "give 3"},
      {body + "parent = \"nobody\"", "no body 'nobody'"},
      {body + "layer = 3", "must be a table"},
      {body + "surface = [{ color = \"red\" }]", "hexadecimal"},
      {body + "atmosphere = { haze = -1 }", "from 0"},
      {"format = 1\n[[body]]\nradius = 1e6\n[[viewpoint]]\nat = [91, 0, 2]", "-90 to 90"},
      {"format = 1\n\n\n[[body]]\nradius = 99", "100 to 100000000"},
      {"format = 1\n\n\n[[body]]\nsize = 100000001", "100 to 100000000"},
      {"format = 1\n\n\n[[body]]\nraduis = 1000", "did you mean 'radius'"},
      {"format = 1\n\n\n\n[[body]]", "lacks 'radius'"},
      {"\n\n\n\nformat = 2\nnew_key = 1", "update Stillpoint"},
      {"format = 1\n\n\n\n[[body]]\nradius = 1e6\nlayer = [{ offset = 31000, wavelength = 1e5, amplitude = 9000 }]",
       "±32000"},
      {"format = 1\n\n\n\n[[body]]\nradius = 100\nlayer = [{ offset = -200 }]", "center"},
      {layer + "kind = \"riged\"", "did you mean 'ridged'"},
      {layer + "octaves = 33", "1 to 32"},
      {layer + "octaves = 30", "4 mm"},
      {layer + "wavelength = 0.0039", "0.004"},
      {layer + "amplitude = inf", "not finite"},
      {layer + "wind = 10", "kind fbm"},
      {layer + "name = \"height\"", "taken"},
      {layer + "mask = { of = \"hieght\" }", "did you mean 'height'"},
      {layer + "mask = { of = \"height\", from = 1 }", "set them apart"},
      {layer + "curve = [[1, 0], [0, 1]]", "must rise"},
      {layer + "warp = { amplitud = 1 }", "did you mean 'amplitude'"},
      {layer + "x = " + repeated("[", 100000), "nesting"},
      {layer + repeated("a.", 100000) + "a = 1", "nesting"},
  };
  for (const auto& [text, fix] : cases) {
    EXPECT_THAT(error_in(text), AllOf(HasSubstr("test.toml, line 5: "), HasSubstr(fix))) << text.substr(0, 200);
  }
  EXPECT_THAT(error_in(""), AllOf(HasSubstr("line 1"), HasSubstr("format = 1")));
  EXPECT_THAT(error_in("format = 1"), AllOf(HasSubstr("test.toml, line 1"), HasSubstr("[[body]]")));
}

TEST(WorldFile, LimitsOnCountsAndSizeAreExact) {
  const std::string layers = "format = 1\n[[body]]\nradius = 1e6\n" + repeated("[[body.layer]]\namplitude = 1\n", 64);
  EXPECT_EQ(error_in(layers), "(no error)");
  EXPECT_THAT(error_in(layers + "[[body.layer]]\n"), AllOf(HasSubstr("line 132"), HasSubstr("limit is 64")));
  EXPECT_THAT(error_in(layers + repeated(std::string(1 << 20, '#') + "\n", 64)), HasSubstr("64 MiB"));
  EXPECT_EQ(
      error_in("format = 1 # " + repeated("[.", 40) + "\n[[body]]\nradius = 1e6\nname = '" + repeated("[.", 40) + "'"),
      "(no error)");
}

/// Entries after this are parsed a few at a time.
const std::string mebibyte_comment = std::string(1 << 20, '#') + "\n";

std::string many_entries(bool in_braces, int count) {
  std::string layers;
  std::string objects;
  for (int k = 0; k < count; ++k) {
    const std::string at = "at = [" + std::to_string(k * 0.01) + ", 2]";
    const std::string pad = "kind = 'flatten'|" + at + "|radius = 9|height = " + std::to_string(k);
    for (const auto& [list, header, keys] :
         {std::tuple(&layers, "[[body.layer]]", k % 1000 == 500 ? "name = 'flatten" + std::to_string(k) + "'" : pad),
          std::tuple(&objects, "[[ object ]] # ]", at + "|data = \"\"\"\n[[object]] } \\\"\"\"\"\"")}) {
      *list +=
          in_braces ? "{ " + replaced(keys, "|", ", ") + " },\n" : header + ("\n" + replaced(keys, "|", "\n")) + "\n";
    }
  }
  const std::string body = "[[body]]\npreset = 'moon'\nextend = true\n";
  return std::string("format = 1\n") +
         (in_braces ? "object = [" + objects + "]\n" + body + "layer = [" + layers + "]\n" : body + layers + objects);
}

TEST(WorldFile, ALargeFileIsParsedInPartsAndGivesTheSameWorld) {
  for (const bool in_braces : {false, true}) {
    const std::string text = many_entries(in_braces, 2000);
    const World whole = world_from(text);
    const World parts = world_from(mebibyte_comment + text);
    EXPECT_EQ(parts.ground_hash(), whole.ground_hash());
    EXPECT_EQ(parts.edits.size(), 1998);
    ASSERT_EQ(parts.objects.all().size(), 2000);
    for (const auto& [id, object] : parts.objects.all()) {
      EXPECT_EQ(object.motion.position, whole.objects.at(id).motion.position);
      EXPECT_EQ(object.data, "[[object]] } \"\"");
    }
    EXPECT_LT(world_file::outline_of(mebibyte_comment + text, "").text.size() - mebibyte_comment.size(),
              text.size() / 10);

    // Mistakes keep their lines, both in the parts and after them.
    for (const std::string& wrong :
         {replaced(text, "height = 1700", "height = = 1"), replaced(text, "height = 1700", "hieght = 1"),
          replaced(text, "'flatten1500'", "7"), text + "[[viewpoint]]\nfov = 0"}) {
      EXPECT_THAT(error_in(mebibyte_comment + wrong), AllOf(HasSubstr("test.toml, line "), error_in("\n" + wrong)));
    }
  }
  EXPECT_THAT(error_in(mebibyte_comment + many_entries(false, 3) + "[object.sail]\n"), HasSubstr("unknown key 'sail'"));
}

TEST(WorldFile, TooManyValuesAreRejectedBeforeParsing) {
  const std::string body = "format = 1\n[[body]]\nradius = 1e6\n";
  const std::string numbers = "[" + repeated("1,", 400000) + "]\n";
  EXPECT_THAT(error_in(body + repeated("[[body.layer]]\ncurve = " + numbers, 6)), HasSubstr("2,000,000 values"));
  EXPECT_THAT(error_in(body + "[[object]]\nat = [" + repeated("[],", 1000000) + "]"),
              HasSubstr("line 4: this entry is past"));
}

TEST(WorldFile, DamagedFilesGiveFiniteGroundOrAnErrorWithALine) {
  Random random(1);
  const std::string letters = "0123456789-e.\"[]{}=,\n";
  for (int round = 0; round < 400; ++round) {
    std::string text(preset_text(preset_names[round % preset_names.size()]));
    text[text.find_first_of("0123456789[", random.bits() % (text.size() - 20))] =
        letters[random.bits() % letters.size()];
    const std::string error = error_of([&] {
      const Ground ground = world_from(text).bodies.front().ground;
      const double height = ground.height(ground.shape().site(random_coordinates(ground.shape(), random)));
      EXPECT_TRUE(height >= ground.height_bounds().low && height <= ground.height_bounds().high);
    });
    ASSERT_THAT(error, testing::AnyOf("(no error)", HasSubstr("test.toml, line ")));
  }
}

TEST(Presets, EachHasViewpointsAboveTheSurfaceAndTakesAnotherSeed) {
  for (const std::string_view name : preset_names) {
    const World world = open_world(std::string(name));
    EXPECT_GE(world.viewpoints.size(), 3) << name;
    for (const Viewpoint& viewpoint : world.viewpoints)
      EXPECT_GT(world.bodies[viewpoint.body].altitude(viewpoint.place.position), 1);
    const World other = world_from(reseeded_preset(name, -77));
    EXPECT_EQ(other.bodies.front().ground.definition().seed, -77);
    EXPECT_NE(other.ground_hash(), world.ground_hash());
  }
  EXPECT_EQ(preset_body("flat").ground.shape().radius(), 150000);
  EXPECT_THAT(error_of([] { open_world("mars"); }), HasSubstr("earthlike, moon"));
}

TEST(WorldFile, MistakesInScatterCloudsAndModelsNameTheLineAndTheFix) {
  for (const auto& [keys, words] : std::map<std::string, std::string>{
           {"scatter = [{ kind = 'conifir' }]", "conifer"},
           {"scatter = [{ kind = 'rock', spacing = 1, size = 20 }]", "'spacing' of at least 2.5"},
           {"scatter = [{ kind = 'rock' }, { kind = 'rock' }]", "a 'name' or a 'seed'"},
           {"scatter = [{ kind = 'rock', mask = { of = 'ore', from = 0, to = 1 } }]",
            "no earlier layer is named 'ore'"},
           {"clouds = {}", "atmosphere"},
           {"preset = 'mars'", "earthlike"},
           {"[[object]]\nat = [0, 0]\nmodel = 'lost.glb'", "lost.glb"},
           {"[[object]]\nat = [0, 0]\nscale = 2", "'model'"}}) {
    EXPECT_THAT(error_of([&, &keys = keys] { body_from("radius = 1e6\n" + keys); }),
                AllOf(HasSubstr("test.toml, line "), HasSubstr(words)));
  }
}

TEST(Presets, ABodyTakesAPresetsKeysButForItsOwn) {
  EXPECT_EQ(body_from("preset = 'moon'").ground.hash(), preset_body("moon").ground.hash());
  EXPECT_EQ(body_from("preset = 'moon'\nradius = 5000").ground.shape().radius(), 5000);
  const Ground padded =
      body_from("preset = 'earthlike'\n[[body.layer]]\nkind = 'flatten'\nat = [1, 2]\nradius = 9\nheight = 70").ground;
  const Site elsewhere = padded.shape().site({46.5, 8});
  EXPECT_EQ(padded.height(padded.shape().site({1, 2})), 70);
  EXPECT_EQ(padded.height(elsewhere), preset_body("earthlike").ground.height(elsewhere));
  const World system = open_world("system");
  const Frame farthest{static_cast<int>(system.find_body("frost")), true};
  EXPECT_NEAR(glm::length(system.ephemeris().to_sun(farthest, {})) / 149597870700.0, 30, 0.1);
}

}  // namespace
}  // namespace stillpoint::engine::test
