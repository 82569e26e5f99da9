// A world's own materials, signals, imagery and scatter models, and clearings, through the public API.

#include <stillpoint/ray_caster.h>
#include <stillpoint/scatter_model.h>
#include <stillpoint/site.h>
#include <stillpoint/stillpoint_content.h>
#include <stillpoint/stillpoint_physics.h>

#include "api/physics/lab.h"
#include "support/models.h"
#include "support/pictures.h"

namespace stillpoint::test {
namespace {

using engine::Texel;
using engine::test::color_png;
using testing::AllOf;

struct Content : testing::Test {
  Content() { engine::test::Sign().save(folder); }

  [[nodiscard]] World open(const std::string& text) const {
    folder.write("w.toml", "format = 1\n[[body]]\n" + text);
    return World::open(folder / "w.toml");
  }

  engine::test::Folder folder;
};

TEST_F(Content, AMaterialHasItsNameDataAndFriction) {
  Lab lab(
      open("size = 10000\nsurface = [{ type = 'ice' }]\n[[material]]\nname = 'ice'\nfriction = 0.05\ncolor = "
           "'#c0e0ff'\ndata = 'slick'"));
  const Ground ground = lab.world.ground();
  const SurfaceType ice = ground.find_material("ice");
  EXPECT_EQ(ground.surface({3, 4}).type, ice);
  EXPECT_EQ(ground.materials().at(static_cast<int>(ice)).data, "slick");
  EXPECT_THROW(std::ignore = ground.find_material("lava"), NotFound);
  const ObjectId box = lab.world.add({.motion = at({0, 0, 0.5}, {5, 0, 0}), .mass = 10, .size = {2, 2, 1}});
  lab.world.advance(15);
  EXPECT_NEAR(lab.point(box).x, 5 * 5 / (2 * 0.05 * g), 0.5);
}

TEST_F(Content, ASignalIsWhatTheMasksRead) {
  const Ground ground = open(
                            "size = 2000\nlayer = [{ name = 'ore', field = true, wavelength = 200, octaves = 3 }]\n"
                            "surface = [{ type = 'grass', color = '#00ff00' }, { type = 'sand', color = '#ff0000', "
                            "mask = { of = 'ore', from = 0.2, to = 0.2001 } }]\n"
                            "scatter = [{ model = 'sign.gltf', mask = { of = 'ore', from = 0.2, to = 0.2001 } }]")
                            .ground();
  EXPECT_THAT(ground.signal_names(), testing::Contains("ore"));
  for (int k = 0; k < 300; ++k) {
    const Coordinates where{k * 3.1, k * -1.7};
    EXPECT_EQ(ground.surface(where).type == SurfaceType::sand, ground.signal("ore", where) > 0.2);
    EXPECT_EQ(ground.signal("height", where), ground.height(where));
  }
  const std::vector<ScatterInstance> found = ground.scatter({0, 0}, 400);
  EXPECT_GT(found.size(), 100);
  for (const ScatterInstance& one : found) ASSERT_GT(ground.signal("ore", ground.locate(one.position).where), 0.19);
  EXPECT_THAT(refusal_of([&] { return ground.signal("gold", {}); }), AllOf(HasSubstr("gold"), HasSubstr("ore")));
}

TEST_F(Content, ImageryLiesInItsBoxAcrossTheAntimeridianAndShowsWhatIsUnderItsHoles) {
  folder.write("a.png", color_png(40, 20, [](int column, int row) {
                 return row >= 10 ? Texel(0) : column < 20 ? Texel(255, 0, 0, 255) : Texel(0, 0, 255, 255);
               }));
  const Ground ground =
      open("radius = 1e6\nsurface = [{ color = '#00ff00' }, { image = 'a.png', bbox = [170, 0, -170, 10] }]").ground();
  using Color = std::array<float, 3>;
  EXPECT_EQ(ground.surface({7, 175}).color, (Color{1, 0, 0}));
  EXPECT_EQ(ground.surface({7, -175}).color, (Color{0, 0, 1}));
  EXPECT_EQ(ground.surface({2, 175}).color, (Color{0, 1, 0}));
  EXPECT_EQ(ground.surface({7, 0}).color, (Color{0, 1, 0}));
}

TEST_F(Content, AScatteredModelIsListedDrawnHitAndCollidedWith) {
  Lab lab(
      open("size = 2000\nscatter = [{ name = 'signs', model = ['sign.gltf', 'sign.gltf'], size = 4, spacing = 40, "
           "collider = 'box' }]"));
  const Ground ground = lab.world.ground();
  EXPECT_EQ(ground.scatter_rules().at(0).models.size(), 2);
  const std::vector<ScatterInstance> all = ground.scatter({0, 0}, 300);
  EXPECT_THAT(all, testing::Contains(testing::Field(&ScatterInstance::variant, 1)));
  const ScatterInstance& sign = all.at(0);
  EXPECT_EQ(sign.kind, ScatterKind::model);
  EXPECT_NEAR(sign.scale.z, 4, 1e-6);
  const std::vector<float> positions = scatter_model(ground, sign.rule, sign.variant).parts.at(0).positions;
  EXPECT_NEAR(std::ranges::max(positions), 1, 1e-6);
  const Vec3 ahead = sign.rotation * Vec3{0, 1, 0};
  const Position start = sign.position + ahead * 3 + Vec3{0, 0, 1};
  const Hit hit = lab.world.cast({.origin = start, .direction = ahead * -1});
  EXPECT_EQ(hit.id, sign.id);
  EXPECT_NEAR(hit.distance, 3, 0.01);
  const Camera camera{start, ground.rotation({}, {.heading = ground.attitude({}, sign.rotation).heading + 180}), 60, 9,
                      9};
  EXPECT_NEAR(RayCaster(lab.world).shoot(camera).depth.at(40), 3, 0.01);
  const ObjectId ball =
      lab.world.add({.motion = {.position = start, .velocity = ahead * -6}, .mass = 1, .radius = 0.3});
  lab.world.advance(2);
  EXPECT_GT(dot(lab.motion(ball).position - sign.position, ahead), 0.29);
}

TEST_F(Content, AlignTiltsAModelWithTheSlope) {
  const auto tilt = [&](double align) {
    const Ground ground =
        open(fmt::format("size = 2000\nlayer = [{{ kind = 'landform', at = [0, 0], irregularity = 0, profile = [[0, "
                         "400], [400, 200], [800, 0]] }}]\nscatter = [{{ model = 'sign.gltf', align = {} }}]",
                         align))
            .ground();
    const ScatterInstance one = ground.scatter({300, 0}, 30).at(0);
    return std::pair((one.rotation * Vec3{0, 0, 1}).z, ground.normal(ground.locate(one.position).where, 1).z);
  };
  EXPECT_NEAR(tilt(0).first, 1, 1e-6);
  EXPECT_NEAR(tilt(1).first, tilt(1).second, 0.01);
}

TEST_F(Content, BadModelsAndTexturesAreNamedWithTheirLineAndLimit) {
  folder.write("bad.glb", "glTF");
  folder.write("cut.png", color_png(64, 64, [](int column, int row) { return Texel(column * row); }).substr(0, 200));
  folder.write("wide.png", color_png(4097, 1, [](int, int) { return Texel(255); }));
  folder.write("red.png", color_png(2, 2, [](int, int) { return Texel(255, 0, 0, 255); }));
  std::string many;
  for (int k = 0; k < 17; ++k) many += fmt::format("[[material]]\nname = 'm{}'\n", k);
  for (const auto& [keys, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"scatter = [{ model = 'none.glb' }]", "none.glb"},
           {"scatter = [{ model = 'bad.glb' }]", "bad.glb"},
           {"scatter = [{ model = 'sign.gltf', scale = 500 }]", "limit of 200 m"},
           {"scatter = [{ model = 'sign.gltf', kind = 'rock' }]", "replaces 'kind'"},
           {"scatter = [{ model = 'sign.gltf', collider = 'bx' }]", "'box'"},
           {"[[material]]\nname = 'a'\ntexture = 'cut.png'", "cut short"},
           {"[[material]]\nname = 'a'\ntexture = 'sign.bin'", "no PNG or JPEG"},
           {"[[material]]\nname = 'a'\nnormal_map = 'wide.png'", "limit of 4096"},
           {"[[material]]\nname = 'a'\ntexture = 'red.png'", "#ff0000"},
           {many, "the limit is 16"},
           {"surface = [{ image = 'red.png' }]", "where it lies"},
           {"[[object]]\nlight = [{ range = 1e6 }]", "range"}}) {
    EXPECT_THAT(refusal_of([&, &text = keys] { return open("size = 2000\n" + text); }),
                AllOf(HasSubstr("w.toml, line"), HasSubstr(message)));
  }
}

const std::string forest =
    "size = 2000\nsurface = [{ type = 'forest', color = '#405828' }]\nscatter = [{ kind = 'conifer' }]\n";

TEST_F(Content, AClearingRemovesOneTreeOrAnAreaUntilItIsUndone) {
  World world = open(forest);
  const std::vector<ScatterInstance> trees = world.ground().scatter({0, 0}, 40);
  const Ray down{.origin = trees[0].position + Vec3{0.05, 0, 40}, .direction = {0, 0, -1}};
  const Hit hit = world.cast(down);
  ASSERT_EQ(hit.what, Hit::What::scatter);
  const EditId felled = world.clear({.where = hit.location.where, .instance = hit.id});
  EXPECT_EQ(world.ground().scatter({0, 0}, 40).size(), trees.size() - 1);
  EXPECT_NE(world.cast(down).id, hit.id);
  EXPECT_THROW(world.clear({.where = hit.location.where, .instance = hit.id}), NotFound);
  const EditId area = world.clear({{0, 0}, 41});
  EXPECT_THAT(world.ground().scatter({0, 0}, 40), testing::IsEmpty());
  EXPECT_EQ(world.ground().edit(area).kind, EditKind::clearing);
  world.undo(felled);
  world.undo(area);
  EXPECT_EQ(world.cast(down).id, hit.id);
}

TEST_F(Content, AFixedObjectClearsWhatWouldGrowThroughItForAsLongAsItIsThere) {
  const std::size_t natural = open(forest).ground().scatter({0, 0}, 19).size();
  World world = open(forest + "[[object]]\nname = 'deck'\nat = [0, 0, 1]\nsize = [40, 40, 2]");
  EXPECT_GT(natural, 5);
  EXPECT_THAT(world.ground().scatter({0, 0}, 19), testing::IsEmpty());
  EXPECT_THAT(world.ground().scatter({0, 40}, 12), testing::Not(testing::IsEmpty()));
  EXPECT_THAT(world.ground().edits(), testing::IsEmpty());
  world.set_motion(world.find_object("deck"), at({0, 0, 60}));
  EXPECT_EQ(world.ground().scatter({0, 0}, 19).size(), natural);
  world.set_motion(world.find_object("deck"), at({0, 0, 1}));
  world.remove(world.find_object("deck"));
  EXPECT_EQ(world.ground().scatter({0, 0}, 19).size(), natural);
}

TEST_F(Content, CReachesMaterialsSignalsEditsLightsAndSaves) {
  std::ignore = open("size = 2000\nscatter = [{ model = 'sign.gltf' }]\n[[material]]\nname = 'ice'");
  stillpoint_world* world = nullptr;
  ASSERT_EQ(stillpoint_world_open((folder / "w.toml").c_str(), nullptr, &world), STILLPOINT_OK);
  std::int32_t ice = 0;
  ASSERT_EQ(stillpoint_find_material(world, 0, "ice", &ice), STILLPOINT_OK);
  const stillpoint_brush brush{.size = sizeof brush, .radius = 2, .amount = 1, .surface = &ice};
  stillpoint_stroke stroke{sizeof stroke};
  ASSERT_EQ(stillpoint_add_stroke(world, &brush, &stroke), STILLPOINT_OK);
  ASSERT_EQ(stroke.material_count, 7);
  EXPECT_GT(stroke.added[ice], 2);
  const stillpoint_clearing clearing{.size = sizeof clearing, .radius = 30};
  std::uint64_t edit = 0;
  EXPECT_EQ(stillpoint_add_clearing(world, &clearing, &edit), STILLPOINT_OK);
  const stillpoint_light light{.size = sizeof light, .range = 7};
  stillpoint_object object{.size = sizeof object, .lights = &light, .light_count = 1};
  stillpoint_id id{};
  ASSERT_EQ(stillpoint_add_object(world, &object, &id), STILLPOINT_OK);
  EXPECT_EQ(stillpoint_world_save(world, (folder / "a.db").c_str()), STILLPOINT_OK);
  stillpoint_world_close(world);

  ASSERT_EQ(stillpoint_world_load((folder / "a.db").c_str(), nullptr, nullptr, &world), STILLPOINT_OK);
  ASSERT_EQ(stillpoint_get_object(world, id, &object), STILLPOINT_OK);
  ASSERT_EQ(object.light_count, 1);
  EXPECT_TRUE(object.lights->range == 7 && object.lights->color[2] == 1);
  const stillpoint_coordinates center{};
  double height = 0;
  EXPECT_EQ(stillpoint_signals(world, 0, "height", &center, 1, &height), STILLPOINT_OK);
  EXPECT_NEAR(height, 1, 0.01);
  EXPECT_EQ(stillpoint_signals(world, 0, "ore", &center, 1, &height), STILLPOINT_NOT_FOUND);
  std::string seen;
  stillpoint_edits(
      world, 0,
      [](void* text, const stillpoint_edit* one) {
        *static_cast<std::string*>(text) += fmt::format("{}:{} ", one->id, one->kind);
      },
      &seen);
  stillpoint_materials(
      world, 0, [](void* text, const stillpoint_material* one) { *static_cast<std::string*>(text) += one->name[0]; },
      &seen);
  stillpoint_scatter_rules(
      world, 0,
      [](void* text, const stillpoint_scatter_rule* one) { *static_cast<std::string*>(text) += one->models[0]; },
      &seen);
  EXPECT_EQ(seen, "1:1 2:2 sgfssrisign.gltf");
  stillpoint_model_part part{sizeof part};
  std::size_t parts = 0;
  EXPECT_EQ(stillpoint_rule_model(world, 0, 0, 0, &part, 1, &parts, nullptr), STILLPOINT_OK);
  EXPECT_EQ(part.index_count, 6);
  EXPECT_EQ(part.texture_height, 2);
  stillpoint_world_close(world);
}

TEST_F(Content, ASiteNumbersTheRulesOfScatterAsTheFileDoes) {
  const World world =
      open("size = 2000\nscatter = [{ kind = 'rock', size = [0.1, 3], exponent = 3 }, { model = 'sign.gltf' }]");
  std::set<std::pair<ScatterKind, int>> seen;
  for (const SiteInstance& one : Site(world, {0, 0}).scatter(80)) seen.emplace(one.kind, one.rule);
  EXPECT_EQ(seen, (std::set<std::pair<ScatterKind, int>>{{ScatterKind::rock, 0}, {ScatterKind::model, 1}}));
}

TEST_F(Content, AChangeLeavesAModelWhereItIs) {
  Lab lab(open("size = 2000"));
  const Object sign{.motion = at({0, 0, 5}), .model = "sign.gltf"};
  const ObjectId id = lab.world.add(sign);
  const Vec3 before = lab.point(id);
  lab.world.change(id, sign);
  EXPECT_THAT(lab.point(id), IsNear(before, 1e-4));
  const ObjectId lamp = lab.world.add({.motion = at({0, 0, 20}), .mobility = Mobility::kinematic, .parent = id});
  Object larger = sign;
  larger.scale = 3;
  lab.world.change(id, larger);
  EXPECT_THAT(lab.point(id), IsNear(Vec3{0, 0, 8}, 1e-4));
  EXPECT_THAT(lab.point(lamp), IsNear(Vec3{0, 0, 20}, 1e-4));
}

TEST_F(Content, AMessageCutsALongNameBetweenCharacters) {
  const std::string start(63, 'a');
  EXPECT_THAT(refusal_of([&] { return open("size = 2000\n'" + start + "é' = 1"); }), HasSubstr(start + "'"));
}

}  // namespace
}  // namespace stillpoint::test
