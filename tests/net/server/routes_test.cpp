// The HTTP routes of the real program.

#include <set>

#include <sys/resource.h>

#include "support/bare_client.h"
#include "support/errors.h"
#include "support/models.h"
#include "support/served.h"

namespace stillpoint::engine::test {
namespace {

using Json = nlohmann::json;
using testing::Not;

struct Routes : testing::Test, Served {
  Json get(const std::string& target, const std::string& token = "") {
    return Json::parse(ask("GET /api/v1/" + target, "", token).body);
  }
  int patch(const std::string& id, const std::string& body, const std::string& token = "") {
    return ask("PATCH /api/v1/objects/" + id, body, token).status;
  }
  double height() { return get("height?lat=10&lon=20")["height"]; }
};

TEST_F(Routes, TheHeightIsTheProgramsOwnAndFollowsEdits) {
  const double natural = height();
  EXPECT_NEAR(natural, std::stod(run("height w.toml --at 10,20").second), 1e-6);
  const std::string edit = post("edits", R"({"at": [10, 20], "radius": 30, "height": 77})");
  EXPECT_NEAR(height(), 77, 1e-6);
  EXPECT_EQ(get("edits")["edits"][0]["id"], edit);
  EXPECT_EQ(get("edits")["edits"][0]["radius"], 30);
  EXPECT_EQ(ask("DELETE /api/v1/edits/" + edit).status, 204);
  EXPECT_EQ(height(), natural);
  EXPECT_EQ(ask("DELETE /api/v1/edits/" + edit).status, 404);
}

TEST_F(Routes, AnObjectIsReadChangedAndRemoved) {
  const std::string id =
      post("objects", R"({"name": "<b>é\"", "at": [10, 20, 5], "size": [1, 2, 3], "heading": 30, "data": "a\u0000b"})");
  Json object = get("objects/" + id);
  EXPECT_EQ(object["name"], "<b>é\"");
  EXPECT_EQ(object["at"], Json({10, 20, 5}));
  EXPECT_EQ(object["data"], std::string("a\0b", 3));
  ASSERT_EQ(patch(id, R"({"name": "crate"})"), 200);
  object["name"] = "crate";
  EXPECT_EQ(get("objects/" + id), object);
  ASSERT_EQ(patch(id, object.dump()), 200);
  EXPECT_EQ(get("objects/" + id), object);
  ASSERT_EQ(patch(id, R"({"at": [11, 21, 3], "shape": "sphere", "data": null})"), 200);
  object = get("objects/" + id);
  EXPECT_NEAR(object["heading"], 30, 1e-4);
  EXPECT_EQ(object["radius"], 0.5);
  EXPECT_FALSE(object.contains("data"));

  // With a mass it falls, though no client is there.
  ASSERT_EQ(patch(id, R"({"mass": 2})"), 200);
  EXPECT_TRUE(eventually([&] { return get("objects/" + id)["at"][2] < 0.7; }));
  EXPECT_EQ(ask("DELETE /api/v1/objects/" + id).status, 204);
  EXPECT_EQ(ask("GET /api/v1/objects/" + id).status, 404);
}

TEST_F(Routes, PagesHaveEachObjectInRangeOnceAndNearestFirst) {
  // A thousandth of a degree is 17.45 m. Some are at one place, and all at different heights.
  for (int k = 0; k < 40; ++k)
    post("objects", Json{{"name", std::to_string(k / 2)}, {"at", {10 + 0.001 * (k >> 1), 20, 100 * k}}}.dump());
  std::vector<int> names;
  std::set<std::string> ids;
  for (Json page = get("objects?near=10%2C20&radius=250&limit=7");;
       page = get("objects?near=10,20&radius=250&limit=7&after=" + page["next"].get<std::string>())) {
    for (const Json& object : page["objects"]) {
      names.push_back(std::stoi(object["name"].get<std::string>()));
      ids.insert(object["id"].get<std::string>());
    }
    if (page["next"].is_null()) break;
  }
  EXPECT_EQ(names.size(), 30);
  EXPECT_EQ(ids.size(), 30);
  EXPECT_TRUE(std::ranges::is_sorted(names));
  EXPECT_EQ(get("objects")["objects"].size(), 40);
}

TEST_F(Routes, BadInputGetsItsStatusAndACause) {
  const std::string objects = "POST /api/v1/objects";
  for (const auto& [line, body, status, cause] : std::vector<std::tuple<std::string, std::string, int, std::string>>{
           {objects, "{", 400, "not valid JSON"},
           {objects, "[]", 400, "JSON object"},
           {objects, "{}", 400, "no place"},
           {objects, R"({"at": [95, 0]})", 400, "latitude"},
           {objects, R"({"at": [0, 0], "raduis": 1})", 400, "did you mean 'radius'"},
           {objects, R"({"at": [0, 0], "mass": 1e999})", 400, "too large"},
           {objects, R"({"at": [0, 0], "model": "w.toml"})", 400, "has no model"},
           {objects, std::string(100000, '['), 400, "nesting"},
           {objects, std::string((1 << 20) + 1, ' '), 413, "1 MiB"},
           {"POST /api/v1/edits", R"({"at": [0, 0]})", 400, "radius"},
           {"POST /api/v1/models", "glTF", 400, "upload.glb"},
           {"POST /api/v1/models", Sign().document.dump(), 400, "another file"},
           {"GET /api/v1/height?lat=1", "", 400, "'lon' is missing"},
           {"GET /api/v1/height?lat=nan&lon=0", "", 400, "finite"},
           {"GET /api/v1/height?lat=1&lon=2&body=x", "", 404, "isle"},
           {"GET /api/v1/objects?near=1&radius=5", "", 400, "LAT,LON"},
           {"GET /api/v1/objects/nothing", "", 404, "no such object"},
           {"GET /map/tiles/0/1/4/0.png", "", 404, "no such tile"},
           {"GET /../w.db", "", 404, "no such route"},
           {"PUT /api/v1/edits", "", 405, "GET, POST"},
           {"GET /ws", "", 426, "WebSocket"},
           {"GET /" + std::string(20000, 'a'), "", 431, "16 KiB"},
           {"nonsense", "", 400, "HTTP"}}) {
    const Reply reply = ask(line, body);
    EXPECT_EQ(reply.status, status) << line.substr(0, 50) << body.substr(0, 50);
    EXPECT_THAT(Json::parse(reply.body)["error"].get<std::string>(), AllOf(HasSubstr(cause), Not(HasSubstr("line 0"))));
  }
  EXPECT_EQ(metric("objects"), 0);
}

TEST_F(Routes, OneConnectionTakesSeveralRequestsAndChunks) {
  const Reply reply = exchange_bytes(url,
                                     "HEAD /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
                                     "POST /api/v1/objects HTTP/1.1\r\nHost: localhost\r\nExpect: "
                                     "100-continue\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
                                     "6\r\n{\"at\":\r\n6\r\n[1,2]}\r\n0\r\n\r\n");
  EXPECT_EQ(reply.status, 200);
  EXPECT_THAT(reply.body, testing::StartsWith("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 201"));
}

TEST_F(Routes, HeadersThatComeOneByOneHaveTheSameLimit) {
  const Wire wire;
  ASSERT_TRUE(wire.dial(port_of(url)));
  // With the next field's first letter, each is known to be whole.
  wire.write("GET /healthz HTTP/1.1\r\nHost: localhost\r\nX");
  for (int k = 0; k < 8; ++k) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    wire.write(": " + std::string(4000, 'a') + "\r\nX");
  }
  wire.write(": a\r\n\r\n");
  EXPECT_THAT(wire.read_some(), testing::StartsWith("HTTP/1.1 431"));
}

TEST_F(Routes, AnotherSitesPageIsKeptOut) {
  const auto status = [&](const std::string& headers) { return http(url, "GET /api/v1/world", "", headers).status; };
  EXPECT_EQ(status("Host: rebound.example\r\n"), 403);
  EXPECT_EQ(status("Host: localhost:1\r\n"), 200);
  for (const char* origin : {"https://game.example", "null", "http://127.0.0.1:1", ""})
    EXPECT_EQ(status(std::string("Origin: ") + origin + "\r\n"), 403) << origin;
  EXPECT_EQ(status("Origin: " + url + "\r\n"), 200);
  EXPECT_EQ(http(url, "GET /ws", "", "Origin: https://game.example\r\nUpgrade: websocket\r\n").status, 403);
  start("--allow-origin https://game.example");
  EXPECT_THAT(http(url, "OPTIONS /api/v1/objects", "", "Origin: https://game.example\r\n").head,
              HasSubstr("Access-Control-Allow-Origin: https://game.example"));
}

TEST_F(Routes, AnyAddressThatOthersCanReachNeedsTokens) {
  for (const char* flags : {"--listen 0.0.0.0:0", "--listen 127.0.0.1:0 --public-url https://world.example"}) {
    const auto [status, text] = run(std::string("serve w.toml --db new.db ") + flags);
    EXPECT_EQ(status, 2);
    EXPECT_THAT(text, HasSubstr("stillpoint token add"));
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "new.db"));
}

TEST_F(Routes, AnyAddressThatOthersCanReachNeedsTlsUnlessTheOperatorWaivesIt) {
  const std::string secret = token("ada");
  EXPECT_EQ(process->end(SIGTERM), 0);
  for (const char* flags : {"--listen 0.0.0.0:0", "--listen 127.0.0.1:0 --public-url http://world.example"}) {
    EXPECT_THAT(run(std::string("serve w.toml ") + flags),
                testing::Pair(2, AllOf(HasSubstr("--tls-cert"), HasSubstr("--no-tls"))));
  }
  for (const char* flags : {"--public-url https://world.example", "--public-url http://world.example --no-tls"}) {
    start(flags);
    EXPECT_EQ(ask("GET /api/v1/world", "", secret).status, 200) << flags;
  }
}

TEST_F(Routes, WithNoTokensARequestThatCameThroughAProxyIsRefused) {
  const std::array<std::string, 8> signs{
      "Host: 192.0.2.1\r\n",          "Forwarded: for=192.0.2.1\r\n",   "X-Forwarded-For: 127.0.0.1\r\n",
      "x-forwarded-proto: https\r\n", "X-Forwarded-Host:\r\n",          "X-Real-IP: 192.0.2.1\r\n",
      "Via: 1.1 proxy\r\n",           "CF-Connecting-IP: 192.0.2.1\r\n"};
  for (const std::string& sign : signs) {
    const Reply reply = http(url, "POST /api/v1/objects", R"({"at": [1, 2]})", sign);
    EXPECT_EQ(reply.status, 403) << sign;
    EXPECT_THAT(reply.body, HasSubstr("stillpoint token add"));
    EXPECT_EQ(http(url, "GET /ws", "", sign + "Upgrade: websocket\r\n").status, 403) << sign;
    EXPECT_EQ(http(url, "GET /healthz", "", sign).status, 200) << sign;
  }
  EXPECT_EQ(metric("objects"), 0);
  const std::string header = "Authorization: Bearer " + token("ada") + "\r\n";
  for (const std::string& sign : signs)
    EXPECT_EQ(http(url, "GET /api/v1/world", "", sign + header).status, 200) << sign;
}

TEST_F(Routes, AWalkerAndAFlyerKeepTheVelocityThatTheyWereMadeWith) {
  post("edits", R"({"at": [10, 20], "radius": 100, "height": 0})");
  for (const auto& [motion, altitude] : {std::pair("walker", 0), {"flyer", 20}}) {
    const std::string id =
        post("objects",
             Json{{"at", {10, 20, altitude}}, {"motion", motion}, {"heading", 30}, {"velocity", {0, 3, 0}}}.dump());
    // That is 2 m to the north. One that had lost its velocity would stop within 20 cm.
    ASSERT_TRUE(eventually([&] { return get("objects/" + id)["at"][0] > 10 + 2 / 17453.3; })) << motion;
    EXPECT_NEAR(get("objects/" + id)["velocity"][1], 3, 0.01) << motion;
  }
}

TEST_F(Routes, OnceThereIsATokenEveryRouteThatRevealsTheWorldNeedsOne) {
  const std::string secret = token("ada --role admin");
  for (const char* path : {"/metrics", "/api/v1/world", "/api/v1/players", "/api/v1/height?lat=0&lon=0",
                           "/api/v1/objects", "/api/v1/edits", "/map/tiles/0/0/0/0.png"}) {
    EXPECT_EQ(ask(std::string("GET ") + path).status, 401) << path;
    EXPECT_EQ(ask(std::string("GET ") + path, "", secret + "x").status, 401) << path;
    EXPECT_EQ(ask(std::string("GET ") + path, "", secret).status, 200) << path;
  }
  EXPECT_EQ(ask("GET /healthz?token=" + secret).status, 200);

  const std::string head = ask("POST /login", "", secret).head;
  ASSERT_THAT(head, HasSubstr("HttpOnly; SameSite=Strict"));
  const std::size_t at = head.find("Set-Cookie");
  const std::string cookie = head.substr(at + 4, head.find(';', at) - at - 4) + "\r\n";
  EXPECT_THAT(cookie, testing::Not(HasSubstr(secret))) << "other ports of the host get it too";
  EXPECT_EQ(http(url, "GET /api/v1/objects", "", cookie).status, 200);
  EXPECT_EQ(http(url, "POST /api/v1/objects", R"({"at": [0, 0]})", cookie).status, 401);

  EXPECT_EQ(run("token add ada --db w.db").first, 2);
  EXPECT_EQ(run("token revoke ada --db w.db").first, 0);
  EXPECT_EQ(ask("GET /api/v1/world", "", secret).status, 401);
  EXPECT_EQ(ask("GET /api/v1/world").status, 401);
  EXPECT_THAT(run("token list --db w.db").second, testing::ContainsRegex("ada +admin.*revoked"));
  EXPECT_EQ(process->end(SIGTERM), 0);
  EXPECT_THAT(process->err() + folder.read("w.db"), Not(HasSubstr(secret.substr(3, 20))));
  std::istringstream log(process->err());
  for (std::string line; std::getline(log, line);) EXPECT_TRUE(Json::parse(line).contains("event"));
}

TEST_F(Routes, APlayerChangesOnlyItsOwnWithinItsQuotasAndAnAdminAnything) {
  folder.write("w.toml", std::string(small_world) + "[server]\nmax_objects = 2\nmax_edits = 1\n");
  const std::string ada = token("ada");
  const std::string bob = token("bob");
  const std::string root = token("root --role admin");
  const std::string thing = R"({"at": [10, 20], "owner": "bob"})";
  const std::string pad = R"({"at": [10, 20], "radius": 5})";
  const std::string id = post("objects", thing, ada);
  const std::string edit = post("edits", pad, ada);
  // What was made before a restart counts too.
  start();
  EXPECT_EQ(get("objects/" + id, bob)["owner"], "ada");
  EXPECT_EQ(patch(id, R"({"name": "mine"})", bob), 403);
  EXPECT_EQ(ask("DELETE /api/v1/objects/" + id, "", bob).status, 403);
  EXPECT_EQ(ask("DELETE /api/v1/edits/" + edit, "", bob).status, 403);
  EXPECT_EQ(patch(id, R"({"radius": 500})", ada), 403);
  EXPECT_EQ(patch(id, R"({"radius": 5})", ada), 200);
  post("objects", thing, ada);
  EXPECT_THAT(ask("POST /api/v1/objects", thing, ada).body, HasSubstr("quota of 2 objects"));
  EXPECT_THAT(ask("POST /api/v1/edits", pad, ada).body, HasSubstr("quota of 1 edits"));
  EXPECT_EQ(ask("POST /api/v1/edits", R"({"at": [10, 20], "radius": 5000})", bob).status, 403);
  EXPECT_EQ(ask("POST /api/v1/edits", R"({"at": [10, 20], "radius": 5, "height": 9000})", bob).status, 403);
  EXPECT_EQ(ask("DELETE /api/v1/edits/" + edit, "", root).status, 204);
  EXPECT_EQ(ask("DELETE /api/v1/objects/" + id, "", root).status, 204);
  EXPECT_EQ(ask("POST /api/v1/objects", thing, ada).status, 201);
  EXPECT_EQ(ask("POST /api/v1/edits", pad, ada).status, 201);
}

TEST_F(Routes, APlayersEditsDoNotStackPastTheHeightQuota) {
  const double natural = height();
  const std::string root = token("root --role admin");
  const std::string ada = token("ada");
  const auto raise_to = [&](double above, const std::string& by) {
    const Json pad{{"at", {10, 20}}, {"radius", 5}, {"height", natural + above}};
    return ask("POST /api/v1/edits", pad.dump(), by).status;
  };
  EXPECT_EQ(raise_to(90, ada), 201);
  EXPECT_EQ(raise_to(180, ada), 403);
  EXPECT_EQ(raise_to(500, root), 201);
  // The player stands on that pad.
  Bare(url, "", ada).ticks(2);
  EXPECT_EQ(raise_to(510, ada), 403);
  EXPECT_EQ(raise_to(490, ada), 201);
}

TEST_F(Routes, TheMapHasTilesDownToTheGroundWhichShowEdits) {
  const int level = get("world")["bodies"][0]["finest_level"];
  const double side = 180.0 / (1 << level);
  EXPECT_LT(side * 17453 / 256, 0.1);
  const std::string target = "GET /map/tiles/0/" + std::to_string(level) + "/" +
                             std::to_string(static_cast<int>(200 / side)) + "/" +
                             std::to_string(static_cast<int>(80 / side)) + ".png";
  const std::string before = ask(target).body;
  EXPECT_THAT(before, testing::StartsWith("\x89PNG"));
  EXPECT_EQ(ask(target).body, before);
  post("edits", R"({"at": [10, 20], "radius": 3})");
  EXPECT_NE(ask(target).body, before);
}

TEST_F(Routes, TilesYieldToTicksButNotSoFarThatABusyMachineStarvesThem) {
  ASSERT_EQ(ask("GET /map/tiles/0/0/0/0.png").status, 200);
  const int own = getpriority(PRIO_PROCESS, process->id());
  std::set<int> levels;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/" + std::to_string(process->id()) + "/task"))
    levels.insert(getpriority(PRIO_PROCESS, std::stoi(thread.path().filename())));
  EXPECT_THAT(levels, testing::Contains(std::min(own + 5, 19)));
}

}  // namespace
}  // namespace stillpoint::engine::test
