// What a player's token can learn of a world, by the protocol and over HTTP.

#include <nlohmann/json.hpp>

#include "net/server/assets/client_world_file.h"
#include "net/storage/store.h"
#include "net/transport/crypto.h"
#include "support/bare_client.h"
#include "support/errors.h"
#include "support/pyramids.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {
namespace {

TEST(ClientWorldFile, HasNoCommentObjectQuotaLabelOrPath) {
  const Folder folder;
  const std::string whole =
      "format = 1 # secret comment\nviewpoint = [{ name = 'start', at = [35.2, 45.1, 2] }]\n"
      "[server]\nspeed_limit = 12\nmax_objects = 4321\n"
      "[object]\nname = 'secret chest'\nat = [-10, -160]\ndata = 'secret gold'\n"
      "[body]\n" +
      real_keys("", "", "{ kind = 'flatten', name = 'secret pad', at = [35.21, 45.1], radius = 5, height = 3 }");
  folder.write("w.toml", whole);
  // A saved world may still have the whole of a file that it was once served from.
  store::Store(folder / "w.db", true).write({{{store::Table::parts, net::sha256(whole) + "/0"}, whole}});
  Process server(folder, "'" STILLPOINT_PROGRAM "' serve w.toml --listen 127.0.0.1:0");
  Bare client(server.url(), "ada");
  const std::string text = client.first_part(client.welcome.world_file()).content();
  for (const std::string& hidden : std::array<std::string, 4>{"secret", "4321", "object", "sample.elev"})
    EXPECT_THAT(text + client.welcome.SerializeAsString(), testing::Not(HasSubstr(hidden)));
  EXPECT_TRUE(client.first_part(net::sha256(whole)).missing());

  std::istringstream stream(text);
  const World truth = open_world((folder / "w.toml").string());
  const World world = read_world_without_objects(stream, "sent", {[&](const std::string& file) {
                                                   EXPECT_EQ(file, client.welcome.elevations(0).file());
                                                   return truth.bodies[0].ground.pyramids().at(0);
                                                 }});
  EXPECT_EQ(world.ground_hash(), truth.ground_hash());
  EXPECT_EQ(world.find_viewpoint("start").place.position, truth.find_viewpoint("start").place.position);
  EXPECT_EQ(world.rules.abilities.speed_limit, 12);
}

TEST(ClientWorldFile, GivesEachPresetsGroundAndColorsToTheBit) {
  std::vector<std::string> texts{
      "format = 1\n[[body]]\n" + std::string(every_kind),
      "format = 1\n[[body]]\nname = 'é \" \\ 火星'\nseed = 0x7fffffffffffffff\nradius = 1234567.8901234567\n"
      "layer = [{ name = 'höhe', wavelength = 1e3, amplitude = 1.0000000000000002e-2 }]\n"};
  // This one is large enough for its pads to be parsed a few at a time.
  std::string& extended = texts.emplace_back(
      "format = 1\n[[body]]\npreset = 'moon'\nextend = true\n[[body.layer]]\nname = 'own'\nseed = 'own'\nwavelength = "
      "90\n");
  for (int k = 0; k < 3000; ++k) {
    extended += "[[body.layer]] #" + std::string(400, '-') + "\nkind = 'flatten'\nradius = 2.1\nheight = 1\nat = [1, " +
                std::to_string(0.1 * k) + "]\n";
  }
  for (const std::string_view name : preset_names) texts.emplace_back(preset_text(name));
  Random random(1);
  for (const std::string& text : texts) {
    const World truth = world_from(text);
    std::istringstream stream(text);
    world_file::Document document(stream, "test.toml");
    const std::string written = server::client_world_file(document, {});
    EXPECT_THAT(written, testing::Not(testing::ContainsRegex("preset|extend|seed = \"")));
    const World sent = world_from(written);
    EXPECT_EQ(sent.ground_hash(), truth.ground_hash());
    ASSERT_EQ(sent.viewpoints.size(), truth.viewpoints.size());
    for (std::size_t body = 0; body < truth.bodies.size(); ++body) {
      const Ground& ground = truth.bodies[body].ground;
      const Site site = ground.shape().site(random_coordinates(ground.shape(), random));
      EXPECT_EQ(sent.bodies.at(body).name, truth.bodies[body].name);
      EXPECT_EQ(sent.bodies.at(body).ground.surface(site).color, ground.surface(site).color);
    }
  }
}

struct PlayersView : testing::Test, Served {
  PlayersView() : Served("[server]\nreach = 1e7\n") {}

  /// Returns one key of each entry of a list, which it reads in pages of one entry.
  std::vector<std::string> listed(const std::string& what, const std::string& query, const std::string& secret,
                                  const char* key = "name") {
    std::vector<std::string> values;
    for (std::string after;;) {
      const auto page = nlohmann::json::parse(ask("GET /api/v1/" + what + "?" + query + after, "", secret).body);
      for (const auto& entry : page.at(what)) values.push_back(entry.at(key));
      if (page.value("next", nlohmann::json()).is_null()) return values;
      after = "&after=" + page["next"].get<std::string>();
    }
  }
  static void go_to_antipode(Bare& client) {
    wire::ClientMessage message;
    message.mutable_request()->set_viewpoint("antipode");
    EXPECT_EQ(client.exchange(message).answer().status(), 200);
  }

  std::string root = token("root --role admin");
  std::string ada = token("ada");
};

TEST_F(PlayersView, HasTheObjectsInItsSightAndItsOwn) {
  using testing::UnorderedElementsAre;
  // A sphere of 0.5 m is seen from 250 m, and one of 5 m from 2.5 km. A hundredth of a degree is 175 m.
  post("objects", R"({"name": "near", "at": [10.01, 20]})", root);
  post("objects", R"({"name": "large", "at": [10.1, 20], "radius": 5})", root);
  const std::string small = post("objects", R"({"name": "small", "at": [10.02, 20]})", root);
  post("objects", R"({"name": "far", "at": [-10, -160]})", root);
  const std::string own = post("objects", R"({"name": "own", "at": [50, 50]})", ada);
  for (const char* query : {"limit=1", "limit=1&near=-10,-160&radius=1e9"}) {
    EXPECT_THAT(listed("objects", query, ada), UnorderedElementsAre("near", "large", "own"));
    EXPECT_EQ(listed("objects", query, root).size(), 5);
  }
  EXPECT_EQ(ask("GET /api/v1/objects/" + own, "", ada).status, 200);
  std::vector<std::string> refusals;
  for (int round = 0; round < 2; ++round) {
    for (const std::string method : {"GET", "PATCH", "DELETE"}) {
      const Reply reply = ask(method + " /api/v1/objects/" + small, "{}", ada);
      EXPECT_EQ(reply.status, 404) << method;
      refusals.push_back(reply.body);
    }
    ask("DELETE /api/v1/objects/" + small, "", root);
  }
  EXPECT_THAT(refusals, testing::Each(refusals.back())) << "a hidden object looks like one that is gone";

  Bare client(url, "", ada);
  EXPECT_THAT(client.names(), UnorderedElementsAre("near", "large"));
  go_to_antipode(client);
  EXPECT_THAT(listed("objects", "limit=1", ada), UnorderedElementsAre("far", "own"));
}

TEST_F(PlayersView, HasThePlayersAndEditsInItsSightAndNoMetrics) {
  using testing::UnorderedElementsAre;
  const std::string near = post("edits", R"({"at": [10.01, 20], "radius": 1})", root);
  const std::string far = post("edits", R"({"at": [-10, -160], "radius": 1})", root);
  const std::string own = post("edits", R"({"at": [50, 50], "radius": 1})", ada);
  EXPECT_THAT(listed("edits", "limit=1", ada, "id"), UnorderedElementsAre(near, own));
  EXPECT_THAT(listed("edits", "limit=1", root, "id"), UnorderedElementsAre(near, far, own));

  const Bare neighbor(url, "neighbor", root);
  Bare hermit(url, "hermit", root);
  Bare client(url, "", ada);
  go_to_antipode(hermit);
  EXPECT_THAT(listed("players", "", ada), UnorderedElementsAre("ada", "root/neighbor"));
  EXPECT_EQ(listed("players", "", root).size(), 3);
  wire::ClientMessage probe;
  probe.mutable_request()->set_remove(hermit.welcome.id());
  EXPECT_EQ(client.exchange(probe).answer().status(), 404) << "whether someone is online";
  EXPECT_EQ(ask("GET /metrics", "", ada).status, 403);
}

TEST_F(PlayersView, HasAWatchedPlacesEditsButNotTheirOwners) {
  post("edits", R"({"at": [-10, -160], "radius": 1})", root);
  post("edits", R"({"at": [50, 50], "radius": 1})", root);
  Bare client(url);
  wire::ClientMessage message;
  protocol::parse(hello("", protocol::version, ada), message);
  message.mutable_hello()->set_coverage(true);
  client.peer->send(message.SerializeAsString());
  const Shape shape = Shape::sphere(1e6);
  const protocol::DatumBall ball{0, shape.point({shape.site({-10, -160}), 0}), 50};
  ASSERT_TRUE(client.ticks(1));
  EXPECT_FALSE(client.replica.coverage()->covers(shape, ball));
  protocol::encode(ball, *message.mutable_watch()->add_balls());
  client.peer->send(message.SerializeAsString());
  ASSERT_TRUE(client.until([&] { return client.replica.coverage()->covers(shape, ball); }));
  ASSERT_EQ(client.replica.edits().size(), 1);
  EXPECT_EQ(client.replica.edits().begin()->second->owner(), "");

  message.mutable_watch()->mutable_balls(0)->set_body(9);
  client.peer->send(message.SerializeAsString());
  ASSERT_TRUE(client.until([&] { return client.ended; }));
  EXPECT_THAT(client.reason, HasSubstr("body"));
}

}  // namespace
}  // namespace stillpoint::engine::test
