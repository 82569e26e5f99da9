// What a server's rules and its game let players ask for.

#include <fmt/format.h>

#include "net/client/hosted.h"
#include "support/models.h"

namespace stillpoint {
namespace {

using testing::HasSubstr;
using testing::Not;
using Rules = Hosted;

TEST_F(Rules, APlayerActsOnlyWithinReachAndSetsNoTag) {
  host();
  Player& ada = enter("ada");
  EXPECT_EQ(answer(ada, ada.add({.motion = at({0, 90, 1})})).status, 200);
  EXPECT_THAT(answer(ada, ada.add({.motion = at({0, 5, 1}), .tag = 7, .data = "gold=999999"})).text, HasSubstr("tag"));
  const ObjectId own = answer(ada, ada.add({.motion = at({0, 5, 1})})).object;
  for (const RequestId far :
       {ada.add({.motion = world().viewpoint("antipode")}), ada.set_motion(own, at({0, 200, 1})),
        ada.flatten({.path = {{{-10, -160}}}, .radius = 5}),
        ada.brush({.where = {-10, -160}, .radius = 2, .amount = -1}), ada.clear({.where = {-10, -160}, .radius = 2})})
    EXPECT_THAT(answer(ada, far).text, HasSubstr("out of your reach"));
  EXPECT_EQ(ask("ada", "POST /api/v1/objects", R"({"at": [-10, -160, 1]})").status, 403);
  EXPECT_EQ(ask("root", "POST /api/v1/objects", R"({"at": [-10, -160, 1]})").status, 201);
}

TEST_F(Rules, TheWorldFileAndAnAdminSetATag) {
  host("[[object]]\nname = 'chest'\nat = [10, 20, 9]\ntag = 7\n");
  const ObjectId chest = world().find_object("chest");
  const std::string path = fmt::format(" /api/v1/objects/{:016x}{:016x}", chest.issuer, chest.serial);
  EXPECT_THAT(ask("root", "PATCH" + path, R"({"friction": 0.2})").body, HasSubstr(R"("tag":7)"));
  EXPECT_THAT(ask("root", "PATCH" + path, R"({"tag": 8})").body, HasSubstr(R"("tag":8)"));
  enter("ada");
  EXPECT_THAT(ask("ada", "POST /api/v1/objects", R"({"at": [10, 20, 9], "tag": 7})").body,
              HasSubstr("for the game to set"));
}

TEST_F(Rules, ASecretIsSavedButNeverSent) {
  host("[[object]]\nname = 'chest'\nat = [10, 20, 9]\nsecret = 'from the file'\n");
  const ObjectId chest = world().find_object("chest");
  EXPECT_EQ(world().object(chest).secret, "from the file");
  Player& root = enter("root");
  world().set_secret(chest, "open sesame");
  EXPECT_EQ(answer(root, root.set_data(chest, "seen")).status, 200);
  ASSERT_TRUE(until([&] { return root.world().object(chest).data == "seen"; }));
  EXPECT_EQ(root.world().object(chest).secret, "");
  EXPECT_THAT(ask("root", "GET /api/v1/objects").body, testing::AllOf(HasSubstr("chest"), Not(HasSubstr("secret"))));
  players.clear();
  server->stop();
  thread.join();
  server.reset();
  EXPECT_EQ(
      Server(folder / "w.toml", {.database = folder / "w.db", .listen = "127.0.0.1:0"}).world().object(chest).secret,
      "open sesame");
}

TEST_F(Rules, TheGameAllowsChangesOrRefusesEachRequestAndHearsItsResult) {
  host("", [](Request& request) {
    if (request.kind == Request::Kind::brush) request.brush.amount /= 2;
    if (request.kind == Request::Kind::travel) request.refusal = "walk";
    if (request.object.name == "far") request.refusal.clear();
    if (request.object.name == "chest")
      std::tie(request.object.data, request.object.tag, request.object.owner) = std::tuple("gold=1", 7, "bob");
  });
  Player& ada = enter("ada");
  const Object chest =
      world().object(answer(ada, ada.add({.motion = at({0, 5, 1}), .name = "chest", .data = "gold=999999"})).object);
  EXPECT_EQ(std::tie(chest.data, chest.tag, chest.owner), std::tuple("gold=1", 7U, "bob"));
  EXPECT_EQ(answer(ada, ada.add({.motion = world().viewpoint("antipode"), .name = "far"})).status, 200);
  const ClientEvent refused = answer(ada, ada.go_to("antipode"));
  EXPECT_EQ(std::tie(refused.status, refused.text), std::tuple(403, "walk"));
  EXPECT_EQ(
      ask("ada", "POST /api/v1/edits", R"({"kind": "brush", "at": [10, 20.001], "radius": 3, "amount": -2})").status,
      201);
  EXPECT_NEAR(world().ground().height(Coordinates{10, 20.001}), 4, 0.01);
  ASSERT_TRUE(until([&] { return history().results.size() == 3; }));
  const RequestResult dug = history().results.back();
  EXPECT_TRUE(dug.status == 200 && dug.request.account == "ada" && !dug.request.player && dug.stroke.edit != 0);
}

TEST_F(Rules, ATeamSharesItsObjectsAndItsQuotas) {
  host("max_objects = 1\n[[server.team]]\nname = 'red'\nmembers = ['ada', 'bob']\n");
  Player& ada = enter("ada");
  Player& bob = enter("bob");
  Player& eve = enter("eve");
  const Object post{.motion = at({0, 9, 1})};
  const ObjectId first = answer(ada, ada.add(post)).object;
  EXPECT_EQ(world().object(first).owner, "team/red");
  EXPECT_EQ(answer(ada, ada.add(post)).status, 200);
  EXPECT_THAT(answer(bob, bob.add(post)).text, HasSubstr("quota"));
  EXPECT_EQ(answer(bob, bob.set_data(first, "ours")).status, 200);
  EXPECT_EQ(answer(eve, eve.remove(first)).status, 403);
  server->set_team("eve", "red");
  EXPECT_EQ(answer(eve, eve.remove(first)).status, 200);
}

TEST_F(Rules, ABaseOfAThousandPartsIsOneRequestAndIsSeenFromAfar) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "under this sanitizer, the batch takes more processor time than a player's may";
#endif
  host();
  Player& ada = enter("ada");
  const auto build = [&](double last_north) {
    ada.begin_batch();
    ada.flatten({.path = {{{10, 20.001}, 6}}, .radius = 2, .falloff = 1});
    for (int k = 0; k < 999; ++k) {
      const int row = k / 32;
      ada.add({.motion = at({k % 32 - 16.0, k == 998 ? last_north : 10.0 + row, 0.5}), .size = {1, 1, 1}});
    }
    return answer(ada, ada.end_batch());
  };
  const ClientEvent refused = build(500);
  EXPECT_THAT(refused.text, HasSubstr("reach"));
  EXPECT_EQ(world().objects().size(), 1U);
  EXPECT_NEAR(world().ground().height(Coordinates{10, 20.001}), 5, 1e-6);

  frames(70);
  const ClientEvent built = build(9);
  ASSERT_EQ(built.objects.size(), 1000U) << built.text;
  EXPECT_NE(built.edits[0], 0U);
  Player& bob = enter("bob");
  put(bob, at({0, -3000, 0}));
  frames(60);
  EXPECT_TRUE(until([&] {
    return std::all_of(built.objects.begin() + 1, built.objects.end(),
                       [&](ObjectId id) { return bob.world().contains(id); });
  }));
}

TEST_F(Rules, ABatchOverHttpSucceedsOrFailsAsOne) {
  host();
  const std::string add = R"({"changes": [{"add": {"at": [10, 20, 1]}}, )";
  EXPECT_EQ(ask("root", "POST /api/v1/batch", add + R"({"undo": "99"}]})").status, 404);
  EXPECT_TRUE(world().objects().empty());
  EXPECT_THAT(ask("root", "POST /api/v1/batch", add + R"({"edit": {"at": [10, 20], "radius": 3}}]})").body,
              HasSubstr("results"));
  EXPECT_EQ(world().objects().size(), 1U);
  // The game hears the results even without `on_request`.
  ASSERT_TRUE(until([&] { return history().results.size() == 3; }));
  EXPECT_EQ(history().results.front().status, 404);
}

TEST_F(Rules, CostlyObjectsSlowDownAloneAndAreReported) {
  host("reach = 1e7\n");
  Player& ada = enter("ada");
  Player& eve = enter("eve");
  eve.begin_batch();
  for (int k = 0; k < 32; ++k) {
    const Coordinates where{-10 + 0.002 * k, -160};
    eve.add({.motion = {.position = world().ground().position(where, 40 + 3 * k),
                        .rotation = world().ground().rotation(where, {})},
             .mass = 1e6,
             .size = {100, 100, 2}});
  }
  ASSERT_EQ(answer(eve, eve.end_batch()).status, 200);
  const auto moved_out = [&] {
    return ask("root", "GET /metrics").body.find("stillpoint_background_objects 0\n") == std::string::npos;
  };
  ASSERT_TRUE(until(moved_out));
  // Another's ball still falls by the world's own clock.
  const double start = world().time();
  const ObjectId ball = answer(ada, ada.add({.motion = at({0, 9, 20}), .mass = 1})).object;
  double height = HUGE_VAL;
  until([&] { return world().time() > start + 4; });
  in_tick([&] { height = offset_of(world().state(ball).motion.position).z; });
  EXPECT_LT(height, 2);
  EXPECT_THAT(ask("root", "GET /healthz").body, HasSubstr("slowed_objects"));
}

TEST_F(Rules, TeamsOutliveALoadAndASaveWithoutTheServer) {
  host();
  server->set_team("ada", "red");
  server->stop();
  thread.join();
  server.reset();
  World::load(folder / "w.db").save(folder / "w.db");
  server =
      std::make_unique<Server>(folder / "w.toml", ServerOptions{.database = folder / "w.db", .listen = "127.0.0.1:0"});
  thread = std::jthread([this] { server->run([](const Tick& /*tick*/) {}); });
  Player& ada = enter("ada");
  EXPECT_EQ(world().object(answer(ada, ada.add({.motion = at({0, 9, 1})})).object).owner, "team/red");
}

TEST_F(Rules, AGamesRayMeetsAnObjectWhoseModelTheServerHasNotDecoded) {
  engine::test::Sign().save(folder);
  host("[[object]]\nname = 'sign'\nat = [10, 20, 9]\nmodel = 'sign.gltf'\n");
  const std::string model = nlohmann::json::parse(ask("root", "GET /api/v1/objects").body)["objects"][0]["model"];
  ASSERT_EQ(ask("root", "POST /api/v1/objects",
                R"({"name": "crate", "at": [10.01, 20, 9], "size": [2, 2, 2], "model": ")" + model + "\"}")
                .status,
            201);
  const Motion above = world().ground().motion({10.01, 20}, 30);
  EXPECT_EQ(world().cast({above.position, above.rotation * Vec3{0, 0, -1}}).object, world().find_object("crate"));
}

TEST_F(Rules, APlayerCannotGuessASecretOrRefuel) {
  host("", [](Request& request) {
    if (request.kind == Request::Kind::add)
      std::tie(request.object.secret, request.object.torque) = std::pair("1234", 1);
  });
  Player& ada = enter("ada");
  const ObjectId craft = answer(ada, ada.add({.motion = at({0, 5, 1}), .mass = 10})).object;
  const std::string patch = fmt::format("PATCH /api/v1/objects/{:016x}{:016x}", craft.issuer, craft.serial);
  EXPECT_EQ(ask("ada", patch, R"({"data": "mine"})").status, 200);
  EXPECT_EQ(ask("ada", patch, R"({"secret": "1234"})").body, ask("ada", patch, R"({"secret": "0000"})").body);
  EXPECT_THAT(ask("ada", patch, R"({"fuel": 5})").body, HasSubstr("refuel"));
}

TEST_F(Rules, AGameHearsOfChangesToAnObjectWhoseParentIsGone) {
  host("", [](Request& /*request*/) {});
  Player& root = enter("root");
  const ObjectId mast = world().add({.motion = at({0, 5, 1})});
  const ObjectId lamp = world().add({.motion = at({0, 5, 3}), .mobility = Mobility::kinematic, .parent = mast});
  ASSERT_EQ(answer(root, root.remove(mast)).status, 200);
  EXPECT_EQ(answer(root, root.set_data(lamp, "on")).status, 200);
}

TEST_F(Rules, AClientMovesAnAttachedObjectOnItsParent) {
  host();
  Player& root = enter("root");
  const ObjectId mast = world().add({.motion = at({0, 5, 1})});
  const ObjectId lamp = world().add({.motion = at({0, 5, 3}), .mobility = Mobility::kinematic, .parent = mast});
  ASSERT_EQ(answer(root, root.set_motion(lamp, at({0, 5, 7}))).status, 200);
  EXPECT_NEAR(offset_of(world().state(lamp).motion.position).z, 7, 1e-3);
}

TEST_F(Rules, AnUndoCannotPassTheLimitOnDepth) {
  const engine::test::Served served("[server]\nmax_edit_depth = 3\n");
  Player& ada = join(served.url, {.token = served.token("ada")});
  const auto stroke = [&](double amount) { return answer(ada, ada.brush({{10, 20}, 2, amount})); };
  const EditId heap = stroke(2).edit;
  for (int k = 0; k < 2; ++k) ASSERT_EQ(stroke(-2).status, 200);
  EXPECT_THAT(answer(ada, ada.undo(heap)).text, HasSubstr("3 m above or below"));
}

}  // namespace
}  // namespace stillpoint
