// The server's checks of players' moves, and what it does to players.

#include "net/client/hosted.h"
#include "net/client/relay.h"

namespace stillpoint {
namespace {

using engine::test::Relay;
using std::chrono::milliseconds;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

struct Moves : Hosted {
  /// Moves a player from the start in small steps, whatever is in its way, until the server objects or it has arrived.
  void slide(Player& player, const Vec3& way, int steps) {
    const auto before = player.count(Kind::corrected);
    for (int k = 0; k <= steps && player.count(Kind::corrected) == before; ++k) {
      const double share = static_cast<double>(k) / steps;
      const Motion motion = at({share * way.x, share * way.y, share * way.z});
      player.world().set_motion(player.self(), motion);
      std::ranges::copy(player.update(0.0), std::back_inserter(player.events));
      std::this_thread::sleep_for(milliseconds(16));
    }
  }
  [[nodiscard]] Vec3 served_offset(const Player& player) const {
    return offset_of(world().state(player.self()).motion.position);
  }
};

TEST_F(Moves, NoOnePassesThroughAWallOrFliesUnlessTheGameAllowsIt) {
  host();
  world().add({.motion = at({0, 3, 2}), .size = {30, 0.3, 4}});
  Player& eve = enter("eve");
  frames(250);
  slide(eve, {0, 6, 0}, 90);
  EXPECT_THAT(eve.corrections(), Contains(HasSubstr("solid")));
  EXPECT_LT(served_offset(eve).y, 3.2);
  put(eve, at({0.1, 0, 0}));
  slide(eve, {0, 0, 20}, 200);
  EXPECT_THAT(eve.corrections(), Contains(HasSubstr("cannot fly")));
  frames(20);
  EXPECT_LT(served_offset(eve).z, 0.3);

  server->set_abilities(eve.self(), {.flying = true, .no_clip = true});
  ASSERT_TRUE(until([&] { return eve.abilities().flying; }));
  put(eve, at({0.1, 0, 0}));
  eve.events.clear();
  slide(eve, {0, 9, 9}, 120);
  EXPECT_THAT(eve.corrections(), IsEmpty());
}

TEST_F(Moves, ALongFallIsNotCorrectedAndTheGameHearsOfIt) {
  host("speed_limit = 12\n");
  const Relay relay(server->url(), milliseconds(60), milliseconds(30));
  const ObjectId tower = world().add({.motion = at({0, 20, 75}), .size = {4, 4, 150}});
  Player& ada = enter("ada", relay.url());
  put(ada, at({0, 20, 150}));
  ada.world().set_control(ada.self(), {.velocity = {0, 3, 0}});
  const auto is_fall = [](const PlayerEvent& event) {
    return event.kind == PlayerEvent::Kind::landed && event.height > 100;
  };
  ASSERT_TRUE(until([&] { return std::ranges::any_of(history().events, is_fall); }));
  const Tick heard = history();
  EXPECT_NEAR(std::ranges::find_if(heard.events, is_fall)->height, 150, 1);
  EXPECT_THAT(ada.corrections(), IsEmpty());
  EXPECT_TRUE(std::ranges::any_of(heard.contacts, [&](const ContactEvent& contact) {
    return contact.first == ada.self() && contact.second == tower;
  }));
}

TEST_F(Moves, TheGamePushesAPlayerAndFencesItIn) {
  host("speed_limit = 5\n", {}, [this](PlayerMove& move) {
    if (offset_of(move.to.position).x < -2) move.refusal = "keep out";
  });
  Player& ada = enter("ada");
  server->push(ada.self(), at({}, {0, 20, 15}).velocity);
  ASSERT_TRUE(until([&] { return served_offset(ada).z > 8; }));
  ASSERT_TRUE(until([&] { return served_offset(ada).z < 0.1; }));
  EXPECT_GT(served_offset(ada).y, 20);
  frames(60);
  EXPECT_THAT(ada.corrections(), IsEmpty());
  walk(ada, {-3, 0, 0}, 90);
  EXPECT_THAT(ada.corrections(), Contains("keep out"));
  EXPECT_GT(served_offset(ada).x, -2.01);
}

TEST_F(Moves, APushFromTheReviewOfAMoveIsAllowedFor) {
  std::atomic<bool> is_armed = false;
  host("speed_limit = 12\n", {}, [&](PlayerMove& move) {
    if (is_armed.exchange(false)) server->push(move.player, at({}, {0, 0, 20}).velocity);
  });
  Player& ada = enter("ada");
  is_armed = true;
  walk(ada, {1, 0, 0}, 10);
  ASSERT_TRUE(until([&] { return served_offset(ada).z > 15 || !ada.corrections().empty(); }));
  EXPECT_THAT(ada.corrections(), IsEmpty());
  server->stop();
  thread.join();
}

TEST_F(Moves, APlayerPushesByMass) {
  host();
  const ObjectId ball = world().add({.motion = at({0, 2, 0.3}), .mass = 1, .radius = 0.3});
  const ObjectId box = world().add({.motion = at({10, 3, 1}), .mass = 20000, .size = {2, 2, 2}});
  Player& ada = enter("ada");
  Player& bob = enter("bob");
  put(bob, at({10, 0, 0}));
  in_real_time = false;
  for (Player* const player : {&ada, &bob}) player->world().set_control(player->self(), {.velocity = {0, 3, 0}});
  frames(180);
  EXPECT_GT(offset_of(ada.place()).y, 8.3);
  EXPECT_GT(distance(world().state(ball).motion.position, at({0, 2, 0.3}).position), 1);
  EXPECT_LT(distance(world().state(box).motion.position, at({10, 3, 1}).position), 0.03);
  EXPECT_LT(offset_of(bob.place()).y, 2);
}

}  // namespace
}  // namespace stillpoint
