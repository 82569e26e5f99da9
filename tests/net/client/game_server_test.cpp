// Tests the library's server with a game callback, and with clients that join it.

#include <stillpoint/server.h>

#include "net/client/players.h"
#include "support/errors.h"

namespace stillpoint {
namespace {

using engine::test::error_of;
using engine::test::Folder;
using engine::test::Process;
using engine::test::Served;
using testing::HasSubstr;

TEST_F(Clients, AGameMessagesMovesAndRemovesPlayersAndItsChangesAreSaved) {
  const Folder folder;
  folder.write("w.toml", engine::test::small_world);
  const ServerOptions options{.listen = "127.0.0.1:0"};
  auto server = std::make_unique<Server>(folder / "w.toml", options);
  World world = server->world();
  std::vector<std::string> heard;
  std::thread thread([&] {
    server->run([&](const Tick& tick) {
      for (const PlayerEvent& event : tick.events) {
        heard.push_back(event.name + " " + std::array{"joined", "left", "said"}.at(static_cast<int>(event.kind)));
        if (event.bytes == "echo") server->send(event.player, "echo");
        if (event.bytes == "shout") server->send_near(world.state(event.player).motion.position, 100, "shout");
        if (event.bytes == "move") world.set_motion(event.player, world.viewpoint("antipode"));
        if (event.bytes == "leave") world.remove(event.player);
        if (event.bytes == "build")
          world.set_data(world.add({.motion = world.viewpoint("antipode"), .name = "built"}), "saved");
        if (event.bytes == "build") world.flatten({.path = {{{10, 20}, 12}}, .radius = 9});
      }
    });
  });
  Player& ada = join(server->url(), {.name = "ada"});
  Player& bob = join(server->url(), {.name = "bob"});
  for (const char* word : {"shout", "echo"}) ada.send(word);
  EXPECT_TRUE(until([&] { return ada.count(Kind::message) == 2; }));
  ada.send("move");
  EXPECT_TRUE(until([&] { return distance(ada.place(), bob.place()) > 1e6; }));
  for (const char* word : {"shout", "build"}) ada.send(word);
  EXPECT_TRUE(until([&] { return std::abs(bob.height() - 12) < 1e-6 && ada.count(Kind::message) == 3; }));
  bob.send("leave");
  EXPECT_TRUE(until([&] { return bob.count(Kind::ended) == 1; }));
  EXPECT_EQ(bob.count(Kind::message), 1);
  frames(20);
  server->stop();
  thread.join();
  EXPECT_THAT(heard, testing::IsSupersetOf({"ada joined", "bob joined", "ada said", "bob left"}));
  server.reset();
  const World again = Server(folder / "w.toml", options).world();
  EXPECT_EQ(again.object(again.find_object("built")).data, "saved");
  EXPECT_NEAR(again.ground().height(Coordinates{10, 20}), 12, 1e-6);
}

TEST_F(Clients, TheDataThatAGameGivesAPlayerReachesThatPlayerToo) {
  const Folder folder;
  folder.write("w.toml", engine::test::small_world);
  Server server(folder / "w.toml", {.listen = "127.0.0.1:0"});
  const std::jthread thread([&](const std::stop_token& stop) {
    const std::stop_callback stopper(stop, [&] { server.stop(); });
    server.run([&](const Tick& tick) {
      for (const PlayerEvent& event : tick.events) {
        if (event.kind == PlayerEvent::Kind::joined) server.world().set_data(event.player, "health=100");
        if (event.kind == PlayerEvent::Kind::message) server.world().set_data(event.player, event.bytes);
      }
    });
  });
  Player& ada = join(server.url(), {.name = "ada"});
  ASSERT_TRUE(until([&] { return ada.world().object(ada.self()).data == "health=100"; }));
  EXPECT_EQ(ada.world().object(ada.self()).owner, "ada");
  for (const std::string& data : {std::string("\0\xff", 2), std::string()}) {
    ada.send(data);
    EXPECT_TRUE(until([&] { return ada.world().object(ada.self()).data == data; }));
  }
}

TEST(AGamesServer, NeedsTokensAndTlsWhereOthersCanReachIt) {
  const Served served;
  served.process->end(SIGTERM);
  const std::string file = served.folder / "w.toml";
  ServerOptions options{.listen = "127.0.0.1:0", .public_url = "http://world.example"};
  EXPECT_THAT(error_of([&] { Server(file, options); }), HasSubstr("token add"));
  std::ignore = served.token("ada");
  EXPECT_THAT(error_of([&] { Server(file, options); }), HasSubstr("in the clear"));
  options.no_tls = true;
  EXPECT_NO_THROW(Server(file, options));
}

TEST_F(Clients, TheExampleGameIsWon) {
  const Folder folder;
  Process game(folder, "'" STILLPOINT_TREASURE "' game.db 127.0.0.1:0");
  Player& ada = join(game.url(), {.name = "ada"});
  const Ground ground = ada.world().ground();
  ada.go_to({.position = ground.position(ground.locate(ada.place(ada.world().find_object("chest"))).where, 1)});
  ASSERT_TRUE(until([&] { return ada.count(Kind::message) == 1; }));
  EXPECT_EQ(std::ranges::find(ada.events, Kind::message, &ClientEvent::kind)->text, "ada found the chest");
  EXPECT_EQ(game.end(SIGTERM), 0);
}

}  // namespace
}  // namespace stillpoint
