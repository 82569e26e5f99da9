// Commands, applied to an `AuthoritativeWorld` in this process.

#include <sstream>

#include <gtest/gtest.h>

#include "net/server/authoritative_world.h"
#include "net/server/commands/json_entries.h"
#include "support/errors.h"
#include "support/served.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::test {
namespace {

struct Commands : testing::Test {
  static World read_small_world() {
    std::istringstream text(small_world);
    return read_world(text, "w.toml");
  }
  server::Effect execute(decltype(server::Action::request) request) {
    server::Outcome result{.status = 0};
    const protocol::Pose place{{}, {world.bodies[0].place({10, 20}, 0).position}};
    authority.submit({.account = ada, .actions = {{std::move(request)}}, .places = {place}},
                     [&](const server::Outcome& outcome) { result = outcome; });
    authority.storage->flush();
    EXPECT_EQ(result.status, 200);
    return result.effects.at(0);
  }
  Object object_from(const server::Json& json) { return server::object_from(json, world, authority.assets); }
  server::Json json_without_id(const ObjectId& id) {
    server::Json json = server::json_of(world.objects.at(id), world, authority.assets);
    json.erase("id");
    return json;
  }

  Folder folder;
  server::Settings settings{{.database = folder / "w.db"}, "w", small_world};
  World world = read_small_world();
  Simulation simulation{world};
  net::Loop loop;
  server::AuthoritativeWorld authority{world, simulation, loop, settings};
  server::Account ada{.name = "ada", .admin = false};
};

TEST_F(Commands, AParsedObjectIsAddedJustAsItsMessageIsWithEveryOptionalNumber) {
  server::Json json{{"name", "a"}, {"at", {10, 20, 3}}, {"motion", "walker"}, {"height", 2}, {"heading", 30}};
  const server::Json numbers{{"friction", 0.125},  {"restitution", 0.375}, {"rolling_resistance", 0.625},
                             {"max_slope", 1.125}, {"step_height", 0.875}, {"acceleration", 2.125}};
  json.update(numbers);
  const Object object = object_from(json);
  wire::Request request;
  *request.mutable_add() = authority.assets.encode(object);

  const server::Json added = json_without_id(execute(object).object);
  EXPECT_EQ(added.dump(), json_without_id(execute(request).object).dump());
  for (const auto& [key, value] : numbers.items()) EXPECT_EQ(added.at(key).get<double>(), value.get<double>()) << key;
}

TEST_F(Commands, APlayerMayAddAHullButNothingThatMovesItselfOrOthers) {
  const server::Json corners = server::Json::parse("[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]");
  const ObjectId hull = execute(object_from({{"at", {10, 20, 3}}, {"points", corners}})).object;
  EXPECT_EQ(json_without_id(hull).at("shape"), "hull");
  for (const server::Json& json : {server::Json{{"at", {10, 20, 3}}, {"mass", 1}, {"torque", 5}},
                                   {{"at", {10, 20, 3}}, {"interior", true}},
                                   {{"parent", text_of(hull)}}}) {
    EXPECT_THAT(error_of([&] { execute(object_from(json)); }), HasSubstr("player's quota")) << json;
  }
}

TEST_F(Commands, HoldingsFollowChangesWhoeverMakesThem) {
  const ObjectId id = execute(object_from({{"at", {10, 20, 3}}, {"mass", 1}})).object;
  const std::uint64_t edit = execute(server::edit_from({{"at", {10, 20}}, {"radius", 5}}, world)).stroke.edit;
  const server::Ownership::Holdings& held = authority.ownership.holdings_of("ada");
  EXPECT_TRUE(held.objects.contains(id) && held.edits.contains(edit) && held.movable.size() == 1);

  simulation.remove(id);
  world.undo(edit);
  EXPECT_TRUE(held.objects.empty() && held.edits.empty() && held.movable.empty());
}

}  // namespace
}  // namespace stillpoint::engine::test
