// Saved worlds, under the real program.

#include <atomic>
#include <mutex>

#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include "base/random.h"
#include "net/storage/store.h"
#include "support/errors.h"
#include "support/served.h"

namespace stillpoint::engine::test {
namespace {

using Json = nlohmann::json;

struct Saving : testing::Test, Served {
  /// Returns the names of the objects, by id.
  std::map<std::string, std::string> all(const std::string& what) {
    std::map<std::string, std::string> found;
    for (std::string after;;) {
      const Json page = Json::parse(ask("GET /api/v1/" + what + "?limit=1000" + after).body);
      for (const Json& entry : page[what]) found[entry["id"]] = entry.value("name", "");
      if (page["next"].is_null()) return found;
      after = "&after=" + page["next"].get<std::string>();
    }
  }
};

TEST_F(Saving, FiftyKillsDuringWritesLoseNothingThatWasAcknowledged) {
  // The expected name of each object, or nothing if it must be gone. An object whose last request got no answer is left
  // out.
  std::map<std::string, std::optional<std::string>> promised;
  std::mutex mutex;
  std::atomic<int> acknowledged = 0;
  const auto write = [&](int seed) {
    Random random(seed);
    const auto tell = [&](const std::string& id, const std::string& line, const std::string& body,
                          const std::optional<std::string>& name) {
      const Reply reply = ask(line, body);
      const std::scoped_lock lock(mutex);
      if (reply.status / 100 != 2 || (reply.status == 201 && !reply.body.ends_with('\n'))) {
        promised.erase(id);
        return std::string();
      }
      ++acknowledged;
      std::string own = id.empty() ? Json::parse(reply.body)["id"].get<std::string>() : id;
      promised[own] = name;
      return own;
    };
    for (std::string id = "start"; !id.empty();) {
      const bool edit = random.bits() % 8 == 0;
      const std::string path = edit ? " /api/v1/edits" : " /api/v1/objects";
      id = tell("", "POST" + path,
                Json{{"at", {random.between(-80, 80), random.between(0, 360)}}, {"radius", 2}, {"name", "made"}}.dump(),
                edit ? "" : "made");
      if (!id.empty() && !edit && random.bits() % 2 == 0)
        id = tell(id, "PATCH" + path + "/" + id, R"({"name": "changed"})", "changed");
      if (!id.empty() && random.bits() % 3 == 0) id = tell(id, "DELETE" + path + "/" + id, "", std::nullopt);
    }
  };
  Random random(1);
  for (int round = 0; round < 50; ++round) {
    const int enough = acknowledged + 5 + static_cast<int>(random.bits() % 40);
    {
      const std::array<std::jthread, 3> writers{std::jthread(write, 3 * round), std::jthread(write, 3 * round + 1),
                                                std::jthread(write, 3 * round + 2)};
      EXPECT_TRUE(eventually([&] { return acknowledged >= enough; }, std::chrono::milliseconds(1)));
      process->end(SIGKILL);
    }
    start();
    std::map<std::string, std::string> found = all("objects");
    found.merge(all("edits"));
    for (const auto& [id, name] : promised)
      ASSERT_EQ(found.contains(id) ? std::optional(found[id]) : std::nullopt, name) << "round " << round << ", " << id;
  }
  RecordProperty("acknowledged", acknowledged);
  EXPECT_EQ(Database(folder / "w.db", Database::Access::write).value("PRAGMA integrity_check"), "ok");
}

TEST_F(Saving, AFullDiskFailsEachWriteAndTakesItBackUntilThereIsRoom) {
  const std::string kept = post("objects", R"({"at": [1, 2], "name": "kept"})");
  const std::string pad = post("edits", R"({"at": [1, 2], "radius": 9})");
  const auto objects = all("objects");
  const auto edits = all("edits");
  rlimit limit{};
  ASSERT_EQ(prlimit(process->id(), RLIMIT_FSIZE, nullptr, &limit), 0);
  const rlimit full{4096, limit.rlim_max};
  ASSERT_EQ(prlimit(process->id(), RLIMIT_FSIZE, &full, nullptr), 0);
  EXPECT_EQ(ask("POST /api/v1/objects", R"({"at": [3, 4]})").status, 507);
  EXPECT_EQ(ask("PATCH /api/v1/objects/" + kept, R"({"name": "lost"})").status, 507);
  EXPECT_EQ(ask("DELETE /api/v1/objects/" + kept).status, 507);
  EXPECT_EQ(ask("POST /api/v1/edits", R"({"at": [3, 4], "radius": 9})").status, 507);
  EXPECT_EQ(ask("DELETE /api/v1/edits/" + pad).status, 507);
  EXPECT_EQ(ask("GET /healthz").status, 503);
  EXPECT_EQ(std::pair(all("objects"), all("edits")), std::pair(objects, edits));

  ASSERT_EQ(prlimit(process->id(), RLIMIT_FSIZE, &limit, nullptr), 0);
  EXPECT_TRUE(eventually([&] { return ask("GET /healthz").status == 200; }));
  EXPECT_THAT(process->err(), AllOf(HasSubstr("save_failed"), HasSubstr("saving_again")));
  start();
  EXPECT_EQ(std::pair(all("objects"), all("edits")), std::pair(objects, edits));
}

TEST_F(Saving, ASecondServerIsRefusedAlsoThroughALink) {
  std::filesystem::create_symlink(folder / "w.db", folder / "link.db");
  for (const char* name : {"w.db", "link.db"}) {
    const auto [status, text] = run(std::string("serve w.toml --listen 127.0.0.1:0 --db ") + name);
    EXPECT_EQ(status, 2);
    EXPECT_THAT(text, HasSubstr("another server"));
  }
  EXPECT_EQ(ask("POST /api/v1/objects", R"({"at": [1, 2]})").status, 201);
}

TEST_F(Saving, ABackupTakenWhileServingHasAllThatWasAcknowledged) {
  post("objects", R"({"at": [1, 2], "name": "before"})");
  const auto before = all("objects");
  ASSERT_EQ(run("backup --db w.db -o copy.db"), std::pair(0, std::string()));
  post("objects", R"({"at": [1, 2], "name": "after"})");
  EXPECT_EQ(run("backup --db w.db -o copy.db").first, 2);
  EXPECT_EQ(run("backup --db w.db -o w.db --force").first, 2);
  EXPECT_EQ(run("backup --db none.db -o other.db").first, 2);
  start("--db copy.db");
  EXPECT_EQ(all("objects"), before);
}

TEST_F(Saving, AnotherGroundIsRefusedByNameUntilItIsAccepted) {
  post("objects", R"({"at": [1, 2]})");
  post("edits", R"({"at": [1, 2], "radius": 9, "height": 55})");
  EXPECT_EQ(process->end(SIGTERM), 0);
  const auto [status, text] = run("serve moon --listen 127.0.0.1:0 --db w.db");
  EXPECT_EQ(status, 2);
  EXPECT_THAT(text, AllOf(HasSubstr("'w'"), HasSubstr("'moon'"), HasSubstr("--accept-new-ground")));
  folder.write(
      "w.toml",
      "format = 1\n[[body]]\nradius = 1000100\nlayer = [{ wavelength = 99 }, { wavelength = 9, amplitude = 1 }]");
  start("--accept-new-ground");
  start();
  EXPECT_EQ(all("objects").size(), 1);
  EXPECT_NEAR(Json::parse(ask("GET /api/v1/height?lat=1&lon=2").body)["height"], 55, 1e-6);
}

TEST_F(Saving, TheFilesObjectsAreAddedOnceAndWhatMovedIsKeptAtACleanStop) {
  const std::string objects = "[[object]]\nname = 'gone'\n[[object]]\nname = 'ball'\nat = [5, 5, 3000]\nmass = 1\n";
  folder.write("w.toml", small_world + objects);
  start();
  std::string ball;
  for (const auto& [id, name] : all("objects")) {
    if (name == "gone") ask("DELETE /api/v1/objects/" + id);
    if (name == "ball") ball = id;
  }
  const auto falling = [&] {
    return -Json::parse(ask("GET /api/v1/objects/" + ball).body)["velocity"][2].get<double>();
  };
  ASSERT_TRUE(eventually([&] { return falling() > 5; }));
  EXPECT_EQ(process->end(SIGTERM), 0);
  folder.write("w.toml", small_world + objects + "[[object]]\nname = 'new'\n");
  start();
  EXPECT_GT(falling(), 5);
  EXPECT_GT(Json::parse(ask("GET /api/v1/world").body)["time"], 0.5);
  EXPECT_THAT(all("objects"),
              testing::UnorderedElementsAre(testing::Pair(ball, "ball"), testing::Pair(testing::_, "new")));
}

TEST(Schema, AnOlderVersionIsMigratedWholeOrNotAtAllAndANewerOneIsRefused) {
  const Folder folder;
  const std::filesystem::path path = folder / "w.db";
  store::Store(path, true).write({{{store::Table::facts, "key"}, "value"}});
  std::vector<std::string_view> steps(store::schema_steps().begin(), store::schema_steps().end());
  steps.insert(steps.end(), {"UPDATE facts SET value = 'migrated'", "nonsense"});
  EXPECT_THROW(store::Store(path, false, steps), Database::Failure);
  EXPECT_EQ(store::Store(path, false).read(store::Table::facts, "key"), "value");
  steps.pop_back();
  EXPECT_EQ(store::Store(path, false, steps).read(store::Table::facts, "key"), "migrated");
  EXPECT_THAT(error_of([&] { store::Store(path, false); }), HasSubstr("update Stillpoint"));
}

TEST(Schema, ANewWorldWaitsForAnotherThatIsMakingIt) {
  const Folder folder;
  Database other(folder / "w.db", Database::Access::create);
  other.run("BEGIN IMMEDIATE");
  const std::jthread ender([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    other.run("ROLLBACK");
  });
  EXPECT_NO_THROW(store::Store(folder / "w.db", true));
}

TEST(Claims, ALinkToAWorldThatIsYetToBeMadeHasItsLock) {
  const Folder folder;
  std::filesystem::create_symlink("w.db", folder / "link.db");
  const store::ServerLock first(folder / "link.db");
  EXPECT_THAT(error_of([&] { store::ServerLock(folder / "w.db"); }), HasSubstr("another server"));
}

TEST(Schema, AnotherKindOfFileIsRefusedAndLeftAsItWas) {
  const Folder folder;
  folder.write("text.db", std::string(5000, 'a'));
  Database(folder / "other.db", Database::Access::create).run_script("CREATE TABLE mine (x)");
  for (const char* name : {"text.db", "other.db"}) {
    const std::string before = folder.read(name);
    EXPECT_THAT(error_of([&] { store::Store(folder / name, true); }), HasSubstr(name));
    EXPECT_EQ(folder.read(name), before);
  }
}

}  // namespace
}  // namespace stillpoint::engine::test
