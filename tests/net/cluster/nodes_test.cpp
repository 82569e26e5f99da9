// Several nodes as one world, while nothing fails.

#include "net/cluster/audit.h"
#include "support/bare_client.h"

namespace stillpoint::engine::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* triangle = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36,
  "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})";

struct Nodes : testing::Test, Clustered {
  Nodes() : Clustered(1) {
    folder.write("w.toml", corner_world);
    start_servers();
  }
  void start(int count, const std::string& flags = "") {
    for (int k = 0; k < count; ++k) add_node(flags);
    ASSERT_TRUE(settle());
  }

  /// Places an object some meters past the middle of an edge of the cube, heading onward. The last eight edges are
  /// toward the poles.
  static Json beyond(int edge, double meters, double height, double speed) {
    const double way = meters * degrees_a_meter;
    const double side = edge < 8 ? 1.0 : -1.0;
    if (edge < 4) return {{"at", {0, 45 + 90 * edge + way, height}}, {"velocity", {speed, 0, 0}}};
    return {{"at", {side * (45 + way), 90 * edge, height}}, {"velocity", {0, side * speed, 0}}};
  }
  [[nodiscard]] double meters_beyond(int edge, const std::string& id) const {
    const Json at = get(urls[edge % urls.size()], "objects/" + id)["at"];
    return (edge < 4 ? std::remainder(at[1].get<double>() - 45 - 90 * edge, 360) : std::abs(at[0].get<double>()) - 45) /
           degrees_a_meter;
  }
  [[nodiscard]] protocol::Pose pose_at(double lat, double lon) const {
    return {{}, {world.bodies[0].place({lat, lon}, 0).position}};
  }

  World world = world_from(corner_world);
};

TEST_F(Nodes, WhatIsDoneThroughOneIsReadThroughAnotherAtOnce) {
  start(3);
  for (int k = 0; k < 24; ++k) {
    const auto &one = urls[k % 3], &two = urls[(k + 1) % 3], &three = urls[(k + 2) % 3];
    const std::string id = post(one, "objects", {{"name", "crate"}, {"at", {7 * k - 80, 61 * k, 1}}});
    EXPECT_EQ(get(two, "objects/" + id)["name"], "crate");
    // To the other side of the planet.
    const Reply moved = http(two, "PATCH /api/v1/objects/" + id, Json{{"at", {0, 61 * k + 180, 5}}}.dump());
    ASSERT_EQ(moved.status, 200) << moved.body;
    EXPECT_EQ(get(three, "objects/" + id), Json::parse(moved.body));
    EXPECT_EQ(http(three, "PATCH /api/v1/objects/" + id, R"({"radius": -1})").status, 400);
    EXPECT_EQ(http(three, "DELETE /api/v1/objects/" + id).status, 204);
    EXPECT_EQ(http(one, "GET /api/v1/objects/" + id).status, 404);
    EXPECT_EQ(http(one, "DELETE /api/v1/objects/" + id).status, 404);

    const std::string edit = post(one, "edits", {{"at", {1, 2}}, {"radius", 20}, {"height", k + 1}});
    EXPECT_NEAR(get(two, "height?lat=1&lon=2")["height"].get<double>(), k + 1, 1e-3);
    EXPECT_EQ(http(three, "DELETE /api/v1/edits/" + edit).status, 204);
    EXPECT_EQ(get(one, "height?lat=1&lon=2")["height"], 0);
  }
  const std::string model = Json::parse(http(urls[0], "POST /api/v1/models", triangle).body)["id"];
  const std::string id = post(urls[1], "objects", {{"name", "model"}, {"at", {1, 1, 0}}, {"model", model}});
  EXPECT_EQ(get(urls[2], "objects/" + id)["model"], model);
  const Reply large =
      http(urls[0], "POST /api/v1/objects", Json{{"at", {1, 1, 0}}, {"data", std::string(1046000, 'a')}}.dump());
  EXPECT_EQ(large.status, 413);
  EXPECT_THAT(large.body, HasSubstr("max_payload"));
  // The world file's object was added once, though three nodes read it.
  for (const std::string& url : urls) EXPECT_THAT(names_on(url), ElementsAre("model", "seed"));
  const Audit audit(*this);
  EXPECT_EQ(audit.handovers.at("crate"), 24);
}

TEST_F(Nodes, AnObjectThatCrossesIsHandedOverOnce) {
  start(3);
  std::vector<std::string> ids;
  for (int edge = 0; edge < 12; ++edge) {
    Json cart = beyond(edge, -10, 2, 20);
    cart.update({{"name", std::to_string(edge)}, {"motion", "kinematic"}});
    ids.push_back(post(urls[0], "objects", cart));
  }
  for (int edge = 0; edge < 12; ++edge) EXPECT_TRUE(eventually([&] { return meters_beyond(edge, ids[edge]) > 30; }));
  const Audit audit(*this);
  for (int edge = 0; edge < 12; ++edge) EXPECT_EQ(audit.handovers.at(std::to_string(edge)), 1);
  EXPECT_GT(audit.between_nodes, 0);
  // The world file's object was handed from "world" to its place.
  EXPECT_EQ(sum("handovers_total"), 13);
  EXPECT_EQ(sum("resident_objects"), 12);
}

TEST_F(Nodes, NoMoveThatWasUnderWayUndoesAChange) {
  start(3);
  // These have every node listen to the zone.
  const std::array<Bare, 3> watchers{Bare(urls[0], "a"), Bare(urls[1], "b"), Bare(urls[2], "c")};
  const Json flight{{"at", {35.2645, 45, 9}}, {"velocity", {1, 0, 0}}, {"motion", "kinematic"}};
  const std::string id = post(urls[0], "objects", flight);
  for (int k = 0; k < 15; ++k) {
    ASSERT_EQ(http(urls[0], "PATCH /api/v1/objects/" + id, flight.dump()).status, 200);
    std::this_thread::sleep_for(std::chrono::milliseconds(110 + 7 * k));
    ASSERT_EQ(
        http(urls[1], "PATCH /api/v1/objects/" + id, R"({"at": [35.26, 45.002, 9], "velocity": [0, 0, 0]})").status,
        200);
    for (int look = 0; look < 30; ++look)
      ASSERT_NEAR(get(urls[look % 3], "objects/" + id)["at"][1].get<double>(), 45.002, 1e-6);
  }
}

TEST_F(Nodes, ACollisionAcrossABorderIsAsOnOneServer) {
  start(3);
  const Json puck{{"mass", 1}, {"friction", 0}, {"rolling_resistance", 0}, {"restitution", 1}};
  std::vector<std::pair<std::string, std::string>> pairs;
  for (int edge = 0; edge < 12; ++edge) {
    Json target = beyond(edge, 0.4, 0.5, 0);
    Json shot = beyond(edge, -6, 0.5, 0);
    target.update(puck);
    shot.update(puck);
    const std::string first = post(urls[0], "objects", target);
    pairs.emplace_back(first, post(urls[1], "objects", shot));
  }
  // The new load moves some regions, whose objects are frozen meanwhile.
  double taken = 0.0;
  ASSERT_TRUE(eventually([&] { return std::exchange(taken, sum("regions_taken_total")) == sum("regions_taken_total"); },
                         std::chrono::seconds(4)));
  for (int edge = 0; edge < 12; ++edge)
    http(urls[1], "PATCH /api/v1/objects/" + pairs[edge].second,
         Json{{"velocity", beyond(edge, 0, 0, 4)["velocity"]}}.dump());
  for (int edge = 0; edge < 12; ++edge) {
    // Equal masses change velocities. Against a wall, the shot would come back and the target stay.
    ASSERT_TRUE(eventually([&] { return meters_beyond(edge, pairs[edge].first) > 6; })) << edge;
    const Json velocity = get(urls[2], "objects/" + pairs[edge].first)["velocity"];
    EXPECT_NEAR(std::hypot(velocity[0].get<double>(), velocity[1].get<double>()), 4, 0.05);
    EXPECT_NEAR(meters_beyond(edge, pairs[edge].second), -0.6, 0.2);
  }
  EXPECT_GT(Audit(*this).between_nodes, 0);
}

TEST_F(Nodes, PlayersOfTwoNodesSeeEachOtherAndPushWhatAThirdMoves) {
  start(3);
  Bare ada(urls[0], "ada");
  Bare bob(urls[1], "bob");
  const auto place_of = [&](const std::string& name) {
    ada.loop.poll();
    for (const auto& [handle, remote] : bob.replica.objects()) {
      if (remote.object.name == name) return remote.object.motion.position;
    }
    return Position();
  };
  // Whichever node simulates the balls, at least one of the players is on another.
  std::uint32_t sequence = 0;
  for (const auto& [walker, lat] : {std::pair(&ada, 35.26), {&bob, 35.261}}) {
    const std::string name = std::to_string(lat);
    post(urls[2], "objects", {{"name", name}, {"at", {lat, 45 + 2 * degrees_a_meter, 0.5}}, {"mass", 5}});
    ASSERT_TRUE(bob.until([&] { return place_of(name) != Position(); }));
    const Position before = place_of(name);
    for (int step = -20; step < 30; ++step) {
      walker->peer->send(move(++sequence, pose_at(lat, 45 + 0.1 * step * degrees_a_meter)));
      ASSERT_TRUE(walker->ticks(1));
    }
    EXPECT_TRUE(bob.until([&] { return glm::length(place_of(name) - before) > 1; }));
  }
  EXPECT_TRUE(
      bob.until([&] { return place_of("ada") == pose_at(35.26, 45 + 0.1 * 29 * degrees_a_meter).motion.position; }));
  EXPECT_TRUE(ada.until([&] { return ada.names().contains("bob"); }));
  EXPECT_EQ(get(urls[2], "players")["players"].size(), 2);
  EXPECT_EQ(metric_of(urls[0], "objects"), 3);

  // A second player with the same name replaces the first, on any node.
  Bare twin(urls[2], "ada");
  EXPECT_TRUE(ada.until([&] { return ada.ended; }));
  EXPECT_THAT(ada.reason, HasSubstr("same name"));
  twin.peer->close();
  EXPECT_TRUE(bob.until([&] { return twin.loop.poll(), !bob.names().contains("ada"); }));

  bob.peer->close();
  EXPECT_TRUE(bob.until([&] { return get(urls[0], "players")["players"].empty(); }));
  const Bare again(urls[0], "bob");
  EXPECT_EQ(protocol::decode(again.centered.pose()).motion.position,
            pose_at(35.261, 45 + 0.1 * 29 * degrees_a_meter).motion.position);
}

TEST_F(Nodes, AJoinThatReachesTheLogLateDoesNotCloseALaterOne) {
  start(1);
  const cluster::Bus bus({nats});
  const cluster::Streams streams(bus, false);
  const cluster::Archive archive(streams);
  const auto is_here = [&] {
    store::Store facts;
    archive.fold(facts, {store::Table::facts});
    return !facts.read(store::Table::facts, "cluster/player/ada").value_or("other").starts_with("other");
  };
  const auto join_other = [&](std::uint64_t since) {
    wire::Record record;
    archive.append_shared(
        {cluster::add_row(record, store::Table::facts, "cluster/player/ada", "other " + std::to_string(since))});
  };
  const std::uint64_t before = streams.span(cluster::Streams::Stream::log).last;
  Bare ada(urls[0], "ada");
  ASSERT_TRUE(ada.until(is_here));
  join_other(before);
  ASSERT_TRUE(ada.until([&] { return ada.ended || is_here(); }));
  EXPECT_FALSE(ada.ended);
  join_other(streams.span(cluster::Streams::Stream::log).last);
  EXPECT_TRUE(ada.until([&] { return ada.ended; }));
}

TEST_F(Nodes, RegionsSplitWhenCrowdedAndMoveToAJoinerAndOffALeaver) {
  start(1, "--region-size 10");
  EXPECT_EQ(sum("regions"), 7);
  for (int k = 0; k < 60; ++k)
    post(urls[0], "objects",
         {{"at", {10 + (k - k % 8) * 0.0025, 10 + k % 8 * 0.02, 2}}, {"mass", 1}, {"name", std::to_string(k)}});
  ASSERT_TRUE(eventually([&] { return sum("world_regions") > 30 && sum("resident_objects") == 60; }));
  start(1, "--region-size 10");
  EXPECT_TRUE(
      eventually([&] { return metric_of(urls[1], "resident_objects") >= 10 && sum("resident_objects") == 60; }));

  EXPECT_EQ(nodes[0]->end(SIGTERM), 0);
  ASSERT_TRUE(settle());
  EXPECT_EQ(sum("resident_objects"), 60);
  EXPECT_THAT(nodes[0]->err() + nodes[1]->err(), testing::Not(HasSubstr("warning")));
  EXPECT_EQ(names_on(urls[1]).size(), 61);
  const Audit audit(*this);
  std::map<cluster::Area, int> crowds;
  for (const auto& [id, home] : audit.homes) EXPECT_LE(++crowds[audit.regions.region_containing(home)], 10);
}

TEST_F(Nodes, EachHoldsOnlyItsOwnObjectsAndThoseAroundItsPlayers) {
  start(3);
  const double logged = metric_of(urls[0], "log_sequence");
  for (int k = 0; k < 240; ++k) post(urls[0], "objects", {{"at", {std::asin(k / 120.5 - 0.99) * 57.29, 137.5 * k, 1}}});
  EXPECT_LT(metric_of(urls[0], "log_sequence") - logged, 200) << "every node reads the log";
  EXPECT_TRUE(eventually([&] { return sum("objects") == 241; }));
  EXPECT_TRUE(eventually([&] { return sum("copied_objects") == 0; }));
  for (const std::string& url : urls) EXPECT_LT(metric_of(url, "objects"), 160);

  const std::string id = post(urls[0], "objects", {{"name", "near"}, {"at", {35.264, 45, 1}}});
  std::array<Bare, 3> players{Bare(urls[0], "a"), Bare(urls[1], "b"), Bare(urls[2], "c")};
  const auto all_see = [&](const std::string& name, bool is_there) {
    for (Bare& player : players)
      EXPECT_TRUE(player.until([&] { return player.names().contains(name) == is_there; })) << name;
  };
  all_see("near", true);
  EXPECT_EQ(http(urls[1], "PATCH /api/v1/objects/" + id, R"({"name": "renamed"})").status, 200);
  all_see("renamed", true);
  EXPECT_EQ(http(urls[2], "DELETE /api/v1/objects/" + id).status, 204);
  all_see("renamed", false);
}

TEST_F(Nodes, QuotasCountWhatAllOfThemHold) {
  folder.write("w.toml", std::string(corner_world) + "[server]\nreach = 1e7\nmax_objects = 4\n");
  start(3);
  const std::string header = "Authorization: Bearer " + run("token add ada").second.substr(0, 67) + "\r\n";
  const auto add = [&](int lat, int lon) {
    return http(urls[0], "POST /api/v1/objects", Json{{"at", {lat, lon, 1}}}.dump(), header).status;
  };
  for (int face = 0; face < 4; ++face) EXPECT_EQ(add(0, 90 * face), 201);
  EXPECT_TRUE(Bare(urls[0], "", header.substr(22, 67)).ticks(20));
  for (const int lat : {-90, 0, 90}) EXPECT_EQ(add(lat, 0), 403);
}

TEST_F(Nodes, APlayerDrivesAVehicleThatAnyOfThemSimulates) {
  start(2);
  const Json wheels =
      Json::parse(R"([{"position": [-1, 1, -0.5], "drive": 500}, {"position": [1, 1, -0.5], "drive": 500},
                                      {"position": [-1, -1, -0.5]}, {"position": [1, -1, -0.5]}])");
  for (const std::string& url : urls) {
    const std::string id =
        post(url, "objects",
             {{"name", url}, {"at", {35.26, 45.001, 1}}, {"size", {2, 3, 0.5}}, {"mass", 800}, {"wheel", wheels}});
    Bare driver(url);
    wire::ClientMessage message = protocol::parsed<wire::ClientMessage>(hello("ada"));
    message.mutable_hello()->set_riding(true);
    driver.peer->send(message.SerializeAsString());
    ASSERT_TRUE(driver.ticks(1));
    message.mutable_request()->set_id(1);
    protocol::encode(pose_at(35.26, 45.0012), *message.mutable_request()->mutable_travel());
    driver.exchange(message);
    ASSERT_TRUE(driver.until([&] { return driver.names().contains(url); }));
    message.mutable_request()->set_drive(id);
    ASSERT_EQ(driver.exchange(message).answer().status(), 200);
    wire::Move& input = *message.mutable_move();
    protocol::encode(pose_at(35.26, 45), *input.mutable_pose());
    input.add_inputs()->set_throttle(1);
    EXPECT_TRUE(eventually([&] {
      driver.ticks(1);
      input.set_sequence(input.sequence() + 1);
      input.set_time(driver.updates.back().time());
      input.mutable_inputs(0)->set_time(input.time());
      driver.peer->send(message.SerializeAsString());
      return get(url, "objects/" + id)["at"][0].get<double>() > 35.26 + 5 * degrees_a_meter;
    }));
    http(url, "DELETE /api/v1/objects/" + id);
  }
}

TEST_F(Nodes, OneThatWasCutOffDoesNotOverwriteAPlayersLaterPlace) {
  start(2);
  Bare early(urls[0], "ada");
  early.peer->send(move(1, pose_at(35.2645, 45)));
  ASSERT_TRUE(early.ticks(3));
  kill(nodes[0]->id(), SIGSTOP);
  ASSERT_TRUE(eventually([&] { return metric_of(urls[1], "regions") == 7; }));
  const protocol::Pose later = pose_at(35.266, 45);
  {
    Bare late(urls[1], "ada");
    late.peer->send(move(1, later));
    ASSERT_TRUE(late.ticks(3));
    late.peer->close();
    ASSERT_TRUE(late.until([&] { return get(urls[1], "players")["players"].empty(); }));
  }
  kill(nodes[0]->id(), SIGCONT);
  EXPECT_TRUE(early.until([&] { return early.ended; }));
  ASSERT_TRUE(settle());
  EXPECT_EQ(nodes[0]->end(SIGTERM), 0);
  EXPECT_EQ(protocol::decode(Bare(urls[1], "ada").centered.pose()).motion.position, later.motion.position);
}

TEST(Versions, AClusterOfVersion1IsUpgradedWhole) {
  Clustered cluster(1);
  const std::string stored = STILLPOINT_RELEASED "/cluster";
  ASSERT_EQ(Process(cluster.folder, "tar -xzf '" + stored + ".tar.gz'").end(0), 0);
  cluster.start_servers();
  for (int start = 0; start < 2; ++start) {
    const std::string url = cluster.add_node();
    for (const std::string list : {"objects", "edits"}) {
      const std::string token = cluster.folder.read("token").substr(0, 67);
      const Json listed =
          Json::parse(http(url, "GET /api/v1/" + list, "", "Authorization: Bearer " + token + "\r\n").body);
      EXPECT_EQ(listed[list], Json::parse(cluster.folder.read(list + ".json"))[list]);
    }
    EXPECT_EQ(cluster.nodes.back()->end(SIGTERM), 0);
    EXPECT_EQ(cluster.nodes.back()->err().find("cluster_upgraded") != std::string::npos, start == 0);
  }
}

TEST_F(Nodes, AnotherGroundIsRefused) {
  start(1);
  folder.write("other.toml", "format = 1\n[[body]]\nradius = 1000000\nlayer = [{ wavelength = 900, amplitude = 4 }]\n");
  EXPECT_THAT(run("serve other.toml --listen 127.0.0.1:0"),
              testing::Pair(2, HasSubstr("was made for the ground of 'w'")));
  EXPECT_THAT(run("serve other.toml --listen 127.0.0.1:0 --accept-new-ground"),
              testing::Pair(2, HasSubstr("stop all")));
  EXPECT_THAT(names_on(add_node("--cluster second", "other.toml")), ElementsAre());
  EXPECT_EQ(nodes[0]->end(SIGTERM), 0);
  EXPECT_THAT(names_on(add_node("--accept-new-ground", "other.toml")), ElementsAre("seed"));
  EXPECT_EQ(run("serve w.toml --listen 127.0.0.1:0").first, 2);
}

TEST_F(Nodes, ATokenHoldsOnEveryNodeUntilItIsRevoked) {
  EXPECT_THAT(run("serve w.toml --listen 127.0.0.1:0 --public-url http://world.example"),
              testing::Pair(2, HasSubstr("token add NAME --nats")));
  start(2);
  Bare guest(urls[1], "guest");
  const std::string header = "Authorization: Bearer " + run("token add ada").second.substr(0, 67) + "\r\n";
  for (const std::string& url : urls) {
    EXPECT_EQ(http(url, "GET /api/v1/world").status, 401);
    EXPECT_EQ(http(url, "POST /api/v1/objects", R"({"at": [35.264, 45, 3]})", header).status, 201);
    EXPECT_EQ(http(url, "POST /api/v1/objects", R"({"at": [35.264, 45, 3], "radius": 500})", header).status, 403);
  }
  EXPECT_TRUE(guest.until([&] { return guest.ended; }));
  EXPECT_THAT(run("token add ada"), testing::Pair(2, HasSubstr("has a token already")));
  EXPECT_EQ(run("token revoke ada").first, 0);
  for (const std::string& url : urls) EXPECT_EQ(http(url, "GET /api/v1/world", "", header).status, 401);
  EXPECT_EQ(run("token add ada --role admin").first, 0);
  EXPECT_THAT(run("token list").second, testing::AllOf(HasSubstr("revoked"), HasSubstr("admin")));
}

TEST_F(Nodes, ASavedWorldMovesInAndBackWhole) {
  Served lone("[[object]]\nname = \"seed\"\nat = [0, 0, 1]\n");
  const std::string model = lone.post("models", triangle);
  lone.post("objects", Json{{"name", "model"}, {"at", {1, 1, 0}}, {"model", model}}.dump());
  lone.post("edits", R"({"at": [10, 20], "radius": 20, "height": 7})");
  {
    const Bare visitor(lone.url, "ada");
  }
  const std::string token = lone.token("ada --role admin");
  const std::string player = lone.token("bob");
  const std::string file = " --db " + (lone.folder / "w.db").string();
  EXPECT_THAT(run("migrate --to nats" + file), testing::Pair(2, HasSubstr("another server is using")));
  ASSERT_EQ(lone.process->end(SIGTERM), 0);
  store::Store(lone.folder / "w.db", false).write({{{store::Table::facts, "team/bob"}, "red"}});
  ASSERT_EQ(run("migrate --to nats" + file).first, 0);
  EXPECT_THAT(run("migrate --to nats" + file), testing::Pair(2, HasSubstr("--force")));
  ASSERT_EQ(run("migrate --to nats --force" + file).first, 0);

  const auto rows_of = [](const std::filesystem::path& path) {
    store::Rows rows;
    store::Store saved(path, false);
    for (std::size_t table = 0; table < store::table_names.size(); ++table) {
      saved.read_all(static_cast<store::Table>(table), [&](std::string_view key, std::string_view value) {
        rows[{static_cast<store::Table>(table), std::string(key)}] = value;
      });
    }
    return rows;
  };
  ASSERT_EQ(run("migrate --to sqlite --db back.db").first, 0);
  EXPECT_TRUE(rows_of(folder / "back.db") == rows_of(lone.folder / "w.db"));

  const std::string url = add_node("", (lone.folder / "w.toml").string());
  const std::string header = "Authorization: Bearer " + token + "\r\n";
  EXPECT_EQ(http(url, "GET /api/v1/objects", "", header).body.find("seed"),
            http(url, "GET /api/v1/objects", "", header).body.rfind("seed"));
  EXPECT_EQ(http(url, "POST /api/v1/objects", Json{{"name", "new"}, {"at", {2, 2, 0}}, {"model", model}}.dump(), header)
                .status,
            201);
  const Bare bob(url, "bob", player);
  http(url, "POST /api/v1/objects", R"({"at": [10, 20, 1]})", "Authorization: Bearer " + player + "\r\n");
  const std::string objects = http(url, "GET /api/v1/objects", "", header).body;
  EXPECT_THAT(objects, HasSubstr("team/red"));
  EXPECT_THAT(run("migrate --to sqlite --force" + file), testing::Pair(2, HasSubstr("is being served")));
  EXPECT_EQ(run("backup -o copy.db").first, 0);
  ASSERT_EQ(nodes[0]->end(SIGTERM), 0);
  EXPECT_THAT(run("migrate --to sqlite" + file), testing::Pair(2, HasSubstr("exists")));
  ASSERT_EQ(run("migrate --to sqlite --force" + file).first, 0);
  lone.start();
  EXPECT_EQ(lone.ask("GET /api/v1/objects", "", token).body, objects);
  EXPECT_NEAR(Json::parse(lone.ask("GET /api/v1/height?lat=10&lon=20", "", token).body)["height"].get<double>(), 7,
              1e-3);
  EXPECT_EQ(lone.ask("GET /api/v1/objects").status, 401);
}

TEST(Nats, CredentialsAndTlsAreUsedAndNoPasswordIsShown) {
  Clustered cluster(1, R"(authorization { user: node, password: sesame }
tls { cert_file: own.pem, key_file: key.pem, ca_file: own.pem, verify: true })");
  ASSERT_EQ(Process(cluster.folder,
                    "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext "
                    "subjectAltName=DNS:localhost -keyout key.pem -out own.pem")
                .end(0),
            0);
  cluster.folder.write("w.toml", corner_world);
  cluster.folder.write("good", "\xEF\xBB\xBFnode:sesame\r\n");
  cluster.folder.write("bad", "node:barley\n");
  const std::string tls = " --nats-ca own.pem --nats-cert own.pem --nats-key key.pem";
  const std::string port = std::to_string(cluster.ports[0]);
  cluster.nats = "tls://node:sesame@localhost:" + port;
  EXPECT_THAT(cluster.run("token list" + tls),
              testing::Pair(1, testing::AllOf(HasSubstr("localhost:" + port), testing::Not(HasSubstr("sesame")))));
  cluster.start_servers();
  EXPECT_THAT(names_on(cluster.add_node(tls)), ElementsAre("seed"));
  cluster.nats = "tls://localhost:" + port;
  EXPECT_THAT(names_on(cluster.add_node("--nats-creds good" + tls)), ElementsAre("seed"));
  EXPECT_THAT(cluster.run("token list --nats-creds bad" + tls), testing::Pair(2, HasSubstr("--nats-creds")));
  EXPECT_THAT(cluster.run("token list --nats-creds good --nats-cert own.pem --nats-key key.pem"),
              testing::Pair(2, HasSubstr("--nats-ca")));
  EXPECT_NE(cluster.run("token list --nats-creds good --nats-ca own.pem").first, 0);
  // The certificate is not for this name.
  cluster.nats = "tls://127.0.0.1:" + port;
  EXPECT_EQ(cluster.run("token list --nats-creds good" + tls).first, 2);
  EXPECT_THAT(cluster.nodes[0]->err(), testing::Not(HasSubstr("sesame")));
  cluster.nats = "http://localhost:" + port;
  EXPECT_THAT(cluster.run("token list"), testing::Pair(2, HasSubstr("nats://127.0.0.1:4222")));
}

}  // namespace
}  // namespace stillpoint::engine::test
