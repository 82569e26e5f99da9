#pragma once

#include <future>

#include "net/cluster/leases.h"
#include "net/cluster/presences.h"
#include "net/cluster/zones.h"

namespace stillpoint::engine::cluster {

/// A server's keeper in a cluster. Its realm is a copy of the whole world, which the log keeps in step. It moves the
/// objects of the regions that it holds, and carries out all orders for those. docs/cluster.md has the design.
class Node : public server::Storage {
 public:
  Node(const Options& options, net::Loop& loop, server::Records& records);
  ~Node() override;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  [[nodiscard]] std::string name() const override;
  store::Store& store() override { return store_; }
  void open(server::AuthoritativeWorld& authority) override;
  void start(const std::string& url) override;

  void note(const Object& object, Objects::Change change) override;
  void put(store::Table table, std::string key, std::optional<std::string> value) override;
  void submit(const server::Order& order, const server::Done& done) override;
  void await(store::Table table, std::function<void()> take_back, const server::Done& done) override;
  void catch_up(const std::function<void()>& then) override { follower_.catch_up(then); }

  void begin_tick() override;
  void end_tick() override;
  void flush() override;
  void leave() override;

  [[nodiscard]] std::string failure() const override { return follower_.failure(); }
  [[nodiscard]] std::vector<server::Records::Metric> metrics() const override;
  [[nodiscard]] std::vector<std::string> other_servers() const override;
  [[nodiscard]] std::vector<std::string> other_players() const override { return parts_->presences.elsewhere(); }

 private:
  /// What needs the realm.
  struct Parts {
    Parts(Node& node, server::AuthoritativeWorld& own_realm);

    server::AuthoritativeWorld& authority;
    Regions regions;
    Borders borders;
    Zones zones;
    Dispatcher dispatcher;
    Presences presences;
  };

  /// Why a tenure ends.
  struct Ending {
    std::string_view reason;
    bool lost = true;

    static constexpr Ending planned(std::string_view reason) { return {reason, false}; }
  };

  // node.cpp: its life, and its regions.
  void tend();
  void run_until(const std::function<bool()>& done, net::Clock::duration patience);
  void hear_beats();
  void beat();
  /// Begins to, if it has too many of these homes.
  void split(const Area& region, const std::vector<Area>& homes);
  void balance();
  void begin_tenure(const Area& region, std::uint64_t sequence);
  void end_tenure(const Area& region, const Ending& ending);
  void check_tenures();
  void save_moves(bool with_clock);

  // node_log.cpp: reading the log.
  void found();
  void load();
  void take(const wire::Record& record, std::uint64_t sequence, std::size_t bytes);
  void take(const wire::Row& row, std::uint64_t sequence, bool own);
  void check_ground() const;
  void take_fact(const wire::Row& row, std::uint64_t sequence);
  void compact_if_due();

  // node_orders.cpp: errands, to others and from them.
  [[nodiscard]] Area route(const wire::Errand& errand) const;
  void sow(const wire::Errand& seed);
  void mail(const std::string& node, std::string letter);
  void read_letter(const std::string& bytes);
  void accept(const wire::Errand& errand);
  /// None if it is for another region by now.
  std::optional<Estate::Entry> carry_out(const wire::Errand& errand, const Area& region);

  net::Loop& loop_;
  server::Records& records_;
  std::string node_;  ///< Drawn anew for each run.
  std::string url_;
  Bus bus_;
  Streams streams_;
  std::atomic<bool> stopping_ = false;
  Archive archive_{streams_, &stopping_};
  store::Store store_;  ///< A private copy of the facts, tokens, files and seeds.
  Follower follower_;
  Roster roster_{node_};
  Estate estate_{streams_};
  Leases leases_{streams_, node_};
  Bus::Mailbox beats_;
  Bus::Mailbox letters_;
  std::unique_ptr<Parts> parts_;

  bool loading_ = true;
  bool leaving_ = false;
  bool holdings_changed_ = false;
  std::map<Area, std::string> gifts_;
  net::Clock::time_point beat_due_;
  net::Clock::time_point balance_due_;
  std::string logged_failure_;
  std::string ground_hash_;  ///< The log's last.

  wire::Record* gathering_ = nullptr;  ///< Takes the rows of the order that is being carried out.
  std::vector<wire::Row> shared_rows_;
  std::vector<wire::Errand> seeds_;
  std::size_t unsown_ = 0;
  std::set<std::string> sowing_;
  /// The errands that have come since a record of the log, with any verdict.
  struct Generation {
    std::uint64_t since = 0;
    std::map<std::pair<std::string, std::uint64_t>, std::string> errands;
  };
  std::array<Generation, 2> generations_;
  int uploads_ = 0;

  std::uint64_t log_bytes_ = 0;  ///< Since the last snapshot.
  std::uint64_t snapshot_bytes_ = 0;
  net::Clock::time_point compaction_due_;
  struct Counts {
    double handovers = 0.0;
    double taken = 0.0;
    double lost = 0.0;
    double snapshots = 0.0;
  } counts_;

  // Last, so that they end before what they use does.
  std::future<std::string> compaction_;
  std::shared_future<std::string> upload_;
  std::jthread postman_;
};

}  // namespace stillpoint::engine::cluster
