// Nodes and NATS servers fail while bots walk, objects cross borders, and more are made.

#include <mutex>

#include "net/cluster/audit.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::test {
namespace {

using net::Clock;
using testing::HasSubstr;

bool is_healthy(const std::string& url) {
  const Reply health = http(url, "GET /healthz");
#ifdef __SANITIZE_THREAD__
  // This sanitizer slows a node several times over.
  if (health.body.find("overloaded") != std::string::npos) return true;
#endif
  return health.status == 200;
}

/// Makes objects through each node for as long as it lives. Most fly across the borders at the corner.
class Writers {
 public:
  explicit Writers(const std::vector<std::string>& urls) {
    for (const std::string& url : urls)
      threads_.emplace_back([this, url](const std::stop_token& stop) { write(url, stop); });
  }
  /// The HTTP status of the request for each name, or zero if there was no response.
  std::map<std::string, int> stop() {
    threads_.clear();
    return statuses_;
  }
  [[nodiscard]] int count() const { return count_; }

 private:
  void write(const std::string& url, const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const int k = count_++;
      const double east = std::cos(k);
      const double north = std::sin(k);
      const Json object{{"name", std::to_string(k)},
                        {"at", {35.26439 - 30 * north * degrees_a_meter, 45 - 30 * east * degrees_a_meter, 5}},
                        {"motion", "kinematic"},
                        {"velocity", {40 * east, 40 * north, 0}}};
      const int status = http(url, "POST /api/v1/objects", object.dump()).status;
      {
        const std::scoped_lock lock(mutex_);
        statuses_[std::to_string(k)] = status;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(60));
    }
  }

  std::atomic<int> count_ = 0;
  std::mutex mutex_;
  std::map<std::string, int> statuses_;
  std::vector<std::jthread> threads_;
};

struct Faults : testing::Test, Clustered {
  static constexpr int bot_count = 30;

  Faults() : Clustered(3) {
    folder.write("w.toml", corner_world);
    start_servers();
    for (int k = 0; k < 3; ++k) add_node("--region-size 40");
  }

  /// Returns the health, the metrics and the log of the nodes from `first` on.
  std::string report(std::size_t first) {
    std::string text;
    for (std::size_t k = first; k < urls.size(); ++k)
      text += http(urls[k], "GET /healthz").body + http(urls[k], "GET /metrics").body + nodes[k]->err();
    return text;
  }

  /// Waits until the nodes from `first` on have all the bots, and each has had a write acknowledged in every region.
  double seconds_until_served(std::size_t first) {
    const Clock::time_point start = Clock::now();
    for (std::size_t k = first; k < urls.size(); ++k) {
      const auto writes = [&](const std::string& what, const Json& json) {
        return http(urls[k], "POST /api/v1/" + what, json.dump()).status == 201;
      };
      EXPECT_TRUE(eventually([&] { return writes("edits", {{"at", {0, 0}}, {"radius", 5}}); }));
      for (const auto& [lat, lon] : {std::pair(0.0, 0.0),
                                     {0, 90},
                                     {0, 180},
                                     {0, -90},
                                     {90, 0},
                                     {-90, 0},
                                     {35.26, 44.999},
                                     {35.26, 45.001},
                                     {35.27, 45}})
        EXPECT_TRUE(eventually([&] { return writes("objects", {{"name", "probe"}, {"at", {lat, lon, 99}}}); }));
    }
    EXPECT_TRUE(eventually(
        [&] {
          double players = 0.0;
          for (std::size_t k = first; k < urls.size(); ++k) {
            if (!is_healthy(urls[k]) || metric_of(urls[k], "orphan_regions") > 0) return false;
            players += metric_of(urls[k], "players");
          }
          return players == bot_count;
        },
        std::chrono::milliseconds(50)))
        << report(first);
    return net::seconds_between(start, Clock::now());
  }

  /// `fault` gives the seconds until service was back.
  void endure(const std::function<double()>& fault) {
    ASSERT_TRUE(settle());
    // They walk within 40 m of the corner.
    const Process bots(folder, fmt::format("'{}' bots --count {} --seconds 600 --connect {},{},{}", STILLPOINT_PROGRAM,
                                           bot_count, urls[0], urls[1], urls[2]));
    Writers writers(urls);
    ASSERT_TRUE(eventually([&] { return writers.count() > 100 && sum("players") == bot_count; }));
    const double seconds = fault();
    std::cout << "Service was back in " << seconds << " s.\n";
    ASSERT_TRUE(eventually([&, enough = writers.count() + 60] { return writers.count() > enough; }));
    const std::map<std::string, int> statuses = writers.stop();

    std::optional<std::multiset<std::string>> agreed;
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      if (nodes[k]->has_ended()) continue;
      const std::multiset<std::string> names = names_on(urls[k]);
      for (const auto& [name, status] : statuses) {
        EXPECT_GE(names.count(name), status == 201 ? 1 : 0) << name;
        EXPECT_LE(names.count(name), status == 503 ? 0 : 1) << name;
      }
      EXPECT_TRUE(names == agreed.value_or(names));
      agreed = names;
    }
    const auto movable = static_cast<double>(agreed.value().size() - agreed.value().count("probe") - 1);
    EXPECT_TRUE(eventually([&] { return sum("resident_objects") == movable; })) << sum("resident_objects");
    const Audit audit(*this);
    EXPECT_GT(audit.handovers.size(), 100);
    EXPECT_GT(audit.between_nodes, 10);
  }
};

TEST_F(Faults, ANodeIsKilled) {
  endure([&] {
    nodes[0]->end(SIGKILL);
    return seconds_until_served(1);
  });
}

TEST_F(Faults, ANodeIsPausedPastItsLease) {
  endure([&] {
    kill(nodes[0]->id(), SIGSTOP);
    const double seconds = seconds_until_served(1);
    kill(nodes[0]->id(), SIGCONT);
    EXPECT_TRUE(
        eventually([&] { return metric_of(urls[0], "regions_lost_total") > 0 && metric_of(urls[0], "regions") > 0; }));
    return seconds;
  });
}

TEST_F(Faults, TheNatsServerThatLeadsTheLogIsKilled) {
  endure([&] {
    const cluster::Bus bus({nats});
    cluster::Bus::Subscription answers(bus, "answer");
    bus.publish("$JS.API.STREAM.INFO.stillpoint_world_log", "", "answer");
    const std::string leader = Json::parse(answers.take(std::chrono::seconds(30)).value().bytes)["cluster"]["leader"];
    servers.at(leader.back() - '0')->end(SIGKILL);
    return seconds_until_served(0);
  });
}

struct Outages : testing::Test, Clustered {
  Outages() : Clustered(1) {
    folder.write("w.toml", corner_world);
    start_servers();
  }
};

TEST_F(Outages, WithoutNatsANodeRefusesWritesAndThenRecovers) {
  const std::string url = add_node();
  const std::string id = post(url, "objects", {{"name", "before"}, {"at", {1, 2, 3}}, {"mass", 1}});
  servers[0]->end(SIGKILL);
  ASSERT_TRUE(eventually([&] { return http(url, "GET /healthz").status == 503; }));
  EXPECT_THAT(http(url, "GET /healthz").body, HasSubstr("NATS"));
  for (const auto& [line, body] : {std::pair<std::string, std::string>("POST /api/v1/objects", R"({"at": [1, 2, 3]})"),
                                   {"DELETE /api/v1/objects/" + id, ""},
                                   {"POST /api/v1/edits", R"({"at": [1, 2], "radius": 3})"}}) {
    const Reply reply = http(url, line, body);
    EXPECT_EQ(reply.status, 503);
    EXPECT_THAT(reply.body, testing::AllOf(HasSubstr("NATS"), HasSubstr("was not done")));
  }
  EXPECT_EQ(get(url, "objects/" + id)["name"], "before");
  EXPECT_TRUE(eventually([&] { return sum("regions") + sum("resident_objects") == 0 && sum("log_lag_seconds") > 1; }));

  start_servers();
  ASSERT_TRUE(eventually([&] { return http(url, "GET /healthz").status == 200; }));
  post(url, "objects", {{"name", "after"}, {"at", {1, 2, 3}}});
  EXPECT_THAT(names_on(add_node()), testing::ElementsAre("after", "before", "seed"));
  EXPECT_TRUE(eventually([&] { return sum("resident_objects") == 1; }));
}

TEST_F(Outages, ANodeDoesNotGoOnWithALogThatHasGoneBack) {
  const std::string url = add_node();
  for (int k = 0; k < 50; ++k) post(url, "objects", {{"at", {1, 2, 3}}});
  kill(nodes[0]->id(), SIGSTOP);
  servers[0]->end(SIGKILL);
  std::filesystem::remove_all(folder / "nats0");
  start_servers();
  add_node();
  kill(nodes[0]->id(), SIGCONT);
  EXPECT_EQ(nodes[0]->end(0), 1);
  EXPECT_THAT(nodes[0]->err(), HasSubstr("has lost records"));
}

TEST_F(Outages, TheLogRejectsATermThatHasEnded) {
  add_node();
  const cluster::Bus bus({nats});
  const cluster::Streams streams(bus, false);
  const std::string topic = "region.0-0-0-0-0";
  const std::uint64_t last = streams.last(topic, true).value().sequence;
  nodes[0]->end(SIGKILL);
  add_node();
  // This is what the first node would send if it had been paused between checking its lease and writing.
  bus.publish_after(streams.log_subject(topic), "stale", last);
  EXPECT_EQ(streams.append(topic, "stale", last), std::nullopt);
  EXPECT_NE(streams.last(topic, true).value().bytes, "stale");
}

TEST_F(Outages, TheLogIsCutAndANodeThatMissedThatCatchesUp) {
  for (int k = 0; k < 2; ++k) add_node("--log-bytes 1000");
  ASSERT_TRUE(settle());
  const std::string gone = post(urls[0], "objects", {{"name", "gone"}, {"at", {1, 2, 3}}});
  const std::string edit = post(urls[0], "edits", {{"at", {1, 2}}, {"radius", 20}, {"height", 5}});
  const double read = metric_of(urls[1], "log_sequence");
  // With its connection gone, nothing waits for it.
  kill(nodes[1]->id(), SIGSTOP);
  servers[0]->end(SIGINT);
  start_servers();
  ASSERT_TRUE(eventually([&] { return http(urls[0], "DELETE /api/v1/objects/" + gone).status / 100 != 5; }));
  ASSERT_TRUE(eventually([&] { return http(urls[0], "DELETE /api/v1/edits/" + edit).status / 100 != 5; }));
  const cluster::Bus bus({nats});
  const cluster::Streams streams(bus, false);
  const auto cut_at = [&] { return static_cast<double>(streams.span(cluster::Streams::Stream::log).first); };
  const double missed = metric_of(urls[0], "log_sequence");
  for (int k = 0; cut_at() <= std::max(read, missed) && k < 1000; ++k) {
    post(urls[0], "objects", {{"at", {k % 90, 2 * k, 3}}});
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  ASSERT_GT(cut_at(), missed);
  kill(nodes[1]->id(), SIGCONT);
  EXPECT_TRUE(eventually([&] { return names_on(urls[1]) == names_on(urls[0]); }));
  EXPECT_EQ(get(urls[1], "height?lat=1&lon=2")["height"], 0);
  EXPECT_TRUE(names_on(add_node()) == names_on(urls[0]));
  EXPECT_GE(metric_of(urls[0], "snapshots_total"), 2);
  ASSERT_TRUE(settle());
  for (int face = 0; face < 4; ++face) post(urls[1], "objects", {{"at", {0, 90 * face, 3}}});
}

TEST(Script, StartsAClusterAndStopsIt) {
  const Folder folder;
  folder.write("w.toml", corner_world);
  // These ports are below the ephemeral range, so that no other test takes one.
  const int port = 20000 + getpid() % 400 * 30;
  const std::string script = fmt::format("env CLUSTER_DIR=state CLUSTER_PORT={} STILLPOINT_PROGRAM='{}' '{}' ", port,
                                         STILLPOINT_PROGRAM, STILLPOINT_CLUSTER_SCRIPT);
  Process start(folder, script + "start w.toml");
  EXPECT_EQ(start.end(0), 0) << start.err();
  EXPECT_EQ(Process(folder, script + "start w.toml").end(0), 2);
  const std::string url = fmt::format("http://127.0.0.1:{}", port + 3);
  EXPECT_THAT(start.out(), HasSubstr(url));
  EXPECT_TRUE(eventually([&] { return metric_of(url, "nodes") == 3; }));
  EXPECT_EQ(Process(folder, script + "stop").end(0), 0);
  for (const int offset : {1, 2, 3, 11, 12, 13}) EXPECT_FALSE(Wire().dial(port + offset));
}

}  // namespace
}  // namespace stillpoint::engine::test
