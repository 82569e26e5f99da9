#pragma once

#include "net/cluster/command_handler.h"
#include "net/cluster/compactor.h"
#include "net/cluster/owner_counts.h"
#include "net/cluster/region_coordinator.h"
#include "net/cluster/remote_drivers.h"
#include "net/cluster/shared_rows.h"
#include "net/cluster/zones.h"

namespace stillpoint::engine::cluster {

/// The `Storage` of a server in a cluster. The server's world has the whole ground, the objects of the regions that the
/// node holds, and copies of those around them and around its players. The node simulates the objects of its regions,
/// and executes all commands for those regions.
/// docs/cluster.md describes the design.
///
/// The node loads the stored world, and connects its parts: it passes each tick, each record of the log and each call
/// of the server to the parts that it concerns. A command takes this path:
///
/// 1. `CommandRouter` sends it to the node that holds its region, which may be this one.
/// 2. There `CommandHandler` applies it in memory, and `LogWriter` stores its rows and a receipt.
/// 3. The receipt goes back to the first node, and completes the command. `CopyFeed` tells the nodes that have copies.
class Node : public server::Storage {
 public:
  /// Connects to NATS, and creates the cluster's streams if they do not exist.
  Node(const Options& options, net::Loop& loop, server::Telemetry& telemetry);
  ~Node() override { stopping_ = true; }
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  [[nodiscard]] std::string name() const override;
  store::Store& store() override { return store_; }
  void open(const server::LocalWorld& local) override;
  void start(const std::string& url) override;

  void on_object_changed(const Object& object, Objects::Change change) override;
  void on_object_restored(const Object& object, Objects::Change change) override;
  void put(store::Table table, std::string key, std::optional<std::string> value) override;
  void submit(const server::Command& command, const server::Completion& done) override;
  void when_durable(store::Table table, std::function<void()> roll_back, const server::Completion& done) override;
  void catch_up(const std::function<void()>& then) override { reader_.catch_up(then); }

  void find_objects(const server::ObjectQuery& query, const PageCompletion& done) override {
    parts_->local.queries.ask(query, done);
  }
  [[nodiscard]] bool has_surroundings(const Object& player) const override {
    return parts_->local.copies.want_around(player);
  }
  /// A node that is out of sync may not know where a player last was.
  [[nodiscard]] std::string join_obstacle() const override { return failure(); }
  void forward_control(const Object& vehicle, const Control& control) override {
    parts_->drivers.send(vehicle, control);
  }
  void begin_tick() override;
  void after_physics() override { parts_->zones.place_riders(); }
  void end_tick() override;
  void flush() override;
  void leave() override;

  [[nodiscard]] std::string failure() const override { return reader_.failure(); }
  [[nodiscard]] std::vector<server::Telemetry::Metric> metrics() const override;
  [[nodiscard]] std::vector<std::string> other_servers() const override { return parts_->coordinator.other_urls(); }
  [[nodiscard]] std::vector<std::string> other_players() const override { return parts_->presences.remote_players(); }

 private:
  /// The parts that need the server's world, and so cannot exist before `open`.
  struct WorldParts {
    WorldParts(Node& node, const server::LocalWorld& world)
        : geometry{.bodies = world.world.bodies},
          local{{world, node.id_, node.bus_, node.streams_, node.archive_, node.messenger_, node.reader_, node.writer_,
                 node.membership_, node.loop_, node.workers_, geometry}},
          zones(local, node.moves_bus_) {}

    const World geometry;
    LocalNode local;
    RegionLoader loader{local, local.holdings, local.copies};
    Zones zones;
    OwnerCounts counts{local};
    RemoteDrivers drivers{local};
    CommandRouter router{local};
    Presences presences{local, router};
    CommandHandler handler{local, presences};
    RegionCoordinator coordinator{local, presences, loader};
    Compactor compactor{local.streams, local.archive, local.telemetry};
  };

  /// Does the periodic work of all parts. It runs in every tick, and also while the node starts or stops.
  void update();
  void run_until(const std::function<bool()>& done, net::Clock::duration timeout);
  void checkpoint(bool with_clock);
  void submit_seed(const wire::ForwardedCommand& seed);
  void receive(const wire::Envelope& envelope);

  /// Gives a new cluster this node's ground, or checks that an existing cluster has the same one.
  void initialize_archive();
  /// Makes the world in memory match the snapshot and the log. It runs at the start, and again if the node falls behind
  /// by more than the log keeps.
  void load();
  /// Loads the objects that the world file has made, as copies, so that the file can be compared with them.
  void load_file_objects();
  void on_snapshot(const wire::Snapshot& snapshot);
  void apply_record(const wire::Record& record, std::uint64_t sequence, std::size_t bytes);
  /// A row that is this node's `own` is already in effect in memory.
  void apply_row(const wire::Row& row, std::uint64_t sequence, const std::optional<Area>& own);
  void apply_fact(const wire::Row& row, std::uint64_t sequence);
  void check_ground() const;

  net::Loop& loop_;
  server::Telemetry& telemetry_;
  std::string id_;  ///< The node's name in the cluster, which is random for each run.
  Bus bus_;
  /// Movement has a connection of its own, so that its bursts delay no change and no lease.
  Bus moves_bus_{bus_.options(), Bus::Sending::buffered};
  Streams streams_{bus_, true};
  std::atomic<bool> stopping_ = false;
  Archive archive_{streams_, &stopping_};
  store::Store store_;  ///< A private copy of the facts, tokens, models and seeds.
  LogReader reader_;
  LogWriter writer_{streams_, loop_, id_, [this] { return reader_.applied(); }};
  Membership membership_{id_};
  SharedRows shared_rows_{archive_, loop_};
  Messenger messenger_;
  std::unique_ptr<WorldParts> parts_;

  bool loading_ = true;
  std::string logged_failure_;
  std::string ground_hash_;                    ///< The last ground hash in the log.
  std::vector<wire::ForwardedCommand> seeds_;  ///< The changes of the world file's objects, which `start` submits.
  std::size_t pending_seeds_ = 0;
  std::size_t snapshots_ = 0;
  ThreadPool workers_{2};  ///< It is the last member, so that its tasks end first.
};

}  // namespace stillpoint::engine::cluster
