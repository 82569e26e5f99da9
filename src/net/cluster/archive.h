#pragma once

#include <atomic>
#include <set>

#include <cluster.pb.h>

#include "net/cluster/streams.h"
#include "net/storage/store.h"

namespace stillpoint::engine::cluster {

/// Facts with this start are the cluster's own, and no part of a saved world.
inline constexpr std::string_view own_facts = "cluster/";

wire::Row& add_row(wire::Record& record, store::Table table, std::string key, std::optional<std::string> value);
/// Throws an `Error` for one that this version does not know.
store::Table table_of(const wire::Row& row);

/// A world as JetStream has it: the last snapshot, and the log since. Both are rows of a saved world. Each call waits
/// out an election among the NATS servers, and then throws an `Outage`.
class Archive {
 public:
  /// Once `stopping` is set, a long call ends in an `Outage`.
  explicit Archive(const Streams& streams, const std::atomic<bool>* stopping = nullptr)
      : streams_(streams), stopping_(stopping) {}

  struct Head {
    wire::Snapshot snapshot;
    std::uint64_t sequence = 0;  ///< Of the record that announced it; zero if the cluster has no world yet.
  };
  [[nodiscard]] Head head() const;

  /// With the sequence 0 for a snapshot's.
  using Visit = std::function<void(const wire::Record&, std::uint64_t sequence)>;
  /// All up to now, in order, and gives the last sequence. Of the snapshot it reads `tables`, or all if there are none.
  std::uint64_t read(const Visit& visit, const std::set<store::Table>& tables = {}) const;  // NOLINT(*-nodiscard)
  /// The same into a store.
  std::uint64_t fold(store::Store& store, const std::set<store::Table>& tables = {}) const;

  /// Makes a store the cluster's world, unless it has one.
  bool found(store::Store& store) const;
  /// Writes a new snapshot, and deletes what came before the last one, which slow readers may still need.
  void compact() const;
  /// Rows that are right whoever writes them and however often, in order. Gives the last sequence.
  std::uint64_t append_shared(const std::vector<wire::Row>& rows) const;  // NOLINT(modernize-use-nodiscard)

 private:
  template <class Work>
  auto patiently(const Work& work) const;
  void read_sequences(Streams::Stream stream, std::span<const std::uint64_t> sequences, const Visit& visit) const;
  bool write_snapshot(store::Store& store, std::uint64_t through, std::uint64_t last_head) const;

  const Streams& streams_;
  const std::atomic<bool>* stopping_;
};

}  // namespace stillpoint::engine::cluster
