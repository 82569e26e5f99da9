// Riding, driving and docking, with a round trip of 120 to 180 ms.

#include "net/client/hosted.h"
#include "net/client/relay.h"

namespace stillpoint {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

struct Riding : Hosted {
  ~Riding() override { players.clear(); }

  void start(const std::string& rules) {
    host(rules);
    relay = std::make_unique<engine::test::Relay>(server->url(), std::chrono::milliseconds(60),
                                                  std::chrono::milliseconds(30));
    ada = &enter("ada", relay->url());
    bob = &enter("bob", relay->url());
  }
  static Position place_on(const World& world, ObjectId carrier, ObjectId rider) {
    return world.relative_to(carrier, world.state(rider).motion).position;
  }
  /// Returns how far, over two seconds, either player sees either of them from its place on the server.
  double greatest_error(ObjectId carrier) {
    std::map<const Player*, Position> places;
    in_tick([&] {
      for (const Player* const rider : {ada, bob}) places[rider] = place_on(world(), carrier, rider->self());
    });
    double error = 0.0;
    for (int frame = 0; frame < 120; ++frame) {
      frames(2);
      for (const Player& viewer : players) {
        for (const auto& [rider, place] : places)
          error = std::max(error, distance(place_on(viewer.world(), carrier, rider->self()), place));
      }
    }
    RecordProperty("error", std::to_string(error));
    return error;
  }
  /// Puts a player at rest relative to an object.
  void put_on(Player& player, ObjectId carrier, const Vec3& offset) {
    in_tick([&] { world().set_motion(player.self(), world().motion_on(carrier, {.position = Position{} + offset})); });
  }
  [[nodiscard]] ObjectId add_in_orbit(Object object, double ahead = 0.0) const {
    object.motion = world().orbit_motion({.semi_major_axis = 1.4e6, .inclination = 30});
    object.motion.position = object.motion.position + object.motion.rotation * Vec3{0, ahead, 0};
    return world().add(object);
  }

  std::unique_ptr<engine::test::Relay> relay;
  Player* ada = nullptr;
  Player* bob = nullptr;
};

TEST_F(Riding, EveryoneSeesARiderAtItsPlaceOnAFastDeck) {
  start("speed_limit = 12\n");
  const ObjectId deck =
      world().add({.motion = at({0, 30, 5}, {0, 30, 0}), .mobility = Mobility::kinematic, .size = {12, 30, 1}});
  put_on(*ada, deck, {-2, 0, 0.5});
  put_on(*bob, deck, {2, 0, 0.5});
  frames(60);
  walk(*ada, {0, 3, 0}, 60);
  ada->world().set_control(ada->self(), {.jump = 4});
  frames(120);
  EXPECT_LT(greatest_error(deck), 0.05);
  EXPECT_EQ(server->carrier(ada->self()), deck);
  EXPECT_NEAR((place_on(bob->world(), deck, ada->self()) - Position{}).y, 3, 1);
  for (const Player& player : players) EXPECT_THAT(player.corrections(), IsEmpty());
}

TEST_F(Riding, PlayersThatFloatBesideASatelliteStayThere) {
  start("speed_limit = 12\n");
  const ObjectId satellite = add_in_orbit({.mass = 500, .size = {2, 2, 2}});
  put_on(*ada, satellite, {8, 0, 0});
  put_on(*bob, satellite, {0, 8, 0});
  frames(120);
  EXPECT_LT(greatest_error(satellite), 0.05);
  EXPECT_NEAR(distance(ada->place(), ada->place(satellite)), 8, 0.05);
  for (const Player& player : players) EXPECT_THAT(player.corrections(), IsEmpty());
}

TEST_F(Riding, AVehicleAnswersItsDriverAtOnceAndCarriesAPassenger) {
  start("speed_limit = 5\n");
  Object car{.motion = at({3, 0, 1}), .mass = 800, .size = {1.5, 3.4, 0.5}};
  for (const double x : {-1, 1}) {
    for (const double y : {-1.3, 1.3})
      car.wheels.push_back({.position = {x, y, -0.5}, .radius = 0.45, .steer = y > 0 ? 30.0 : 0.0, .drive = 500});
  }
  const ObjectId id = world().add(car);
  frames(90);
  ASSERT_EQ(answer(*ada, ada->drive(id)).status, 200);
  EXPECT_EQ(answer(*bob, bob->drive(id)).status, 409);
  ASSERT_EQ(answer(*bob, bob->ride(id)).status, 200);
  ASSERT_TRUE(until([&] { return ada->vehicle() == id && bob->vehicle() == id; }));
  EXPECT_EQ(server->driver(id), ada->self());
  frames(30);

  // No answer can come while the network stalls.
  relay->stalled = true;
  ada->world().set_control(id, {.throttle = 1, .steer = 0.05});
  frames(12);
  EXPECT_GT(distance(Position{} + ada->world().state(id).motion.velocity, Position{}), 0.4);
  relay->stalled = false;
  frames(60);
  EXPECT_LT(greatest_error(id), 0.05);
  ada->world().set_control(id, {.brake = 1});
  EXPECT_TRUE(until([&] {
    return world().state(id).asleep || distance(Position{} + world().state(id).motion.velocity, Position{}) < 0.01;
  }));
  frames(90);
  EXPECT_GT(offset_of(bob->place()).y, 20);
  EXPECT_LT(distance(ada->place(id), world().state(id).motion.position), 0.05);
  for (Player& player : players) EXPECT_EQ(answer(player, player.alight()).status, 200);
  walk(*ada, {-2, 0, 0}, 40);
  EXPECT_FALSE(ada->vehicle() || server->driver(id));
  for (const Player& player : players) EXPECT_THAT(player.corrections(), IsEmpty());
}

TEST_F(Riding, TwoPlayersInOrbitDockOnceBothAsk) {
  start("");
  const Object ship{.mass = 1000, .size = {2, 4, 2}, .engines = {{.force = 500}}};
  std::array<ObjectId, 2> ships;
  in_tick([&] { ships = {add_in_orbit(ship), add_in_orbit(ship, 4.5)}; });
  put_on(*ada, ships[0], {2, 0, 0});
  put_on(*bob, ships[1], {2, 0, 0});
  frames(60);
  ASSERT_EQ(answer(*ada, ada->drive(ships[0])).status, 200);
  ASSERT_EQ(answer(*bob, bob->drive(ships[1])).status, 200);
  EXPECT_THAT(answer(*ada, ada->dock(ships[1])).text, HasSubstr("ask to dock too"));
  ASSERT_EQ(answer(*bob, bob->dock(ships[0])).status, 200);
  bob->world().set_control(ships[1], {.throttle = 1});
  frames(200);
  for (const Player& player : players) EXPECT_NEAR(distance(player.place(ships[0]), player.place(ships[1])), 4.5, 0.05);
  ASSERT_EQ(answer(*ada, ada->undock(ships[1])).status, 200);
  EXPECT_TRUE(until([&] { return distance(ada->place(ships[0]), ada->place(ships[1])) > 5.5; }));
}

TEST_F(Riding, APlayerMayTakeASeatInTheTickInWhichItTravels) {
  start("");
  const ObjectId id = world().add({.motion = at({3, 0, 1}), .mass = 800, .torque = 1});
  frames(30);
  ada->go_to("start");
  EXPECT_EQ(answer(*ada, ada->drive(id)).status, 200);
  EXPECT_TRUE(until([&] { return ada->vehicle() == id || !ada->is_connected(); }));
  EXPECT_TRUE(ada->is_connected());
}

}  // namespace
}  // namespace stillpoint
