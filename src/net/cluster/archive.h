#pragma once

#include <atomic>
#include <set>

#include <cluster.pb.h>

#include "net/cluster/regions.h"
#include "net/cluster/streams.h"
#include "net/storage/store.h"

namespace stillpoint::engine::cluster {

/// The version of the data in NATS, and of the messages between nodes.
inline constexpr std::uint32_t cluster_version = 2;

/// Facts with this prefix describe the cluster, and are not part of a saved world.
inline constexpr std::string_view cluster_fact_prefix = "cluster/";

/// Adds a row to a record. A row without a value is a deletion.
wire::Row& add_row(wire::Record& record, store::Table table, std::string key, std::optional<std::string> value);
/// Throws an `Error` for a table that this version does not know.
store::Table table_of(const wire::Row& row);

/// Reads and writes a whole world in JetStream, where it is the last snapshot plus the log and the changes since then.
/// All three hold rows of a saved world. A record of the changes says how far its writer had read the log, which is
/// enough to merge the two streams so that each object's rows are in order.
///
/// Calls block. Each retries for long enough to outlast a leader election in NATS, and then throws an `Outage`.
class Archive {
 public:
  /// Once `stopping` is set, a long call ends in an `Outage`.
  explicit Archive(const Streams& streams, const std::atomic<bool>* stopping = nullptr)
      : streams_(streams), stopping_(stopping) {}

  struct Head {
    wire::Snapshot snapshot;
    /// The record that announced the snapshot, or zero if the cluster has no world yet.
    std::uint64_t sequence = 0;
  };
  [[nodiscard]] Head head() const;

  /// The sequence number is zero for a record of the snapshot or of the changes.
  using Visit = std::function<void(const wire::Record&, std::uint64_t sequence)>;
  /// The last records of the log and of the changes that were read.
  struct Cut {
    std::uint64_t log = 0;
    std::uint64_t changes = 0;
  };
  /// Visits the snapshot and then the later records, in order. If `tables` is not empty, the snapshot's other tables
  /// are skipped, and so are the changes unless it has the objects.
  Cut read(const Visit& visit, const std::set<store::Table>& tables = {}) const;  // NOLINT(*-nodiscard)
  /// Does the same as `read`, but writes the rows of those tables into a store.
  Cut fold(store::Store& store, const std::set<store::Table>& tables = {}) const;

  /// Writes a store as the cluster's first snapshot. Returns false if the cluster already has a world.
  bool initialize(store::Store& store) const;
  /// Writes a new snapshot, and deletes what came before the previous one. Slow readers may still need the rest. Only
  /// the shapes of the world's bodies are used, to sort the objects.
  void compact(const World& world) const;

  /// Returns the objects of one region, by their ids. No one may be writing to it. `logged` lists the records of the
  /// log that may have its objects in them, in order.
  [[nodiscard]] std::map<std::string, wire::Thing> read_region(const World& world, const Area& region,
                                                               std::span<const std::uint64_t> logged) const;
  /// Returns the receipts in a region's changes since a record of the log, or nothing if some have been deleted.
  [[nodiscard]] std::optional<std::vector<wire::Receipt>> receipts_since(const Area& region, std::uint64_t after) const;
  /// Appends rows that belong to no region, in order, and returns the last sequence number. A retry may append a row
  /// twice.
  std::uint64_t append_shared(const std::vector<wire::Row>& rows) const;  // NOLINT(modernize-use-nodiscard)

 private:
  template <class Work>
  auto with_retries(const Work& work) const;
  void read_sequences(Streams::Stream stream, std::span<const std::uint64_t> sequences, const Visit& visit) const;
  /// Returns false if another snapshot has been announced since the record `last_head`.
  bool write_snapshot(store::Store& store, const Cut& cut, std::uint64_t last_head, const World* world) const;
  /// Visits a region's changes, newest first, until `visit` returns false or their sequence numbers reach `through`.
  void walk_back(const Area& region, std::uint64_t through,
                 const std::function<bool(wire::Record&, std::uint64_t sequence)>& visit) const;

  const Streams& streams_;
  const std::atomic<bool>* stopping_;
};

}  // namespace stillpoint::engine::cluster
