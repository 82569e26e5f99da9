// A saved world follows the `[[object]]` entries of its world file, and keeps what happened in play.

#include <nlohmann/json.hpp>

#include "base/random.h"
#include "net/storage/store.h"
#include "net/transport/crypto.h"
#include "support/errors.h"
#include "support/glb.h"
#include "support/served.h"

namespace stillpoint::engine::test {
namespace {

struct FileObjects : testing::Test, Served {
  /// An entry with no name, which the tests know by its data.
  static std::string entry(const std::string& data, int lon, const std::string& more = "") {
    return "[[object]]\ndata = '" + data + "'\nat = [0, " + std::to_string(lon) + ", 5]\n" + more + "\n";
  }
  void serve(const std::string& entries) {
    folder.write("w.toml", small_world + entries);
    start();
    look();
  }
  void look() {
    objects.clear();
    const auto page = nlohmann::json::parse(ask("GET /api/v1/objects").body);
    for (const auto& object : page["objects"])
      EXPECT_TRUE(objects.emplace(object["data"], object).second) << "there are two of " << object["data"];
  }
  [[nodiscard]] std::string id(const std::string& data) const { return objects.at(data).at("id"); }
  [[nodiscard]] std::string all() const {
    std::string text;
    for (const auto& [data, object] : objects) text += data;
    return text;
  }
  void play(const std::string& method, const std::string& data, const std::string& patch = "") {
    ASSERT_EQ(ask(method + " /api/v1/objects/" + id(data), patch).status / 100, 2);
  }

  std::map<std::string, nlohmann::json> objects;
};

TEST_F(FileObjects, EntriesMayBeInsertedAndReorderedWithoutNamesOrWithOneName) {
  for (const std::string more : {"", "name = 'tree'"}) {
    Random random(1);
    std::vector<std::string> entries;
    std::map<std::string, nlohmann::json> before;
    for (char letter = 'a'; letter <= 'f'; ++letter) {
      entries.push_back(entry({letter}, letter, more));
      std::swap(entries.back(), entries[random.bits() % entries.size()]);
      serve(std::accumulate(entries.begin(), entries.end(), std::string()));
      ASSERT_EQ(objects.size(), entries.size());
      for (const auto& [data, object] : before) EXPECT_EQ(objects[data], object);
      before = objects;
    }
    std::set<std::string> names;
    for (const auto& [data, object] : objects) names.insert(object["name"].get<std::string>());
    EXPECT_EQ(names.size(), more.empty() ? 6 : 1);
    serve("");
    EXPECT_EQ(all(), "");
  }
}

TEST_F(FileObjects, ShapesVehiclesParentsAndJointsSurviveARestartAndAPatch) {
  const std::string entries = entry("a", 1, "name = 'post'\nshape = 'cylinder'\nlayer = 3\ncollides_with = [0, 3]") +
                              entry("b", 1, R"(name = 'cart'
mass = 90
fuel = 5
drag = 0.25
part = [{ size = [1, 2, 1], color = '#ff0000' }, { points = [[0, 0, 1], [1, 0, 1], [0, 1, 1], [0, 0, 2]], mass = 3 }]
wheel = [{ position = [1, 0, -1], drive = 20 }]
wing = [{ area = 2, rudder = 4 }]
engine = [{ force = 7, medium = 'air' }])") +
                              "[[object]]\ndata = 'c'\nparent = 'cart'\nposition = [0, 0, 3]\ntrigger = true\n"
                              "[[joint]]\nobjects = ['post', 'cart']\n";
  serve(entries);
  const auto before = objects;
  EXPECT_EQ(objects["a"]["collides_with"], nlohmann::json({0, 3}));
  EXPECT_EQ(objects["b"]["engine"][0]["medium"], "air");
  EXPECT_EQ(objects["c"]["parent"], id("b"));
  for (const char* data : {"a", "b", "c"}) play("PATCH", data, R"({"friction": 0.25})");
  serve(entries);
  // The joint still holds the cart in the air.
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  look();
  EXPECT_NEAR(objects["b"]["at"][2].get<double>(), 5, 0.01);
  for (const auto& [data, old] : before) {
    EXPECT_EQ(objects[data]["friction"], 0.25);
    for (const char* key : {"id", "shape", "part", "wheel", "wing", "engine", "fuel", "drag", "layer", "collides_with",
                            "trigger", "parent"})
      EXPECT_EQ(objects[data].value(key, nlohmann::json()), old.value(key, nlohmann::json())) << data << key;
  }
  play("DELETE", "b");
  look();
  EXPECT_FALSE(objects["c"].contains("parent"));
  EXPECT_NEAR(objects["c"]["at"][2].get<double>(), 8, 0.01);
}

TEST_F(FileObjects, AChangedEntryChangesOnlyThoseKeysOfItsObject) {
  serve(entry("a", 1, "name = 'gate'") + entry("b", 2) + entry("c", 3) + entry("d", 4) + entry("e", 5, "name = 'x'"));
  const auto before = objects;
  play("PATCH", "a", R"({"at": [7, 7, 7], "friction": 0.25})");
  play("PATCH", "c", R"({"color": "#010203"})");
  play("PATCH", "d", R"({"friction": 0.5})");
  play("DELETE", "e");
  const std::string changed = entry("d", 4, "name = 'named'") + entry("c", 33) + entry("b", 2, "radius = 2") +
                              entry("A", 1, "name = 'gate'\nsize = [1, 2, 3]") + entry("e", 55, "name = 'x'");
  serve(changed);
  EXPECT_EQ(all(), "Abcd");
  EXPECT_EQ(id("A"), before.at("a")["id"].get<std::string>());
  for (const char* data : {"b", "c", "d"}) EXPECT_EQ(id(data), before.at(data)["id"].get<std::string>());
  EXPECT_EQ(objects["A"]["size"], nlohmann::json({1, 2, 3}));
  EXPECT_EQ(objects["A"]["at"], nlohmann::json({7, 7, 7}));
  EXPECT_EQ(objects["A"]["friction"], 0.25);
  EXPECT_EQ(objects["b"]["radius"], 2);
  EXPECT_EQ(objects["c"]["at"], nlohmann::json({0, 33, 5}));
  EXPECT_EQ(objects["c"]["color"], "#010203");
  EXPECT_EQ(objects["d"]["name"], "named");
  EXPECT_THAT(process->err(), AllOf(HasSubstr("file_object_changed"), HasSubstr("removed in play")));

  // A change is applied once.
  play("PATCH", "b", R"({"radius": 9})");
  serve(changed);
  EXPECT_EQ(objects["b"]["radius"], 9);
}

TEST_F(FileObjects, AnEntryThatIsTakenOutTakesItsObjectUnlessPlayHasChangedThat) {
  const std::string entries = entry("a", 1) + entry("b", 2, "mass = 1") + entry("c", 3) + entry("d", 4);
  serve(entries);
  play("PATCH", "c", R"({"at": [7, 7, 7]})");
  play("DELETE", "d");
  serve("");
  EXPECT_EQ(all(), "c");
  EXPECT_THAT(process->err(), HasSubstr("file_object_kept"));
  serve(entries);
  EXPECT_EQ(all(), "abc");
  EXPECT_EQ(objects["c"]["at"], nlohmann::json({7, 7, 7}));
}

TEST_F(FileObjects, ServingAnotherFileRemovesNothing) {
  serve(entry("a", 1));
  folder.write("other.toml", small_world);
  process.reset();
  process =
      std::make_unique<Process>(folder, "'" STILLPOINT_PROGRAM "' serve other.toml --db w.db --listen 127.0.0.1:0");
  url = process->url();
  look();
  EXPECT_EQ(all(), "a");
}

TEST_F(FileObjects, ANewModelUnderTheOldNameIsAChange) {
  folder.write("m.glb", padded_glb(40, 'a'));
  serve(entry("a", 1, "model = 'm.glb'"));
  const nlohmann::json before = objects["a"];
  folder.write("m.glb", padded_glb(40, 'b'));
  serve(entry("a", 1, "model = 'm.glb'"));
  EXPECT_EQ(id("a"), before["id"].get<std::string>());
  EXPECT_EQ(objects["a"]["at"], before["at"]);
  EXPECT_NE(objects["a"]["model"], before["model"]);
  EXPECT_EQ(ask("DELETE /api/v1/models/" + before["model"].get<std::string>()).status, 204);
}

TEST_F(FileObjects, RowsThatHaveOnlyAnIdAreMatchedThroughTheSavedCopyOfTheFile) {
  const std::string entries = entry("a", 1) + entry("b", 2, "name = 'gate'") + entry("c", 3) + entry("d", 4);
  serve(entries + entry("e", 5, "name = 'former'"));
  const auto before = objects;
  play("DELETE", "d");
  EXPECT_EQ(process->end(SIGTERM), 0);
  const std::string text = small_world + entries;
  store::Store(folder / "w.db", false)
      .write({{{store::Table::seeds, "object1/1"}, id("a")},
              {{store::Table::seeds, "gate/1"}, id("b")},
              {{store::Table::seeds, "object3/1"}, id("c")},
              {{store::Table::seeds, "object4/1"}, id("d")},
              {{store::Table::seeds, "former/1"}, id("e")},
              {{store::Table::facts, "world_file"}, net::sha256(text)},
              {{store::Table::parts, net::sha256(text) + "/0"}, text}});
  const std::string next =
      entry("n", 9) + entry("a", 1) + entry("b", 2, "name = 'gate'\nradius = 3") + entry("c", 3) + entry("d", 4);
  for (const std::string& file : {next, next + entry("e", 5, "name = 'former'")}) {
    serve(file);
    EXPECT_EQ(all(), "abcen");
    for (const char* data : {"a", "c", "e"}) EXPECT_EQ(objects[data], before.at(data));
    EXPECT_EQ(objects["b"]["radius"], 3);
  }
}

TEST_F(FileObjects, AnObjectThatLosesItsParentStaysWhereItIs) {
  serve(entry("a", 1, "name = 'post'") + "[[object]]\ndata = 'b'\nparent = 'post'\nposition = [0, 0, 3]\n");
  play("PATCH", "b", R"({"parent": null})");
  look();
  EXPECT_FALSE(objects["b"].contains("parent"));
  EXPECT_NEAR(objects["b"]["at"][1].get<double>(), 1, 1e-6);
  EXPECT_NEAR(objects["b"]["at"][2].get<double>(), 8, 0.01);
}

TEST(Patches, AChildThatIsGivenAPlaceStaysOnItsBody) {
  const Served served("[[body]]\nname = 'moon'\nradius = 1e5\nposition = [0, 0, 1e8]\n");
  const std::string post = served.post("objects", R"({"body": "moon", "at": [0, 1, 5]})");
  const std::string lamp = served.post("objects", R"({"position": [0, 0, 3], "parent": ")" + post + "\"}");
  const Reply moved = served.ask("PATCH /api/v1/objects/" + lamp, R"({"at": [1, 2, 3]})");
  EXPECT_EQ(nlohmann::json::parse(moved.body)["body"], "moon");
}

TEST_F(FileObjects, BinaryDataAndALargeTagArePostedAsTheyAreRead) {
  const std::string added = post("objects", R"({"at": [1, 2, 3], "tag": 9007199254740993, "data_hex": "00ff"})");
  auto made = nlohmann::json::parse(ask("GET /api/v1/objects/" + added).body);
  EXPECT_EQ(made["tag"].dump(), "9007199254740993");
  EXPECT_EQ(made["data_hex"], "00ff");
  EXPECT_EQ(ask("POST /api/v1/objects", made.dump()).status, 201);
  EXPECT_EQ(ask("POST /api/v1/objects", R"({"at": [1, 2, 3], "data_hex": "0g"})").status, 400);
}

}  // namespace
}  // namespace stillpoint::engine::test
