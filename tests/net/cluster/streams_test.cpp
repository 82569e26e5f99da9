// A cluster's streams on NATS servers with other settings and versions, and what nodes keep in them.

#include "net/cluster/audit.h"
#include "support/glb.h"

namespace stillpoint::engine::test {
namespace {

using testing::HasSubstr;
using testing::Pair;

struct OneServer : Clustered {
  explicit OneServer(const std::string& config = "") : Clustered(1, config) {
    folder.write("w.toml", corner_world);
    start_servers();
  }
};

TEST(Replicas, OneIsRefusedUnlessItIsAskedFor) {
  OneServer cluster;
  const auto refused = Pair(2, testing::AllOf(HasSubstr("--replicas 1"), HasSubstr("sync_interval")));
  cluster.one_replica = false;
  EXPECT_THAT(cluster.run("serve w.toml --listen 127.0.0.1:0"), refused);
  post(cluster.add_node("--replicas 1"), "objects", {{"name", "kept"}, {"at", {1, 2}}});
  EXPECT_EQ(cluster.nodes[0]->end(SIGTERM), 0);

  // The same holds for streams that exist, and a refusal deletes nothing.
  EXPECT_THAT(cluster.run("serve w.toml --listen 127.0.0.1:0"), refused);
  EXPECT_EQ(cluster.run("backup -o copy.db").first, 0);
  EXPECT_THAT(cluster.run("migrate --to nats --force --db copy.db"), refused);
  EXPECT_THAT(names_on(cluster.add_node("--replicas 1")), testing::ElementsAre("kept", "seed"));
}

TEST(StreamLimits, AnAccountThatRequiresThemGetsOnesThatFitAndTheLogStaysWithinThem) {
  OneServer cluster(R"(no_auth_user: node
accounts { game { users: [{ user: node, password: x }], jetstream { max_file: 10M, max_bytes_required: true } } })");
  EXPECT_THAT(cluster.run("token add ada --stream-bytes 20000000"), Pair(2, HasSubstr("smaller --stream-bytes")));
  const std::string url = cluster.add_node();
  EXPECT_THAT(http(url, "POST /api/v1/models", padded_glb(2 << 20)).body, HasSubstr("--stream-bytes"));
  // Together these are more than the log's 4 MB.
  const std::string id = post(url, "objects", {{"at", {1, 2}}});
  for (int k = 0; k < 60; ++k) {
    ASSERT_EQ(http(url, "PATCH /api/v1/objects/" + id, Json{{"data", std::string(80000, 'a')}}.dump()).status, 200)
        << k;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

TEST(StreamLimits, CanBeRaisedLater) {
  OneServer cluster;
  EXPECT_EQ(cluster.run("token add ada --stream-bytes 2000000").first, 0);
  EXPECT_THAT(cluster.run("token list --stream-bytes 3000000"), Pair(0, HasSubstr("ada")));
  const cluster::Bus bus({cluster.nats});
  EXPECT_EQ(cluster::Streams(bus, false).log_capacity(), 3000000);
}

TEST(CompareAndSet, IsLostAndNoOutageWhenNatsAnswers10164) {
  const OneServer cluster;
  const cluster::Bus bus({.urls = cluster.nats, .replicas = 1});
  const cluster::Streams streams(bus, true);
  streams.erase();
  // With the streams gone, this answers in their place, as NATS 2.11 does while a rival's write is being replicated.
  const Wire wire;
  ASSERT_TRUE(wire.dial(cluster.ports[0]));
  wire.write("CONNECT {\"verbose\":false}\r\nSUB $KV.> 1\r\nPING\r\n");
  const auto read_past = [&](const std::string& word) {
    std::string text;
    for (std::string more = " "; text.find(word) == std::string::npos && !more.empty();)
      text += more = wire.read_some();
    return text.substr(std::min(text.find(word) + word.size(), text.size()));
  };
  read_past("PONG");
  const std::jthread answerer([&] {
    std::string subject;
    std::string inbox;
    std::istringstream(read_past("MSG ")) >> subject >> subject >> inbox;
    const std::string answer = R"({"error":{"code":400,"err_code":10164,"description":"wrong last sequence"}})";
    wire.write(fmt::format("PUB {} {}\r\n{}\r\n", inbox, answer.size(), answer));
  });
  EXPECT_EQ(streams.set_lease("region", "node", 7), std::nullopt);
}

TEST(SharedRows, AModelIsDeletedOnEveryNode) {
  OneServer cluster;
  const std::string first = cluster.add_node();
  const std::string second = cluster.add_node();
  const std::string hash = Json::parse(http(first, "POST /api/v1/models", padded_glb(300000)).body)["id"];
  const std::string id = post(first, "objects", {{"at", {1, 1}}, {"model", hash}});
  EXPECT_EQ(http(second, "DELETE /api/v1/models/" + hash).status, 409);
  EXPECT_EQ(http(first, "DELETE /api/v1/objects/" + id).status, 204);
  EXPECT_EQ(http(second, "DELETE /api/v1/models/" + hash).status, 204);
  EXPECT_TRUE(get(first, "models")["models"].empty());
  ASSERT_EQ(cluster.run("backup -o copy.db").first, 0);
  EXPECT_EQ(Database(cluster.folder / "copy.db", Database::Access::write).value("SELECT count(*) FROM parts"), "0");
}

TEST(SharedRows, ChangesOfTheFilesObjectsAreMadeOnceByNodesThatStartTogether) {
  OneServer cluster;
  const auto entry = [](const std::string& data, int lon, const std::string& more = "") {
    return fmt::format("[[object]]\ndata = '{}'\nat = [0, {}, 5]\n{}\n", data, lon, more);
  };
  const std::string planet = "format = 1\n[[body]]\nradius = 1000000\n";
  cluster.folder.write("w.toml", planet + entry("a", 0) + entry("b", 90) + entry("gone", 180));
  const Json before = get(cluster.add_node(), "objects")["objects"];
  EXPECT_EQ(cluster.nodes[0]->end(SIGTERM), 0);
  cluster.folder.write("w.toml", planet + entry("new", 270) + entry("a", 0) + entry("b", 90, "radius = 3"));
  const std::string command = "'" STILLPOINT_PROGRAM "' serve w.toml --listen 127.0.0.1:0 " + cluster.nats_flags();
  Process first(cluster.folder, command);
  Process second(cluster.folder, command);
  for (const std::string& url : {first.url(), second.url()}) {
    const Json after = get(url, "objects")["objects"];
    ASSERT_EQ(after.size(), 3);
    EXPECT_EQ(after[0], before[0]);
    EXPECT_EQ(after[1]["id"], before[1]["id"]);
    EXPECT_EQ(after[1]["radius"], 3);
    EXPECT_EQ(after[2]["data"], "new");
  }
  EXPECT_THAT(first.err() + second.err(), testing::Not(HasSubstr("object_refused")));
}

}  // namespace
}  // namespace stillpoint::engine::test
