// Tests of uploading, keeping, caching and deleting models.

#include <list>

#include <nlohmann/json.hpp>
#include <sys/resource.h>

#include "net/client/downloads.h"
#include "net/storage/store.h"
#include "net/transport/crypto.h"
#include "support/bare_client.h"
#include "support/errors.h"
#include "support/glb.h"

namespace stillpoint::engine::test {
namespace {

struct Uploads : testing::Test, Served {
  /// Begins an upload that never goes on, and returns the start of the server's answer to its headers.
  std::string stall(const std::string& secret) {
    const Wire& wire = stalled.emplace_back();
    EXPECT_TRUE(wire.dial(port_of(url)));
    wire.write("POST /api/v1/models HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + secret +
               "\r\nContent-Length: 60000000\r\nExpect: 100-continue\r\n\r\n");
    return wire.read_some().substr(0, 12);
  }
  [[nodiscard]] std::string saved_parts() const {
    return Database(folder / "w.db", Database::Access::write).value("SELECT count(*) FROM parts");
  }
  [[nodiscard]] double peak_megabytes() const {
    std::ifstream status("/proc/" + std::to_string(process->id()) + "/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double kilobytes = 0;
    status >> kilobytes;
    return kilobytes / 1024;
  }

  std::list<Wire> stalled;
};

TEST_F(Uploads, StalledUploadsDoNotBlockOtherAccounts) {
  const std::string ada = token("ada");
  const std::string bob = token("bob");
  for (int k = 0; k < 2; ++k) ASSERT_EQ(stall(ada), "HTTP/1.1 100");
  EXPECT_EQ(ask("POST /api/v1/models", padded_glb(40), ada).status, 201);
  EXPECT_TRUE(eventually([&] { return stall(ada) == "HTTP/1.1 429"; }));
  EXPECT_EQ(ask("POST /api/v1/models", padded_glb(44), bob).status, 201);
  stalled.clear();
  EXPECT_TRUE(eventually([&] { return ask("POST /api/v1/models", padded_glb(48), ada).status == 201; }));
}

TEST_F(Uploads, TheAnswerNamesAnIgnoredExtension) {
  start();
  EXPECT_FALSE(nlohmann::json::parse(ask("POST /api/v1/models", padded_glb(40)).body).contains("warning"));
  const std::string model = R"({"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_materials_sheen"],
    "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3"}]})";
  EXPECT_THAT(nlohmann::json::parse(ask("POST /api/v1/models", model).body).value("warning", ""),
              HasSubstr("KHR_materials_sheen"));
}

TEST_F(Uploads, SeveralAtOnceTakeTwiceTheMemoryOfOne) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer keeps freed memory";
#endif
  const double before = peak_megabytes();
  {
    std::vector<std::jthread> senders;
    for (const char filler : {'a', 'b'})
      senders.emplace_back(
          [&, filler] { EXPECT_EQ(ask("POST /api/v1/models", padded_glb(40 << 20, filler)).status, 201); });
  }
  EXPECT_LT(peak_megabytes() - before, 2.5 * 40);
}

TEST_F(Uploads, AreListedAndDeletedByTheirOwnersOnceNothingUsesThem) {
  const std::string ada = token("ada");
  const std::string bob = token("bob");
  const std::string root = token("root --role admin");
  const std::string hash = post("models", padded_glb(300000), ada);
  const std::string remove = "DELETE /api/v1/models/" + hash;
  const std::string object = post("objects", R"({"at": [10, 20], "model": ")" + hash + "\"}", ada);
  start();
  const auto models_of = [&](const std::string& secret) {
    return nlohmann::json::parse(ask("GET /api/v1/models", "", secret).body)["models"];
  };
  EXPECT_EQ(models_of(ada)[0]["id"], hash);
  EXPECT_EQ(models_of(root), models_of(ada));
  EXPECT_TRUE(models_of(bob).empty());
  EXPECT_EQ(ask(remove, "", ada).status, 409);
  ASSERT_EQ(ask("DELETE /api/v1/objects/" + object, "", ada).status, 204);
  EXPECT_EQ(ask(remove, "", bob).status, 403);
  EXPECT_EQ(saved_parts(), "3");
  EXPECT_EQ(ask(remove, "", ada).status, 204);
  EXPECT_EQ(saved_parts(), "0");
  start();
  EXPECT_EQ(ask(remove, "", ada).status, 404);
  EXPECT_TRUE(Bare(url, "", ada).first_part(hash).missing());
}

TEST_F(Uploads, OnAFullDiskNeitherAnUploadNorADeletionIsDone) {
  const std::string hash = post("models", padded_glb(300000));
  rlimit limit{};
  ASSERT_EQ(prlimit(process->id(), RLIMIT_FSIZE, nullptr, &limit), 0);
  const rlimit full{4096, limit.rlim_max};
  ASSERT_EQ(prlimit(process->id(), RLIMIT_FSIZE, &full, nullptr), 0);
  EXPECT_EQ(ask("POST /api/v1/models", padded_glb(8000)).status, 507);
  EXPECT_EQ(ask("DELETE /api/v1/models/" + hash).status, 507);
  ASSERT_EQ(prlimit(process->id(), RLIMIT_FSIZE, &limit, nullptr), 0);
  ASSERT_TRUE(eventually([&] { return ask("GET /healthz").status == 200; }));
  start();
  EXPECT_EQ(saved_parts(), "3");
  EXPECT_EQ(Bare(url, "ada").first_part(hash).content().size(), protocol::part_bytes);
}

TEST(LoadedModels, ThoseThatNothingUsesAreDroppedPastABudget) {
  int reads = 0;
  Models models({}, [&](const std::filesystem::path& /*path*/) { return ++reads, padded_glb(36); });
  const ObjectAppearance kept = models.appearance_of("kept.glb", 1);
  const std::weak_ptr<const Model> first = models.appearance_of("first.glb", 1).model;
  models.appearance_of("second.glb", 1);
  models.appearance_of("first.glb", 1);
  EXPECT_EQ(reads, 3) << "one that comes and goes is not read again";
  for (int k = 0; k < 1100; ++k) models.appearance_of(std::to_string(k) + ".glb", 1);
  EXPECT_TRUE(first.expired());
  EXPECT_EQ(models.appearance_of("kept.glb", 1).model, kept.model);
}

TEST(ClientCache, DropsTheLeastRecentlyUsedOfItsOwnFilesPastAGibibyte) {
  const Folder cache;
  const auto now = std::filesystem::file_time_type::clock::now();
  // The large files are holes, and take no room.
  const auto make = [&](const std::string& name, const std::string& bytes, std::uintmax_t size, int days) {
    cache.write(name, bytes);
    std::filesystem::resize_file(cache / name, size);
    std::filesystem::last_write_time(cache / name, now - std::chrono::days(days));
    return cache / name;
  };
  const auto notes = make("notes.txt", "mine", 4, 9);
  const auto used = make(net::sha256("used"), "used", 4, 8);
  const auto oldest = make(net::sha256("1"), "", 512 << 20, 7);
  client::Downloads downloads(cache.path());
  const auto newer = make(net::sha256("2"), "", 512 << 20, 6);

  downloads.want({net::sha256("used"), net::sha256("new")});
  wire::Part part;
  part.set_hash(downloads.next_request(net::Clock::now()).value_or(wire::Fetch()).hash());
  part.set_content("new");
  downloads.receive(part, net::Clock::now());
  EXPECT_FALSE(exists(oldest));
  for (const auto& path : {notes, used, newer, cache / net::sha256("new")}) EXPECT_TRUE(exists(path)) << path;
}

}  // namespace
}  // namespace stillpoint::engine::test
