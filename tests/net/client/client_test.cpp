// Tests the library's client against the real server, which runs in another process.

#include <stillpoint/client.h>
#include <stillpoint/stillpoint_net.h>

#include "net/client/players.h"
#include "net/client/relay.h"
#include "support/errors.h"
#include "support/pyramids.h"

namespace stillpoint {
namespace {

using engine::test::error_of;
using engine::test::eventually;
using engine::test::Folder;
using engine::test::Process;
using engine::test::Relay;
using engine::test::Served;
using testing::HasSubstr;

TEST_F(Clients, GetAPlanesRealGroundWithItsCliffs) {
  const Folder folder;
  folder.write("w.toml",
               "format = 1\nviewpoint = [{ at = [9000, -4000, 2] }]\n[[body]]\n" + engine::test::cliff_keys(true));
  const World truth = World::open((folder / "w.toml").string());
  Process server(folder, "'" STILLPOINT_PROGRAM "' serve w.toml --listen 127.0.0.1:0");
  Player& player = join(server.url(), {});
  EXPECT_EQ(player.world().ground().hash(), truth.ground().hash());
  EXPECT_TRUE(until([&] {
    try {
      for (int k = -100; k <= 100; ++k) {
        const Coordinates spot{149.3 * k, -91.7 * k};
        EXPECT_EQ(player.world().ground().height(spot), truth.ground().height(spot));
      }
      return true;
    } catch (const Pending&) {
      return false;
    }
  }));
}

TEST_F(Clients, GetRealGroundFromTheServerAndNeverCallCoarseDataExact) {
  const Folder folder;
  folder.write(
      "w.toml",
      "format = 1\nviewpoint = [{ at = [35.2, 45.1, 2] }, { name = 'far', at = [37.5, 45.1, 2] }]\n[[body]]\n" +
          engine::test::real_keys("", "", "{ kind = 'flatten', at = [35.21, 45.1], radius = 5 }"));
  const World truth = World::open((folder / "w.toml").string());
  Process server(folder, "'" STILLPOINT_PROGRAM "' serve w.toml --listen 127.0.0.1:0");
  Player& player = join(server.url(), {});
  EXPECT_EQ(player.world().ground().hash(), truth.ground().hash());
  const auto stands = [&] {
    const Location feet = truth.ground().locate(player.place());
    return std::abs(feet.height - truth.ground().height(feet.where)) < 0.001;
  };
  for (const char* viewpoint : {"viewpoint1", "far"}) {
    ASSERT_EQ(answer(player, player.go_to(viewpoint)).status, 200);
    ASSERT_TRUE(until(stands));
    walk(player, {0, 3, 0}, 30);
    EXPECT_TRUE(until(stands));
  }
  EXPECT_EQ(player.count(Kind::corrected), 0);

  // In orbit, the client drops the fine tiles. It fetches one again when a query needs it.
  ASSERT_EQ(answer(player, player.go_to(Motion{.position = truth.ground().position({-35, -135}, 1e6)})).status, 200);
  const Coordinates spot{33.1, 44.3};
  const auto is_pending = [&] {
    try {
      EXPECT_EQ(player.world().ground().height(spot), truth.ground().height(spot));
      return false;
    } catch (const Pending&) {
      return true;
    }
  };
  frames(30);
  EXPECT_TRUE(is_pending());
  EXPECT_TRUE(until([&] { return !is_pending(); }));

  Process bots(folder,
               "'" STILLPOINT_PROGRAM "' bots --count 4 --crowd 2 --seconds 1 --json --connect " + server.url());
  EXPECT_EQ(bots.end(0), 0) << bots.err();
  EXPECT_THAT(bots.out(), testing::ContainsRegex("\"connected\": ?4"));
}

/// One line of the output of visitor.cpp.
struct Sight {
  Sight(Process& visitor, int line) {
    EXPECT_TRUE(eventually([&] { return visitor.has_ended() || std::ranges::count(visitor.out(), '\n') > line; }));
    std::istringstream text(visitor.out());
    for (; line >= 0; --line)
      text >> date >> time >> footing >> place.x >> place.y >> place.z >> inertial.x >> inertial.y >> inertial.z;
    EXPECT_TRUE(text) << visitor.err();
  }

  std::int64_t date = 0;
  double time = 0;
  int footing = 0;
  Position place;
  Position inertial;
};

TEST_F(Clients, TwoAtAntipodesStandAndSwimAndAgreeWhenTheyMeet) {
  const Folder folder;
  Process server(folder, "'" STILLPOINT_PROGRAM "' serve earthlike --listen 127.0.0.1:0");
  Player& ada = join(server.url(), {.name = "ada"});
  const Ground ground = ada.world().ground();
  const Coordinates landing = ground.locate(ada.place()).where;
  const Coordinates antipode{-landing.lat, landing.lon + 180};
  EXPECT_EQ(answer(ada, ada.go_to({.position = ground.position(antipode, 1, Above::ground)})).status, 200);
  Process bob(folder, "'" STILLPOINT_VISITOR "' " + server.url() + " bob landing");
  walk(ada, {0, 2, 0}, 60);
  const Sight own(bob, 0);
  const Location location = ground.locate(own.place);
  EXPECT_EQ(own.footing, static_cast<int>(Footing::standing));
  EXPECT_NEAR(location.height, ground.height(location.where), 0.001);
  // The antipode is in the ocean.
  EXPECT_EQ(ada.world().state(ada.self()).footing, Footing::swimming);
  EXPECT_GT(distance(ada.place(), own.place), 12e6);
  EXPECT_EQ(ada.world().objects().size(), 1);

  ada.go_to({.position = ground.position(landing)});
  ASSERT_TRUE(until([&] { return std::ranges::count(bob.out(), '\n') == 2 || bob.has_ended(); }));
  EXPECT_LT(distance(Sight(bob, 1).place, ada.place()), 0.001);
  EXPECT_LT(distance(ada.place(ada.world().find_object("bob")), own.place), 0.001);
  EXPECT_EQ(ada.count(Kind::corrected), 0);
}

TEST_F(Clients, AClockThatIsFiveMinutesOffOnASpinningPlanetChangesNothing) {
  const Served served;
  // The library is loaded directly, so that the process is the visitor itself.
  Process bob(served.folder, "env ASAN_OPTIONS=verify_asan_link_order=0 FAKETIME=+5m LD_PRELOAD='" STILLPOINT_FAKETIME
                             "' ASAN_OPTIONS=verify_asan_link_order=0 '" STILLPOINT_VISITOR "' " +
                                 served.url + " bob antipode");
  const Sight own(bob, 0);
  ASSERT_NEAR(own.date - std::time(nullptr), 300, 60);
  Player& ada = join(served.url, {.name = "ada"});
  const double joined = ada.world().time();
  ada.go_to("antipode");
  ASSERT_TRUE(until([&] { return std::ranges::count(bob.out(), '\n') == 2 || bob.has_ended(); }));
  const Sight seen(bob, 1);
  EXPECT_LT(distance(seen.place, ada.place()), 0.001);
  EXPECT_LT(distance(ada.place(ada.world().find_object("bob")), own.place), 0.001);
  // In five minutes, the planet's spin carries this place 250 km.
  EXPECT_GT(seen.time, joined);
  EXPECT_LT(seen.time, ada.world().time() + 1);
  World then = World::from_memory(engine::test::small_world);
  then.set_time(seen.time);
  EXPECT_LT(distance(then.convert({.position = ada.place()}, {0, false}).position, seen.inertial), 0.02);
}

TEST_F(Clients, TheyConvergeAfterDelayStallsAndCuts) {
  const Served served;
  Relay relay(served.url, std::chrono::milliseconds(200));
  Player& ada = join(relay.url(), {.name = "ada"});
  walk(ada, {-3, 0, 0}, 40);
  Player& bob = join(relay.url(), {.name = "bob"});
  const auto agree = [&] {
    return ada.sees_at(bob.self(), bob.place()) && bob.sees_at(ada.self(), ada.place()) &&
           ada.world().objects() == bob.world().objects();
  };
  const ObjectId doomed = answer(ada, ada.add(crate(ada, {0, -9, 1}))).object;
  const EditId pad = answer(ada, ada.flatten({.path = {{{10, 20}}}, .radius = 1, .falloff = 1})).edit;
  ASSERT_TRUE(until(agree));

  relay.stalled = true;
  walk(ada, {0, 4, 0}, 60);
  EXPECT_FALSE(agree());
  relay.stalled = false;
  ASSERT_TRUE(until(agree));

  // While the players are disconnected, they keep walking and the world changes.
  relay.cut = true;
  const RequestId lost = ada.remove(doomed);
  walk(bob, {3, 0, 0}, 40);
  EXPECT_EQ(answer(ada, lost).status, 0);
  EXPECT_FALSE(bob.is_connected());
  served.post("objects", R"({"at": [10, 20, 9], "name": "new"})");
  served.ask("DELETE /api/v1/edits/" + std::to_string(pad));
  served.post("edits", R"({"at": [10.002, 20], "radius": 4, "height": 99})");
  const Position walked = bob.place();
  relay.cut = false;
  ASSERT_TRUE(until([&] { return ada.is_connected() && bob.is_connected() && agree(); }));
  EXPECT_EQ(bob.place(), walked);
  EXPECT_EQ(bob.world().objects().size(), 4);
  EXPECT_EQ(ada.world().ground().hash(), bob.world().ground().hash());
  EXPECT_NEAR(bob.world().ground().height(Coordinates{10.002, 20}), 99, 1e-6);
  EXPECT_EQ(ada.count(Kind::corrected) + bob.count(Kind::corrected), 0);
}

TEST_F(Clients, AClientSurvivesAServerRestartAndKeepsItsPosition) {
  Served served;
  Player& ada = join(served.url, {.name = "ada"});
  ada.go_to("antipode");
  walk(ada, {0, 3, 0}, 40);
  EXPECT_EQ(served.process->end(SIGTERM), 0);
  served.start();
  ASSERT_TRUE(until([&] { return ada.count(Kind::connected) == 2; }));
  EXPECT_THAT(std::ranges::find(ada.events, Kind::interrupted, &ClientEvent::kind)->text, HasSubstr("stopping"));
  const Player& again = join(served.url, {.name = "ada"});
  EXPECT_LT(distance(again.place(), ada.place()), 0.001);
  EXPECT_EQ(again.self(), ada.self());
  EXPECT_TRUE(until([&] { return ada.count(Kind::ended) == 1; }));
}

TEST_F(Clients, ObjectsAndEditsReachEveryoneAndTheServerMovesThem) {
  const Served served;
  Player& ada = join(served.url, {.name = "ada"});
  const Player& bob = join(served.url, {.name = "bob", .flies = true});
  bob.world().set_motion(bob.self(), {.position = bob.world().ground().position({10, 20}, 30)});
  const double natural = bob.height();
  const EditId pad = answer(ada, ada.flatten({.path = {{{10, 20}, natural + 2}}, .radius = 20, .falloff = 5})).edit;
  ASSERT_TRUE(until([&] { return bob.height() == ada.height() && bob.height() != natural; }));
  const std::string told = served.ask("GET /api/v1/height?lat=10&lon=20").body;
  EXPECT_EQ(bob.height(), std::stod(told.substr(10)));
  frames(30);
  EXPECT_LT(distance(ada.place(), ada.world().ground().position({10, 20})), 0.01) << "one who flies off flings no one";

  const ObjectId id = answer(ada, ada.add(crate(ada, {0, 2, 2}, 10))).object;
  const auto above_pad = [&] { return bob.world().ground().locate(bob.place(id)).height - natural - 2; };
  ASSERT_TRUE(until([&] { return bob.world().contains(id) && std::abs(above_pad() - 0.5) < 0.02; }));
  const Object seen = bob.world().object(id);
  EXPECT_EQ(std::tuple(seen.name, seen.data, seen.tag, seen.owner),
            std::tuple("crate", std::string("\0\xff", 2), 7, "ada"));
  ada.world().set_control(ada.self(), {{0, 1.5, 0}});
  EXPECT_TRUE(until([&] { return distance(bob.place(id), seen.motion.position) > 0.5; })) << "a player pushes it";
  EXPECT_EQ(answer(ada, ada.set_data(id, "new")).status, 200);
  EXPECT_TRUE(until([&] { return bob.world().object(id).data == "new"; }));
  EXPECT_EQ(answer(ada, ada.remove(bob.self())).status, 403);
  EXPECT_EQ(answer(ada, ada.go_to("nowhere")).status, 404);
  ada.remove(id);
  ada.undo(pad);
  EXPECT_TRUE(until([&] { return !bob.world().contains(id) && bob.height() == natural; }));
}

TEST_F(Clients, ModelsComeOnDemandAndAreCached) {
  Served served;
  ASSERT_EQ(served.run("mesh w.toml --at 0,0,9000000 --size 400x400 -o ball.glb").first, 0);
  const std::string bytes = served.folder.read("ball.glb");
  ASSERT_GT(bytes.size(), 140000) << "of several parts";
  const std::string hash = served.post("models", bytes);
  served.post("objects", R"({"name": "globe", "at": [10, 20, 30], "scale": 1e-5, "model": ")" + hash + "\"}");
  served.folder.write(
      "w.toml", engine::test::small_world +
                    std::string("[[object]]\nname = 'far'\nat = [-10, -160, 30]\nmodel = 'ball.glb'\nscale = 1e-5"));
  served.start();
  const Folder cache;
  Player& ada = join(served.url, {.cache = cache.path()});
  EXPECT_EQ(ada.world().object(ada.world().find_object("globe")).model, hash);
  ASSERT_TRUE(until([&] { return ada.model_file(hash).has_value(); }));
  EXPECT_EQ(ada.model_file(hash), bytes);
  EXPECT_EQ(cache.file_count(), 2);
  answer(ada, ada.go_to("antipode"));
  ASSERT_TRUE(until([&] { return cache.file_count() == 3; }));
  EXPECT_EQ(ada.model_file(ada.world().object(ada.world().find_object("far")).model), bytes);
}

TEST_F(Clients, TokensNameThemAndARevokedOneIsDisconnected) {
  const Served served("[server]\nspeed_limit = 10");
  const Player& guest = join(served.url, {});
  const std::string token = served.token("ada");
  EXPECT_TRUE(until([&] { return guest.count(Kind::ended) == 1; }));
  EXPECT_THAT(error_of([&] { Client(served.url); }), HasSubstr("needs a token"));
  EXPECT_THAT(error_of([&] { Client(served.url, {.token = "guess"}); }), HasSubstr("unknown"));
  Player& ada = join(served.url, {.token = token, .name = "root"});
  EXPECT_EQ(ada.world().object(ada.self()).name, "ada/root");
  EXPECT_EQ(answer(ada, ada.go_to({.position = ada.world().ground().position({0, 0})})).status, 403);
  const Position start = ada.place();
  ada.world().set_motion(ada.self(), {.position = ada.world().ground().position({11, 20})});
  ASSERT_TRUE(until([&] { return ada.count(Kind::corrected) == 1; }));
  EXPECT_LT(distance(ada.place(), start), 0.01);
  ASSERT_EQ(served.run("token revoke ada --db w.db").first, 0);
  ASSERT_TRUE(until([&] { return ada.count(Kind::ended) == 1; }));
  EXPECT_THAT(ada.events.back().text, HasSubstr("revoked"));
}

TEST_F(Clients, TlsRequiresATrustedCertificateForTheHost) {
  Served served;
  ASSERT_EQ(Process(served.folder,
                    "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 "
                    "-keyout key.pem -out own.pem")
                .end(0),
            0);
  served.start("--tls-cert own.pem --tls-key key.pem");
  ASSERT_THAT(served.url, testing::StartsWith("https://"));
  const ClientOptions trusting{.authorities = served.folder / "own.pem"};
  Player& ada = join(served.url, trusting);
  EXPECT_EQ(answer(ada, ada.add(crate(ada, {0, 5, 0}))).status, 200);
  EXPECT_THAT(error_of([&] { Client(served.url); }), HasSubstr("not trusted"));
  for (const char* host : {"https://localhost", "https://127.1"}) {
    EXPECT_THAT(error_of([&] { Client(host + served.url.substr(served.url.rfind(':')), trusting); }),
                HasSubstr("mismatch"));
  }
  EXPECT_EQ(served.ask("GET /healthz").status, 0);
  EXPECT_THAT(served.run("serve w.toml --listen 127.0.0.1:0 --tls-cert own.pem --tls-key own.pem").second,
              HasSubstr("not the key"));
}

TEST_F(Clients, BotsWalkAndAreValidatedLikeOtherPlayers) {
  const Served served;
  const auto [status, text] = served.run("bots --count 12 --crowd 4 --seconds 1 --json --connect " + served.url);
  EXPECT_EQ(status, 0);
  EXPECT_THAT(text, testing::AllOf(HasSubstr("\"connected\": 12,"), HasSubstr("\"dropped\": 0,"),
                                   HasSubstr("\"corrected\": 0,"), HasSubstr("\"neighbors\": 3,")));
  const Served strict("[server]\nspeed_limit = 0.1");
  EXPECT_THAT(strict.run("bots --count 2 --seconds 1 --connect " + strict.url).second,
              testing::ContainsRegex("corrected +[1-9]"));
  served.process->end(SIGKILL);
  EXPECT_THAT(served.run("bots --connect " + served.url), testing::Pair(1, HasSubstr("cannot join")));
}

TEST_F(Clients, TheCApiDoesTheSame) {
  const Served served;
  stillpoint_client* client = nullptr;
  EXPECT_EQ(stillpoint_client_open("ftp://a", nullptr, &client), STILLPOINT_BAD_INPUT);
  const stillpoint_client_options options{.size = sizeof options, .name = "cy"};
  ASSERT_EQ(stillpoint_client_open(served.url.c_str(), &options, &client), STILLPOINT_OK) << stillpoint_last_error();
  stillpoint_world* world = nullptr;
  stillpoint_id self{};
  stillpoint_object_state state{.size = sizeof state};
  stillpoint_object object{};
  ASSERT_EQ(stillpoint_client_world(client, &world) + stillpoint_client_self(client, &self) +
                stillpoint_object_init(&object, sizeof object),
            0);
  ASSERT_EQ(stillpoint_get_state(world, self, &state), STILLPOINT_OK);
  object.motion = state.motion;
  std::uint32_t request = 0;
  stillpoint_client_event last{};
  const auto answered = [&](stillpoint_status sent) {
    const auto keep = [](void* user, const stillpoint_client_event* event) {
      if (event->kind == STILLPOINT_ANSWERED) *static_cast<stillpoint_client_event*>(user) = *event;
    };
    eventually([&] {
      return sent != STILLPOINT_OK || stillpoint_client_update(client, 0.005, keep, nullptr, &last) != STILLPOINT_OK ||
             last.request == request;
    });
    return sent == STILLPOINT_OK ? last.status : -1;
  };
  ASSERT_EQ(answered(stillpoint_client_add_object(client, &object, &request)), 200);
  const stillpoint_id id = last.object;
  EXPECT_EQ(answered(stillpoint_client_set_data(client, id, "abc", 3, &request)), 200);
  EXPECT_EQ(answered(stillpoint_client_set_motion(client, id, &state.motion, &request)), 200);
  EXPECT_THAT(served.ask("GET /api/v1/objects").body, testing::AllOf(HasSubstr("\"abc\""), HasSubstr("\"cy\"")));
  EXPECT_EQ(answered(stillpoint_client_remove_object(client, id, &request)), 200);
  const stillpoint_coordinates where{10, 20};
  const stillpoint_flatten pad{.size = sizeof pad, .path = &where, .count = 1, .radius = 5};
  EXPECT_EQ(answered(stillpoint_client_add_edit(client, &pad, &request)), 200);
  EXPECT_EQ(answered(stillpoint_client_undo_edit(client, last.edit, &request)), 200);
  EXPECT_EQ(answered(stillpoint_client_go_to_viewpoint(client, "nowhere", &request)), 404);
  EXPECT_EQ(answered(stillpoint_client_go_to(client, &state.motion, &request)), 200);
  EXPECT_EQ(stillpoint_client_send(client, nullptr, 3), STILLPOINT_NULL_ARGUMENT);
  std::size_t length = 0;
  EXPECT_EQ(stillpoint_client_model_file(client, "none", nullptr, nullptr, 0, &length), STILLPOINT_NOT_FOUND);
  stillpoint_client_close(client);
  EXPECT_EQ(stillpoint_get_state(world, self, &state), STILLPOINT_OK);
  stillpoint_world_close(world);
}

}  // namespace
}  // namespace stillpoint
