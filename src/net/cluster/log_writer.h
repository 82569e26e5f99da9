#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <thread>

#include "net/cluster/archive.h"
#include "net/transport/loop.h"

namespace stillpoint::engine::cluster {

/// Writes for the regions that this node holds. Each region has its own queue, and its own subject in the log and in
/// the stream of changes. What concerns only the region's own objects goes to the changes, which no other node hears.
///
/// A region has at most one record in flight, and NATS stores that record only if the subject's last record is the one
/// that the writer expects. A record counts as written once it has come back through the log, or once the stream of
/// changes has acknowledged it. When a term ends, all of its other entries are rolled back.
class LogWriter {
 public:
  /// A change that is in effect in memory, and is yet to be written.
  struct Entry {
    wire::Record record;
    std::vector<std::function<void()>> rollbacks;
    std::vector<ObjectId> objects;  ///< The objects that the entry writes.
    bool is_public = false;         ///< Whether it goes to the log, even if it has only rows of objects.
    std::function<void()> on_written;
  };
  /// This node's hold on one region.
  struct Term {
    std::string name;
    std::uint64_t last = 0;  ///< The sequence numbers of the last records of its two subjects.
    std::uint64_t last_change = 0;
    bool loaded = false;                   ///< Whether the region's objects are in memory.
    bool open = true;                      ///< A closed term accepts no commands, and only finishes writing.
    std::optional<std::string> successor;  ///< The node to transfer the region to once the term has finished.
    std::deque<Entry> entries;
    std::size_t in_flight = 0;  ///< The number of entries in the record that is in flight.
    net::Clock::time_point sent;
    std::uint64_t written = 0;  ///< The number of entries that it has written.
  };

  /// `applied` returns how far the node has read the log.
  LogWriter(const Streams& streams, net::Loop& loop, const std::string& node, std::function<std::uint64_t()> applied);

  [[nodiscard]] const std::map<Area, Term>& terms() const { return terms_; }
  /// Returns whether a region's objects are loaded and it takes commands.
  [[nodiscard]] bool is_open(const Area& region) const;
  [[nodiscard]] bool is_idle() const;

  /// Begins a term that the records with these sequence numbers have announced.
  void begin(const Area& region, const std::string& name, std::uint64_t sequence, std::uint64_t fence);
  void set_loaded(const Area& region) { terms_.at(region).loaded = true; }
  void close(const Area& region, std::optional<std::string> successor);
  /// Ends a term, rolls back its unwritten entries, the last first, and returns their objects.
  std::vector<ObjectId> end(const Area& region);

  void write(const Area& region, Entry entry);
  /// Sends the queued entries of each region that has no record in flight, as one record.
  void send();
  /// If this node had a record of the log in flight, marks its entries as written and returns true.
  bool confirm(const wire::Record& record, std::uint64_t sequence);

 private:
  void acknowledge(const Message& message);
  void finish_flight(const Area& region, Term& term);

  const Streams& streams_;
  std::function<std::uint64_t()> applied_;
  std::map<Area, Term> terms_;
  std::set<Area> waiting_;  ///< The regions that `send` must look at.
  std::string ack_prefix_;  ///< The subject of an acknowledgement is this, the region's name, a dot and the term.
  Bus::Subscription acks_;
  std::jthread ack_reader_;
};

}  // namespace stillpoint::engine::cluster
