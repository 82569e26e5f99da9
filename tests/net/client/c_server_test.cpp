// The C API's server, with its client.

#include <stillpoint/stillpoint_server.h>

#include "net/client/players.h"

namespace stillpoint {
namespace {

struct CGame {
  stillpoint_server* server = nullptr;
  std::atomic<int> moves = 0;
  std::atomic<double> dug = 0.0;

  static void on_request(void* /*user*/, const stillpoint_request* request, stillpoint_verdict* verdict) {
    if (request->kind == STILLPOINT_REQUEST_TRAVEL) stillpoint_verdict_refuse(verdict, "walk");
    if (request->object != nullptr) {
      stillpoint_object object = *request->object;
      object.name = request->account;
      EXPECT_EQ(stillpoint_verdict_set_object(verdict, &object), STILLPOINT_OK);
      stillpoint_verdict_allow(verdict);
    }
    if (request->flatten != nullptr) {
      EXPECT_TRUE(std::isnan(request->flatten->heights[0]));
      EXPECT_EQ(request->flatten->heights[1], 3.0);
      EXPECT_EQ(stillpoint_verdict_set_flatten(verdict, request->flatten), STILLPOINT_OK);
    }
    if (request->brush != nullptr) {
      stillpoint_brush brush = *request->brush;
      brush.amount = -1;
      EXPECT_EQ(stillpoint_verdict_set_brush(verdict, &brush), STILLPOINT_OK);
    }
  }
  static void on_move(void* user, const stillpoint_player_move* /*move*/, stillpoint_verdict* verdict) {
    const stillpoint_clearing clearing{.size = sizeof clearing};
    EXPECT_EQ(stillpoint_verdict_set_clearing(verdict, &clearing), STILLPOINT_BAD_INPUT);
    ++static_cast<CGame*>(user)->moves;
  }
  static void on_event(void* user, const stillpoint_player_event* event) {
    stillpoint_server* const server = static_cast<CGame*>(user)->server;
    if (event->kind != STILLPOINT_PLAYER_MESSAGE) return;
    stillpoint_abilities abilities{.size = sizeof abilities};
    const auto jump_speed_once_set = [&] {
      abilities.jump_speed = 0;
      stillpoint_server_set_abilities(server, event->player, &abilities);
      EXPECT_EQ(stillpoint_server_abilities(server, event->player, &abilities), STILLPOINT_OK);
      return abilities.jump_speed;
    };
    // Zero is the default, unless the library has filled the struct.
    EXPECT_EQ(jump_speed_once_set(), 6.0);
    EXPECT_EQ(jump_speed_once_set(), 0.0);
    EXPECT_EQ(stillpoint_abilities_init(&abilities, sizeof abilities), STILLPOINT_OK);
    abilities.jetpack = 12;
    stillpoint_server_set_abilities(server, event->player, &abilities);
    stillpoint_server_send(server, event->player, event->bytes, event->length);
  }
  static void on_result(void* user, const stillpoint_request_result* result) {
    for (std::size_t k = 0; k < result->stroke->material_count; ++k)
      static_cast<CGame*>(user)->dug += result->stroke->removed[k];
  }
};

TEST_F(Clients, AGameInCRulesItsServer) {
  const engine::test::Folder folder;
  folder.write("w.toml", engine::test::small_world);
  const std::string database = folder / "w.db";
  const char* token = nullptr;
  ASSERT_EQ(stillpoint_add_token(database.c_str(), "ada", false, &token), STILLPOINT_OK);
  CGame own;
  const stillpoint_server_options options{
      .size = sizeof options, .database = database.c_str(), .listen = "127.0.0.1:0"};
  ASSERT_EQ(stillpoint_server_open(std::string(folder / "w.toml").c_str(), &options, &own.server), STILLPOINT_OK);
  const std::unique_ptr<stillpoint_server, void (*)(stillpoint_server*)> closer(own.server, stillpoint_server_close);
  const std::jthread thread([&](const std::stop_token& stop) {
    const std::stop_callback stopper(stop, [&] { stillpoint_server_stop(own.server); });
    const stillpoint_game game{sizeof game, CGame::on_request, CGame::on_move, CGame::on_event,
                               nullptr,     CGame::on_result,  nullptr,        &own};
    EXPECT_EQ(stillpoint_server_run(own.server, &game), STILLPOINT_OK);
  });
  const char* url = nullptr;
  ASSERT_EQ(stillpoint_server_url(own.server, &url), STILLPOINT_OK);
  ASSERT_EQ(stillpoint_server_set_team(own.server, "ada", "red"), STILLPOINT_OK);

  Player& ada = join(url, {.token = token});
  EXPECT_EQ(answer(ada, ada.go_to("antipode")).text, "walk");
  const ObjectId id = answer(ada, ada.add(crate(ada, {0, 5, 1}))).object;
  ASSERT_TRUE(until([&] { return ada.world().contains(id); }));
  const Object made = ada.world().object(id);
  EXPECT_EQ(std::tie(made.name, made.owner, made.tag), std::tuple("ada", "team/red", 7U));
  EXPECT_EQ(answer(ada, ada.flatten({.path = {{{10.0005, 20}}, {{10.0006, 20}, 3.0}}, .radius = 1})).status, 200);
  ada.brush({.where = {10, 20.001}, .radius = 2, .amount = 5});
  ada.send("echo");
  walk(ada, {1, 0, 0}, 10);
  EXPECT_TRUE(until(
      [&] { return own.dug > 1 && own.moves > 0 && ada.count(Kind::message) == 1 && ada.abilities().jetpack == 12; }));
  EXPECT_EQ(stillpoint_revoke_token(database.c_str(), "ada"), STILLPOINT_OK);
  EXPECT_TRUE(until([&] { return ada.count(Kind::ended) == 1; }));
}

}  // namespace
}  // namespace stillpoint
