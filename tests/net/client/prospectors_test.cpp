// Plays the example game, honestly and otherwise.

#include <stillpoint/server.h>

#include "net/client/players.h"

namespace stillpoint {
namespace {

using testing::HasSubstr;

struct Prospectors : Clients {
  Prospectors() { in_real_time = true; }

  Player& enter(const std::string& name) {
    Player& player = join(game.url(), {.token = tokens.at(name)});
    frames(60);
    return player;
  }
  static std::vector<ObjectId> all_named(const Player& player, const std::string& name) {
    std::vector<ObjectId> ids = player.world().objects();
    std::erase_if(ids, [&](ObjectId id) { return player.world().object(id).name != name; });
    std::ranges::sort(ids, {}, [&](ObjectId id) { return distance(player.place(id), player.place()); });
    return ids;
  }
  static std::string stock(const Player& player) {
    return player.world().object(player.world().find_object("depot")).data;
  }
  static Object wall(const Player& player, const Vec3& offset) { return {.motion = crate(player, offset).motion}; }
  /// Walks up to an object.
  void approach(Player& player, ObjectId id) {
    until([&] {
      const Vec3 way = player.world().relative_to(player.self(), player.world().state(id).motion).position - Position{};
      const double left = std::hypot(way.x, way.y);
      player.world().set_control(player.self(), {left < 1.5 ? Vec3{} : Vec3{6 * way.x / left, 6 * way.y / left, 0}});
      return left < 1.5;
    });
    frames(20);
  }

  engine::test::Folder folder;
  std::map<std::string, std::string> tokens{{"ada", add_token(folder / "game.db", "ada")},
                                            {"bob", add_token(folder / "game.db", "bob")},
                                            {"eve", add_token(folder / "game.db", "eve")}};
  engine::test::Process game{folder, STILLPOINT_PROSPECTORS " game.db 127.0.0.1:0"};
};

TEST_F(Prospectors, TwoPlayersDriveOneBuggyMineOreAndBuild) {
  Player& ada = enter("ada");
  Player& bob = enter("bob");
  const ObjectId buggy = ada.world().find_object("buggy");
  const Position camp = ada.place(buggy);
  ASSERT_EQ(answer(ada, ada.drive(buggy)).status, 200);
  ASSERT_EQ(answer(bob, bob.ride(buggy)).status, 200);
  ASSERT_TRUE(until([&] { return ada.vehicle() == buggy; }));
  ada.world().set_control(buggy, {.throttle = 1});
  ASSERT_TRUE(until([&] { return distance(bob.place(), camp) > 15; }));
  ada.world().set_control(buggy, {.brake = 1});
  frames(150);
  for (Player& player : players) ASSERT_EQ(answer(player, player.alight()).status, 200);
  frames(30);

  const ObjectId ore = all_named(ada, "ore").at(0);
  approach(ada, ore);
  ASSERT_EQ(answer(ada, ada.remove(ore)).status, 200);
  ASSERT_TRUE(until([&] { return stock(bob) != "0"; }));
  const int mined = std::stoi(stock(bob));
  bob.begin_batch();
  for (const double east : {3.0, 5.0}) bob.add(wall(bob, {east, 0, 1.25}));
  EXPECT_EQ(answer(bob, bob.end_batch()).status, 200);
  EXPECT_TRUE(until([&] { return all_named(ada, "wall").size() == 2 && stock(ada) == std::to_string(mined - 2); }));
  EXPECT_EQ(ada.world().object(all_named(ada, "wall").at(0)).owner, "team/crew");
  for (const Player& player : players) EXPECT_THAT(player.corrections(), testing::IsEmpty());
}

TEST_F(Prospectors, ACheaterGainsNothing) {
  Player& eve = enter("eve");
  const Player& ada = enter("ada");
  const Position camp = eve.place();
  const std::vector<ObjectId> ores = all_named(eve, "ore");
  const ObjectId depot = eve.world().find_object("depot");
  ASSERT_EQ(ores.size(), 12U);
  EXPECT_EQ(eve.world().object(ores[0]).secret, "");
  const Motion by_the_ore{.position =
                              eve.place(ores[11]) + eve.world().state(eve.self()).motion.rotation * Vec3{1.5, 0, 0}};
  Object forged = wall(eve, {0, 2, 0});
  forged.tag = 1;
  for (const RequestId cheat :
       {eve.remove(ores[0]), eve.set_data(depot, "999999"), eve.remove(depot), eve.add(wall(eve, {0, 3, 1})),
        eve.add(forged), eve.set_motion(ores[0], wall(eve, {0, 2, 0}).motion), eve.go_to(by_the_ore),
        eve.brush({.where = {0, 0}, .radius = 3, .amount = 9})})
    EXPECT_EQ(answer(eve, cheat).status, 403) << cheat;
  EXPECT_EQ(engine::test::http(game.url(), "POST /api/v1/objects", R"({"at": [0, 0, 1]})",
                               "Authorization: Bearer " + tokens.at("eve") + "\r\n")
                .status,
            403);

  // A jump to the ore is taken back, and the request that follows it is judged at the true place.
  eve.world().set_motion(eve.self(), by_the_ore);
  frames(4);
  EXPECT_THAT(answer(eve, eve.remove(ores[11])).text, HasSubstr("go up to the ore"));
  ASSERT_TRUE(until([&] { return eve.count(Kind::corrected) > 0; }));
  EXPECT_LT(distance(ada.place(eve.self()), camp), 1);
  EXPECT_EQ(stock(ada), "0");

  // One lump cannot be mined twice, and its ore cannot be spent twice or on anything but a wall.
  approach(eve, ores[0]);
  eve.begin_batch();
  for (int k = 0; k < 2; ++k) eve.remove(ores[0]);
  EXPECT_NE(answer(eve, eve.end_batch()).status, 200);
  frames(80);
  const std::array twice{eve.remove(ores[0]), eve.remove(ores[0])};
  EXPECT_EQ(answer(eve, twice[0]).status, 200);
  EXPECT_EQ(answer(eve, twice[1]).status, 404);
  ASSERT_TRUE(until([&] { return stock(ada) == "2"; }));
  eve.begin_batch();
  for (int k = 0; k < 3; ++k) eve.add(wall(eve, {-3, 0, 1}));
  EXPECT_THAT(answer(eve, eve.end_batch()).text, HasSubstr("costs one ore"));
  frames(10);
  const ObjectId built =
      answer(eve, eve.add({.motion = wall(eve, {-3, 0, 1}).motion, .size = {3, 3, 3}, .name = "ore", .data = "99"}))
          .object;
  ASSERT_TRUE(until([&] { return ada.world().contains(built) && stock(ada) == "1"; }));
  EXPECT_EQ(ada.world().object(built).name, "wall");
  EXPECT_EQ(answer(eve, eve.remove(built)).status, 403);
  EXPECT_EQ(all_named(ada, "ore").size(), 11U);
}

}  // namespace
}  // namespace stillpoint
