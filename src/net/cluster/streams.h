#pragma once

#include <span>
#include <vector>

#include "net/cluster/bus.h"

namespace stillpoint::engine::cluster {

/// What a cluster has in JetStream: the log, the snapshots, and the bucket of leases. It is for any thread, and each
/// call throws an `Outage` if NATS does not answer.
///
/// The log has no consumers, which NATS would have to elect leaders for and make anew after a failure. It publishes
/// each record again once that is stored, and a reader fetches by sequence what it has missed.
class Streams {
 public:
  enum class Stream : std::uint8_t { log, snapshots };

  /// Without `create`, it throws an `Error` if NATS has no such cluster.
  Streams(const Bus& bus, bool create);
  ~Streams();
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;

  /// Throws an `Error` if the streams have fewer replicas than the options ask for.
  void check_replicas() const;
  /// The most bytes that NATS lets the log hold, as of when this was made.
  [[nodiscard]] std::uint64_t log_capacity() const { return log_capacity_; }

  [[nodiscard]] const Bus& bus() const { return bus_; }
  [[nodiscard]] std::string log_subject(std::string_view topic) const {
    return bus_.subject("log." + std::string(topic));
  }
  /// Where the log's records come as they are stored.
  [[nodiscard]] std::string feed_subject() const { return bus_.subject("feed.>"); }

  /// Each gives the sequence that it got. With `last`, that is none unless the topic's last record has that sequence.
  [[nodiscard]] std::optional<std::uint64_t> append(std::string_view topic, std::string_view bytes,
                                                    std::optional<std::uint64_t> last = {}) const;
  [[nodiscard]] std::uint64_t append_to_snapshots(std::string_view bytes) const;

  /// A topic's last record. Unless it is to be `sure`, any replica may answer, and that may be behind.
  [[nodiscard]] std::optional<Message> last(std::string_view topic, bool sure) const;
  struct Span {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
  };
  [[nodiscard]] Span span(Stream stream) const;
  /// Those of them that came, up to the first that did not.
  [[nodiscard]] std::vector<Message> fetch(Stream stream, std::span<const std::uint64_t> sequences) const;
  void purge_before(Stream stream, std::uint64_t sequence) const;
  /// Deletes all that the cluster has.
  void erase() const;

  /// With the sequence 0 if there is none. It may be behind.
  [[nodiscard]] Message lease(const std::string& key) const;
  /// Gives the new revision, unless the key has another than `revision`.
  [[nodiscard]] std::optional<std::uint64_t> set_lease(const std::string& key, const std::string& value,
                                                       std::uint64_t revision) const;

 private:
  struct State;
  [[nodiscard]] std::string name_of(Stream stream) const;
  [[nodiscard]] std::string bucket() const;
  void open(bool create);

  const Bus& bus_;
  std::unique_ptr<State> state_;
  int replicas_ = 0;
  std::uint64_t log_capacity_ = UINT64_MAX;
};

}  // namespace stillpoint::engine::cluster
