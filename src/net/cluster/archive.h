#pragma once

#include <atomic>
#include <set>

#include <cluster.pb.h>

#include "net/cluster/streams.h"
#include "net/storage/store.h"

namespace stillpoint::engine::cluster {

/// Facts with this prefix describe the cluster, and are not part of a saved world.
inline constexpr std::string_view cluster_fact_prefix = "cluster/";

/// Adds a row to a record. A row without a value is a deletion.
wire::Row& add_row(wire::Record& record, store::Table table, std::string key, std::optional<std::string> value);
/// Throws an `Error` for a table that this version does not know.
store::Table table_of(const wire::Row& row);

/// Reads and writes a whole world in JetStream, where it is the last snapshot plus the log since then. Both hold rows
/// of a saved world.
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

  /// The sequence number is zero for a record of the snapshot.
  using Visit = std::function<void(const wire::Record&, std::uint64_t sequence)>;
  /// Visits the snapshot and then the log, in order, and returns the last sequence number. If `tables` is not empty,
  /// the snapshot's other tables are skipped.
  std::uint64_t read(const Visit& visit, const std::set<store::Table>& tables = {}) const;  // NOLINT(*-nodiscard)
  /// Does the same as `read`, but writes the rows of those tables into a store.
  std::uint64_t fold(store::Store& store, const std::set<store::Table>& tables = {}) const;

  /// Writes a store as the cluster's first snapshot. Returns false if the cluster already has a world.
  bool initialize(store::Store& store) const;
  /// Writes a new snapshot, and deletes what came before the previous one. Slow readers may still need the rest.
  void compact() const;
  /// Appends rows that belong to no region, in order, and returns the last sequence number. A retry may append a row
  /// twice.
  std::uint64_t append_shared(const std::vector<wire::Row>& rows) const;  // NOLINT(modernize-use-nodiscard)

 private:
  template <class Work>
  auto with_retries(const Work& work) const;
  void read_sequences(Streams::Stream stream, std::span<const std::uint64_t> sequences, const Visit& visit) const;
  /// Returns false if another snapshot has been announced since the record `last_head`.
  bool write_snapshot(store::Store& store, std::uint64_t through, std::uint64_t last_head) const;

  const Streams& streams_;
  const std::atomic<bool>* stopping_;
};

}  // namespace stillpoint::engine::cluster
