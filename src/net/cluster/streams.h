#pragma once

#include <span>
#include <vector>

#include "net/cluster/bus.h"

namespace stillpoint::engine::cluster {

/// A cluster's data in JetStream: the log, the changes, the snapshots and the bucket of leases. It is thread-safe, and
/// each call throws an `Outage` if NATS does not answer.
///
/// The log has no JetStream consumers, for which NATS would have to elect leaders and which would have to be recreated
/// after a failure. Instead NATS republishes each record once it is stored, and a reader fetches the records that it
/// has missed by sequence number.
class Streams {
 public:
  enum class Stream : std::uint8_t { log, snapshots, changes };

  /// Without `create`, it throws an `Error` if NATS has no such cluster.
  Streams(const Bus& bus, bool create);
  ~Streams();
  Streams(const Streams&) = delete;
  Streams& operator=(const Streams&) = delete;

  /// Throws an `Error` if the streams have fewer replicas than the options ask for.
  void check_replicas() const;
  /// Returns the log's size limit in bytes, as it was when the streams were opened.
  [[nodiscard]] std::uint64_t log_capacity() const { return log_capacity_; }

  [[nodiscard]] std::uint64_t changes_capacity() const { return changes_capacity_; }
  [[nodiscard]] const Bus& bus() const { return bus_; }
  [[nodiscard]] std::string log_subject(std::string_view topic, Stream stream = Stream::log) const {
    return bus_.subject((stream == Stream::log ? "log." : "changes.") + std::string(topic));
  }
  /// Returns the subject on which NATS republishes the log's records.
  [[nodiscard]] std::string feed_subject() const { return bus_.subject("feed.>"); }

  /// Appends a record to the log or the changes, and returns its sequence number. With `last`, this is a
  /// compare-and-set that returns nothing unless the topic's last record has that sequence number.
  [[nodiscard]] std::optional<std::uint64_t> append(std::string_view topic, std::string_view bytes,
                                                    std::optional<std::uint64_t> last = {},
                                                    Stream stream = Stream::log) const;
  [[nodiscard]] std::uint64_t append_to_snapshots(std::string_view bytes) const;

  /// Returns a topic's last record. Unless `sure` is set, any replica may answer, and the answer may be stale.
  [[nodiscard]] std::optional<Message> last(std::string_view topic, bool sure, Stream stream = Stream::log) const;
  struct Span {
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint64_t bytes = 0;
  };
  [[nodiscard]] Span span(Stream stream) const;
  /// Returns the messages with these sequence numbers, up to the first that did not arrive.
  [[nodiscard]] std::vector<Message> fetch(Stream stream, std::span<const std::uint64_t> sequences) const;
  void purge_before(Stream stream, std::uint64_t sequence) const;
  /// Deletes the streams and the bucket.
  void erase() const;

  /// Returns a lease's value and revision, which is zero if there is no such lease. The answer may be stale.
  [[nodiscard]] Message lease(const std::string& key) const;
  /// Writes a lease and returns its new revision, or returns nothing if its current revision is not `revision`.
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
  std::uint64_t changes_capacity_ = UINT64_MAX;
};

}  // namespace stillpoint::engine::cluster
