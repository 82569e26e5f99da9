// Tests of the protocol: a misbehaving client against the real server, and a misbehaving server against the real
// client.

#include "net/client/mirror.h"
#include "net/transport/crypto.h"
#include "net/transport/listener.h"
#include "support/bare_client.h"
#include "support/errors.h"
#include "support/worlds.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::test {
namespace {

struct Protocol : testing::Test {
  [[nodiscard]] protocol::Pose at(double north, double altitude = 0) const {
    return {{}, {world.bodies[0].place({10 + north / 17453.3, 20}, altitude).position}};
  }
  static std::string thing(const std::string& name, double north, const std::string& more) {
    return R"({"name": ")" + name + R"(", "at": [)" + std::to_string(10 + north / 17453.3) + ", 20, 100], " + more +
           "}";
  }

  World world = world_from(small_world);
};

TEST_F(Protocol, ABadMessageClosesItsOwnConnectionAlone) {
  const Served served;
  Bare good(served.url, "good");
  const protocol::Pose nowhere{{}, {.rotation = {NAN, 0, 0, 0}}};
  wire::ClientMessage idle;
  idle.set_game("x");
  std::vector<std::string> flood(5000, idle.SerializeAsString());
  flood.front() = hello("a");
  for (const auto& [messages, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"\xff\xff\xff"}, "no stillpoint.wire.ClientMessage"},
           {{move(1, at(0))}, "first message"},
           {{hello("a"), hello("a")}, "only the first"},
           {{hello("a", 2)}, "version 2"},
           {{hello("a\nb")}, "a name is"},
           {{hello("a"), ""}, "no kind"},
           {{hello("a"), move(2, at(0)), move(1, at(0))}, "out of order"},
           {{hello("a"), move(1, at(0), 9)}, "epoch"},
           {{hello("a"), move(1, nowhere)}, "rotation"},
           {{hello("a"), move(1, {{7, true}})}, "no body 7"},
           {flood, "200 messages"},
           {{hello(std::string(5000, 'a'))}, ""},
           {{hello("a"), std::string((1 << 20) + 1, 'a')}, ""}}) {
    Bare bad(served.url);
    for (const std::string& message : messages) bad.peer->send(message);
    ASSERT_TRUE(bad.until([&] { return bad.ended; })) << cause;
    EXPECT_THAT(bad.reason, HasSubstr(cause));
  }
  EXPECT_TRUE(good.ticks(3));
  EXPECT_TRUE(eventually([&] { return served.metric("players") == 1; }));
}

TEST_F(Protocol, ABatchCannotDockWithoutTheChecksOfDocking) {
  const Served served;
  Bare ada(served.url, "ada");
  wire::ClientMessage message;
  *message.mutable_request()->mutable_batch()->add_changes()->mutable_dock() = ada.welcome.id();
  EXPECT_THAT(ada.exchange(message).answer().error(), HasSubstr("a batch can only change"));
}

TEST_F(Protocol, AClientThatStopsReadingIsDroppedWithLittleQueued) {
  const Served served("", "--bandwidth 1000000");
  for (int k = 0; k < 40; ++k)
    served.post("objects", thing("big", 0, R"("data": ")" + std::string(500000, 'a') + "\""));
  const Wire deaf;
  const int little = 4096;
  setsockopt(deaf.file, SOL_SOCKET, SO_RCVBUF, &little, sizeof little);
  ASSERT_TRUE(deaf.dial(port_of(served.url)));
  deaf.write(
      "GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: "
      "13\r\n"
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
  ASSERT_THAT(deaf.read_some(), HasSubstr(" 101 "));
  deaf.write(std::string{'\x82', static_cast<char>(0x80 | hello("deaf").size()), 0, 0, 0, 0} + hello("deaf"));
  EXPECT_TRUE(eventually([&] { return served.metric("drops_total") == 1; }, std::chrono::milliseconds(200)));
  EXPECT_THAT(served.process->err(), HasSubstr("stopped reading"));
  // The client got only the first burst of the 20 MB that were in its sight.
  EXPECT_LT(served.metric("sent_bytes_total"), 6e6);
}

TEST_F(Protocol, AMoveUndergroundOrPastTheLimitIsCorrectedAndNoOneElseSeesIt) {
  const Served served("[server]\nspeed_limit = 10\n");
  Bare watcher(served.url, "watcher");
  Bare cheat(served.url, "cheat");
  cheat.peer->send(move(1, at(5)));
  ASSERT_TRUE(cheat.until([&] { return cheat.updates.back().moved() == 1; }));
  EXPECT_EQ(cheat.centered.epoch(), 1);
  const protocol::Pose disguised{{0, false}, {}};
  for (std::uint32_t epoch = 1; const protocol::Pose& pose : {at(5, -1), at(200), disguised}) {
    cheat.peer->send(move(2 * epoch, pose, epoch));
    ASSERT_TRUE(cheat.until([&] { return cheat.centered.epoch() > epoch; }));
    EXPECT_EQ(cheat.centered.reason(), wire::Centered::CORRECTED);
    EXPECT_EQ(protocol::decode(cheat.centered.pose()).motion.position, at(5).motion.position);
    // A move of the old epoch is ignored.
    cheat.peer->send(move(2 * epoch + 1, at(6), epoch));
    ++epoch;
  }
  ASSERT_TRUE(cheat.ticks(15) && watcher.ticks(1));
  EXPECT_EQ(watcher.replica.objects().begin()->second.object.motion.position, at(5).motion.position);

  // Steps that are each short enough add up.
  std::uint32_t steps = 0;
  for (; cheat.centered.epoch() == 4 && steps < 100; ++steps) {
    cheat.peer->send(move(100 + steps, at(5 + 10.0 * steps), 4));
    ASSERT_TRUE(cheat.until([&] { return cheat.updates.back().moved() == 100 + steps; }));
  }
  EXPECT_LT(steps, 100);
}

TEST_F(Protocol, LargeObjectsAreVisibleFromFartherAndDistantOnesUpdateLessOften) {
  const Served served;
  const std::string drifts = R"("motion": "kinematic", "velocity": [0.2, 0, 0], "radius": )";
  served.post("objects", thing("near", 0, drifts + "2"));
  served.post("objects", thing("far", 850, drifts + "2"));
  served.post("objects", thing("too small", 1500, R"("radius": 2)"));
  served.post("objects", thing("large", 9000, R"("radius": 30)"));
  Bare client(served.url, "a");
  EXPECT_THAT(client.names(), testing::ElementsAre("far", "large", "near"));
  ASSERT_TRUE(client.ticks(32));
  std::map<std::string, int> moves;
  for (const wire::Update& update : std::span(client.updates).subspan(1, 32)) {
    EXPECT_LT(update.ByteSizeLong(), 32);
    for (int k = 0; k < update.moves_size(); k += 8) ++moves[client.replica.objects().at(update.moves(k)).object.name];
  }
  EXPECT_THAT(moves, testing::ElementsAre(testing::Pair("far", 4), testing::Pair("near", 32)));

  client.peer->send(move(1, at(-300)));
  EXPECT_TRUE(client.until([&] { return client.updates.back().moved() == 1; }));
  client.peer->send(move(2, at(-600)));
  EXPECT_TRUE(client.until([&] { return client.names() == std::set<std::string>{"large", "near"}; }));
}

TEST_F(Protocol, ACrowdStaysWithinTheBandwidthNearestFirstAndNoneStarves) {
  std::string crowd;
  for (int k = 0; k < 100; ++k)
    crowd += "[[object]]\nname = '" + std::to_string(k) + "'\nat = [10, 20, " + std::to_string(5 + k) +
             "]\nradius = 2\nmotion = 'kinematic'\nvelocity = [1, 0, 0]\n";
  const Served served(crowd, "--bandwidth 4000");
  Bare client(served.url, "a");
  EXPECT_EQ(client.updates.front().entered(0).thing().name(), "0");
  ASSERT_TRUE(client.until([&] { return client.names().size() == 100; }));
  const std::size_t first = client.updates.size();
  ASSERT_TRUE(client.ticks(20));
  std::size_t bytes = 0;
  std::set<int> moved;
  for (const wire::Update& update : std::span(client.updates).subspan(first, 20)) {
    bytes += update.ByteSizeLong();
    for (int k = 0; k < update.moves_size(); k += 8) moved.insert(update.moves(k));
  }
  EXPECT_LT(bytes, 4000);
  EXPECT_EQ(moved.size(), 100);
}

TEST_F(Protocol, AViewpointIsAnsweredWithItsPoseItsObjectsAndItsEdits) {
  const Served served("[[object]]\nname = 'here'\nat = [10, 20]\n[[object]]\nname = 'there'\nat = [-10, -160]\n");
  served.post("edits", R"({"at": [-10, -160], "radius": 4, "height": 90})");
  Bare client(served.url, "a");
  EXPECT_TRUE(client.replica.edits().empty());
  wire::ClientMessage message;
  message.mutable_request()->set_viewpoint("antipode");
  client.peer->send(message.SerializeAsString());
  ASSERT_TRUE(client.until([&] { return client.centered.epoch() == 2; }));
  const wire::Update& answer =
      *std::ranges::find(client.updates, 2, [](const wire::Update& update) { return update.centered().epoch(); });
  EXPECT_NEAR(world.bodies[0].ground.shape().locate(protocol::decode(answer.centered().pose()).motion.position).height,
              90, 0.001);
  EXPECT_EQ(std::tuple(answer.left_size(), answer.entered_size(), answer.edits_size()), std::tuple(1, 1, 1));
}

/// A fake server that sends whatever the test gives it.
struct Liar : net::Service, net::Peer::Observer {
  Liar() {
    listener.serve(*this);
    welcome.mutable_welcome()->set_version(protocol::version);
    welcome.mutable_welcome()->set_id(std::string(31, '1') + "2");
    welcome.mutable_welcome()->set_world_file(net::sha256(text));
    welcome.mutable_welcome()->set_ground_hash(protocol::hash_text(world_from(text).ground_hash()));
    protocol::encode({}, *update.mutable_update()->mutable_centered()->mutable_pose());
  }
  Admission admit(const net::Request& /*request*/) override { return {.upgrade = true}; }
  void answer(net::Request /*request*/, const Reply& /*reply*/) override {}
  net::Response transport_error_response(int /*status*/, std::string_view /*message*/) override { return {}; }
  void add_peer(const std::shared_ptr<net::Peer>& own) override { (peer = own)->observer = this; }
  void on_close(const std::string& /*reason*/, bool /*permanent*/) override {}
  void on_message(std::string_view bytes) override {
    wire::ClientMessage message;
    protocol::parse(bytes, message);
    if (message.has_hello()) peer->send(welcome.SerializeAsString());
    wire::ServerMessage part;
    part.mutable_part()->set_hash(message.fetch().hash());
    part.mutable_part()->set_content(text);
    peer->send((message.has_fetch() ? part : update).SerializeAsString());
  }
  std::string failure() {
    return error_of([&] { client::Connection(loop, {{.cache = cache.path()}, listener.address().url()}).join(); });
  }

  Folder cache;
  std::string text = small_world;
  wire::ServerMessage welcome;
  wire::ServerMessage update;
  net::Loop loop;
  net::Listener listener{loop, {.host = "127.0.0.1"}, "", ""};
  std::shared_ptr<net::Peer> peer;
};

TEST(AClient, TrustsNoHashPathOrSizeOfAServers) {
  for (const auto& [lie, cause] : std::vector<std::pair<std::function<void(Liar&)>, std::string>>{
           {[](Liar& liar) { liar.welcome.mutable_welcome()->set_ground_hash("0123456789abcdef"); },
            "has the hash 0123456789abcdef"},
           {[](Liar& liar) { liar.welcome.mutable_welcome()->set_world_file("../../escaped"); }, "broke the protocol"},
           {[](Liar& liar) { liar.text += "#"; }, "not what its hash says"},
           {[](Liar& liar) { liar.text.resize(200000); }, "past the limit"},
           {[](Liar& liar) { liar.update.mutable_update()->add_moves(1); }, "in the middle"},
           {[](Liar& liar) { liar.update.mutable_update()->add_placed(); }, "never entered"},
           {[](Liar& liar) { liar.update.mutable_update()->add_entered()->set_handle(1 << 30); }, "handle"},
           {[](Liar& liar) { liar.update.mutable_update()->set_time(INT64_MAX); }, "time"}}) {
    Liar liar;
    lie(liar);
    EXPECT_THAT(liar.failure(), HasSubstr(cause));
  }
}

TEST(AClient, OpensNoFileThatTheWorldNamesAndChecksItsCache) {
  Liar liar;
  liar.text += "[[object]]\nmodel = '" + (liar.cache / "private.glb").string() + "'\n";
  const std::string hash = net::sha256(liar.text);
  liar.welcome.mutable_welcome()->set_world_file(hash);
  liar.cache.write(hash, "damaged");
  EXPECT_EQ(liar.failure(), "(no error)");
  EXPECT_EQ(liar.cache.read(hash), liar.text);
  liar.text = "it is not asked for again";
  EXPECT_EQ(liar.failure(), "(no error)");
}

TEST(AClient, ShowsSteadyMotionSteadilyThoughUpdatesComeUnevenly) {
  client::Replica replica;
  wire::Update update;
  protocol::encode({.id = {5000, 1}, .mobility = Mobility::kinematic}, "", *update.add_entered()->mutable_thing());
  const net::Clock::time_point start;
  replica.apply(update, start);
  const World world = open_world("flat");
  const auto shown_at = [&](WorldTime time) {
    return replica.objects()
        .at(0)
        .timeline.at(time, replica.latest_time(), world.ephemeris(), {}, {})
        .value_or(Motion());
  };
  Random random(1);
  for (int tick = 1; tick < 60; ++tick) {
    update.Clear();
    update.set_time(50000 * tick);
    for (const int number : {0, 512, 0, 0, 0, 0, 0, 0}) update.add_moves(number);
    const net::Clock::time_point now = start + std::chrono::milliseconds(50 * tick + random.bits() % 25);
    const auto shown = [&] { return shown_at(replica.shown_time(now)); };
    const Position before = shown().position;
    replica.apply(update, now);
    if (tick < 8) continue;
    EXPECT_NEAR((shown().position - before).x, 0.0, 0.15);
    EXPECT_NEAR(shown().velocity.x, 10.0, 1e-9);
    EXPECT_NEAR((shown().position - Position{}).x, 10.0 * seconds_of(replica.shown_time(now)), 1e-4);
  }
  EXPECT_LT((shown_at(world_time(9.0)).position - Position{}).x, 35.0);
}

TEST_F(Protocol, APlayerCannotRewriteTheLinksOfItsOwnObject) {
  const Served served;
  const std::string token = served.token("ada");
  Bare player(served.url, "ada", token);
  wire::ClientMessage add;
  protocol::encode(at(3, 1), *add.mutable_request()->mutable_add()->mutable_pose());
  const wire::Answer added = player.exchange(add).answer();
  ASSERT_EQ(added.status(), 200) << added.error();
  wire::ClientMessage change;
  change.mutable_request()->mutable_change()->set_id(added.object());
  EXPECT_EQ(player.exchange(change).answer().status(), 200);
  change.mutable_request()->mutable_change()->mutable_assembly();
  EXPECT_EQ(player.exchange(change).answer().status(), 403);
}

TEST(Addresses, AreReadAsPeopleWriteThem) {
  for (const auto& [text, url] :
       {std::pair("LocalHost:80/", "http://localhost:80"), {"wss://[::1]/game/ws", "https://[::1]:443/game"}})
    EXPECT_EQ(net::Address::parse("", text).url(), url);
  for (const char* text : {"", "ftp://a", "a:99999", "a:", "[::1", "a b", "http://me:secret@a", "a:1x"})
    EXPECT_THAT(error_of([&] { net::Address::parse("it", text); }),
                AllOf(HasSubstr("write it like"), testing::Not(HasSubstr("secret"))))
        << text;
}

}  // namespace
}  // namespace stillpoint::engine::test
