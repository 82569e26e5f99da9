#include <stillpoint/ray_caster.h>
#include <stillpoint/server.h>

#include "api/physics/lab.h"
#include "net/client/players.h"
#include "support/models.h"
#include "support/pictures.h"

namespace stillpoint::test {
namespace {

const std::string camp = R"(format = 1
viewpoint = [{ at = [10, 20, 0] }]
[[body]]
radius = 1000000
layer = [{ wavelength = 900, amplitude = 8, octaves = 5 }, { kind = 'flatten', at = [10.1, 20], radius = 9 }]
surface = [{ type = 'forest', color = '#405828' }]
scatter = [{ kind = 'conifer', spacing = 20 }]
[[object]]
name = 'hut'
at = [10.005, 20, 1]
size = [3, 3, 2]
)";

struct Saves : Clients {
  Saves() { folder.write("w.toml", camp); }

  /// Returns the place that is some meters north of the viewpoint.
  static Coordinates north(double meters) { return {10 + meters / 1e6 * 180 / pi, 20}; }

  engine::test::Folder folder;
  std::string file = folder / "w.toml";
  std::string saved = folder / "game.db";
};

TEST_F(Saves, ATrenchAndAFelledTreeAreTheSameInThePictureTheRaysThePhysicsAndASecondClient) {
  World world = World::open(file);
  const Ground natural = world.ground();
  const Coordinates end = north(30);
  world.clear({north(15), 25});
  double dug = 0;
  for (int meters = 8; meters <= 40; ++meters)
    dug += world.brush({north(meters), 5, -0.4 * std::min((meters - 7) / 12.0, 1.0)})
               .removed[static_cast<int>(SurfaceType::forest)];
  const double floor = world.ground().height(end);
  ASSERT_LT(floor, natural.height(end) - 1.5);
  EXPECT_GT(dug, 200);

  Object buggy{.motion = world.ground().motion(north(0), 1), .mass = 1000, .size = {1.6, 3.6, 0.6}, .name = "buggy"};
  for (const double x : {-0.7, 0.7}) {
    for (const double y : {-1.3, 1.3}) buggy.wheels.push_back({.position = {x, y, -0.55}, .drive = 400});
  }
  const ObjectId car = world.add(buggy);
  const auto place_of = [&](const World& own) { return own.ground().locate(own.state(car).motion.position); };
  for (int k = 0; k < 1800 && place_of(world).where.lat < north(26).lat; ++k) {
    world.set_control(car, {.throttle = std::clamp(3 - length(world.state(car).motion.velocity), 0.0, 1.0)});
    world.advance(step);
  }
  world.set_control(car, {.brake = 1});
  world.advance(5);
  const Location parked = place_of(world);
  ASSERT_LT(parked.height, natural.height(parked.where)) << "the whole chassis is below the old ground";

  const ScatterInstance tree = world.ground().scatter(north(70), 25).at(0);
  const Vec3 up = natural.rotation(end) * Vec3{0, 0, 1};
  const Ray at_tree{.origin = tree.position + up * 60, .direction = up * -1};
  ASSERT_EQ(world.cast(at_tree).id, tree.id);
  const EditId felled = world.clear({.where = world.cast(at_tree).location.where, .instance = tree.id});
  world.save(saved);

  const auto expect_agreement = [&](const World& other) {
    EXPECT_EQ(other.ground().hash(), world.ground().hash());
    EXPECT_EQ(other.ground().height(end), floor);
    const Position above = natural.position(north(34), 20);
    const double depth = 20 + natural.height(north(34)) - world.ground().height(north(34));
    EXPECT_NEAR(other.cast({.origin = above, .direction = up * -1}).distance, depth, 0.003);
    EXPECT_NEAR(other.cast(at_tree).distance, 60, 0.01);
    RayCaster caster(other);
    const auto depth_below = [&](const Position& eye) {
      return caster.shoot({eye, natural.rotation(end, {.pitch = -90}), 10, 9, 9}).depth.at(40);
    };
    EXPECT_NEAR(depth_below(above), depth, 0.05);
    EXPECT_NEAR(depth_below(at_tree.origin), 60, 0.1);
    EXPECT_LT(distance(other.state(car).motion.position, world.state(car).motion.position), 0.02);
  };
  expect_agreement(world);
  World loaded = World::load(saved);
  EXPECT_EQ(loaded.find_object("buggy"), car);
  EXPECT_EQ(loaded.ground().edits(), world.ground().edits());
  EXPECT_EQ(loaded.time(), world.time());
  loaded.advance(3);
  expect_agreement(loaded);
  loaded.undo(felled);
  EXPECT_EQ(loaded.cast(at_tree).id, tree.id);

  engine::test::Process server(folder, "'" STILLPOINT_PROGRAM "' serve w.toml --db game.db --listen 127.0.0.1:0");
  Player& digger = join(server.url(), {.name = "Ada"});
  const Player& second = join(server.url(), {.name = "Bo"});
  ASSERT_TRUE(until([&] { return second.world().contains(car); }));
  frames(30);
  EXPECT_EQ(second.world().ground().height(end), floor);
  EXPECT_NEAR(second.world().cast(at_tree).distance, 60, 0.01);
  EXPECT_NEAR(
      RayCaster(second.world()).shoot({at_tree.origin, natural.rotation(end, {.pitch = -90}), 10, 9, 9}).depth.at(40),
      60, 0.1);
  EXPECT_LT(distance(second.place(car), world.state(car).motion.position), 0.02);

  const Brush more{north(36), 2, -0.5, 0.5, SurfaceType::sand};
  const ClientEvent done = answer(digger, digger.brush(more));
  ASSERT_EQ(done.status, 200) << done.text;
  EXPECT_EQ(done.removed, world.brush(more).removed);
  EXPECT_TRUE(until([&] { return second.world().ground().height(north(36)) == world.ground().height(north(36)); }));
  EXPECT_EQ(second.world().ground().surface(north(36)).type, SurfaceType::sand);
  EXPECT_THAT(refusal_of([&] { world.save(saved); }), HasSubstr("server"));
  EXPECT_EQ(World::load(saved).ground().height(north(36)), world.ground().height(north(36)));
}

TEST_F(Saves, KeepModelsJointsLightsAndWhatWasRemovedAndTakeInNewEntriesOfTheFile) {
  engine::test::Sign().save(folder);
  World world = World::open(file);
  world.remove(world.find_object("hut"));
  world.undo(1);
  const ObjectId sign = world.add(
      {.motion = world.ground().motion(north(3)), .data = "mine", .model = "sign.gltf", .lights = {{.range = 12}}});
  const ObjectId ball = world.add({.motion = world.ground().motion(north(3), 3), .mass = 1});
  const JointId joint = world.add_joint({.first = sign, .second = ball});
  world.save(saved);
  std::filesystem::remove(folder / "sign.gltf");
  folder.write("w.toml", camp + "[[object]]\nname = 'well'\nat = [10.01, 20, 0]");
  World loaded = World::load(saved, file);
  EXPECT_EQ(loaded.ground().hash(), world.ground().hash());
  EXPECT_EQ(loaded.object(sign).lights.at(0).range, 12);
  EXPECT_EQ(loaded.object(sign).data, "mine");
  EXPECT_EQ(World::restore(loaded.checkpoint()).joint(joint).first, sign);
  EXPECT_THROW(std::ignore = loaded.find_object("hut"), NotFound);
  EXPECT_GT(loaded.find_object("well").serial, ball.serial);
  loaded.save(saved);
  EXPECT_EQ(World::load(saved).objects(), loaded.objects());
}

TEST_F(Saves, AnotherGroundOrAnotherKindOfFileIsRefusedAndLeftAlone) {
  World world = World::open(file);
  world.brush({north(0), 2, -1});
  world.save(saved);
  EXPECT_THAT(refusal_of([&] { return World::load(saved, "moon"); }), HasSubstr("was made for the ground"));
  folder.write("w.toml", "format = 1\n[[body]]\nradius = 1e6");
  EXPECT_NEAR(World::load(saved, file, {.accept_new_ground = true}).ground().height(north(0)), -1, 0.01);
  EXPECT_THAT(refusal_of([&] { world.save(file); }), HasSubstr("w.toml"));
  EXPECT_EQ(folder.read("w.toml"), "format = 1\n[[body]]\nradius = 1e6");
  EXPECT_THAT(refusal_of([&] { return World::load(folder / "none.db"); }), HasSubstr("none.db"));
  folder.write("cut.db", folder.read("game.db").substr(0, 6000));
  EXPECT_THAT(refusal_of([&] { return World::load(folder / "cut.db"); }), HasSubstr("cut.db"));
}

TEST_F(Saves, AProcessThatIsKilledWhileItSavesLeavesAWholeSave) {
  World world = World::open(file);
  for (int k = 0; k < 30; ++k) world.add({.motion = world.ground().motion(north(k), 50)});
  // Every object of one save has the same data, so a mixture of two saves would show.
  const auto save_round = [&](int round) {
    for (const ObjectId& id : world.objects()) world.set_data(id, std::string(100000, static_cast<char>(round)));
    world.save(saved);
  };
  save_round(0);
  for (int trial = 1; trial <= 8; ++trial) {
    const pid_t child = fork();
    if (child == 0) {
      for (int round = 1;; ++round) save_round(round);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(23 * trial));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    const World loaded = World::load(saved);
    ASSERT_EQ(loaded.objects().size(), 31);
    for (const ObjectId& id : loaded.objects())
      ASSERT_TRUE(loaded.object(id).data == loaded.object(loaded.objects()[0]).data);
  }
}

TEST_F(Saves, AClientGetsTheServersMaterialsStampsAndModels) {
  engine::test::Sign().save(folder);
  folder.write("hill.png", engine::test::gray_png(8, 8, [](int column, int row) { return column * row / 49.0; }));
  folder.write("w.toml",
               "format = 1\nviewpoint = [{ at = [0, 0, 0] }]\nmaterial = [{ name = 'moss', color = '#406060', texture "
               "= 'my face.png' }]\n[[body]]\nsize = 2000\nsurface = [{ type = 'moss' }]\n"
               "layer = [{ kind = 'stamp', heightmap = 'hill.png', at = [0, 0], extent = 300, amplitude = 40 "
               "}]\nscatter = [{ model = 'sign.gltf' }]");
  engine::test::Process server(folder, "'" STILLPOINT_PROGRAM "' serve w.toml --listen 127.0.0.1:0");
  const World own = World::open(file);
  const Player& player = join(server.url(), {});
  EXPECT_EQ(player.world().ground().hash(), own.ground().hash());
  const Camera camera{own.ground().position({40, 0}, 4), own.ground().rotation({}, {.heading = 90, .pitch = -10}), 60,
                      32, 32};
  const ShotOptions options{.sun = Vec3{0, 0.6, 0.8}};
  EXPECT_EQ(RayCaster(player.world()).shoot(camera, options).color, RayCaster(own).shoot(camera, options).color);
  const engine::test::Reply reply = engine::test::http(
      server.url(), "POST /api/v1/edits", R"({"kind": "brush", "at": [5, 5], "radius": 2, "amount": -0.5})");
  EXPECT_EQ(reply.status, 201) << reply.body;
  EXPECT_THAT(reply.body, HasSubstr(R"("removed":{"moss":)"));
  EXPECT_THAT(engine::test::http(server.url(), "GET /api/v1/edits").body, HasSubstr(R"("amount":-0.5)"));
}

TEST(SharedStrokes, APlayerHasQuotasAndTheStrokesOutliveAKill) {
  engine::test::Served served("[server]\nmax_strokes = 2\n");
  const std::string token = served.token("ada");
  const auto brush = [&](const std::string& keys) {
    return served.ask("POST /api/v1/edits", R"({"kind": "brush", "at": [10, 20], )" + keys + "}", token).status;
  };
  EXPECT_EQ(brush(R"("radius": 51, "amount": 1)"), 403);
  EXPECT_EQ(brush(R"("radius": 9, "amount": 60)"), 201);
  EXPECT_EQ(brush(R"("radius": 9, "amount": 60)"), 403);
  EXPECT_EQ(brush(R"("radius": 9, "smooth": 1)"), 201);
  EXPECT_EQ(brush(R"("radius": 9, "amount": -1)"), 403);
  const std::string height = served.ask("GET /api/v1/height?lat=10&lon=20", "", token).body;
  served.start();
  EXPECT_EQ(served.ask("GET /api/v1/height?lat=10&lon=20", "", token).body, height);
  EXPECT_EQ(served.ask("DELETE /api/v1/edits/10000001", "", token).status, 204);
  EXPECT_EQ(brush(R"("radius": 9, "amount": -1)"), 201);
}

TEST_F(Saves, ACheckpointOfAServersWorldKeepsItsOwnersAndItsUploadedModels) {
  engine::test::Served served;
  const std::string token = served.token("root --role admin");
  ASSERT_EQ(engine::test::Process(folder, "'" STILLPOINT_PROGRAM "' mesh moon --at 0,0,1e7 -o ball.glb").end(0), 0);
  const std::string model = served.post("models", folder.read("ball.glb"), token);
  served.post("objects", R"({"name": "globe", "at": [10, 20, 30], "scale": 1e-6, "model": ")" + model + "\"}", token);
  ASSERT_EQ(served.process->end(SIGTERM), 0);
  World::restore(World::load(served.folder / "w.db").checkpoint()).save(saved);
  const World again = World::load(saved);
  const Object globe = again.object(again.find_object("globe"));
  EXPECT_EQ(std::tie(globe.owner, globe.model), std::tuple("root", model));
}

TEST_F(Saves, ACommandTakesTheSavedClock) {
  World world = World::open(file);
  world.set_time(40000);
  world.save(saved);
  ASSERT_EQ(engine::test::Process(folder, "'" STILLPOINT_PROGRAM "' render w.toml --saved game.db --renderer raycast "
                                          "--size 4x4 -o a.png --json a.json")
                .end(0),
            0);
  EXPECT_EQ(nlohmann::json::parse(folder.read("a.json"))["time"], 40000);
}

}  // namespace
}  // namespace stillpoint::test
