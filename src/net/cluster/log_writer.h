#pragma once

#include <deque>

#include "net/cluster/archive.h"
#include "net/cluster/regions.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {

/// Writes to the log for the regions that this node holds. Each region has its own subject and its own queue.
///
/// A region has at most one record in flight, and NATS stores that record only if the subject's last record is the one
/// that the writer expects. A record counts as written once it has come back through the log. When a term ends, all of
/// its other entries are rolled back.
class LogWriter {
 public:
  /// A change that is in effect in memory, and is yet to be written.
  struct Entry {
    wire::Record record;
    std::vector<std::function<void()>> rollbacks;
    std::vector<ObjectId> objects;     ///< The objects that the entry writes.
    std::vector<ObjectId> departures;  ///< The objects that it hands over to another region.
  };
  /// This node's hold on one region.
  struct Term {
    std::string name;
    std::uint64_t last = 0;                ///< The sequence number of the subject's last record.
    bool open = true;                      ///< A closed term accepts no commands, and only finishes writing.
    std::optional<std::string> successor;  ///< The node to transfer the region to once the term has finished.
    std::deque<Entry> entries;
    std::size_t in_flight = 0;  ///< The number of entries in the record that is in flight.
    net::Clock::time_point sent;
  };

  explicit LogWriter(const Streams& streams) : streams_(streams) {}

  [[nodiscard]] const std::map<Area, Term>& terms() const { return terms_; }
  [[nodiscard]] bool is_open(const Area& region) const;
  [[nodiscard]] bool is_idle() const;

  /// Begins a term that the record with this sequence number has announced.
  void begin(const Area& region, const std::string& name, std::uint64_t sequence);
  void close(const Area& region, std::optional<std::string> successor);
  /// Ends a term, rolls back its unwritten entries, the last first, and returns their objects.
  std::vector<ObjectId> end(const Area& region);

  void write(const Area& region, Entry entry);
  /// Sends the queued entries of each region that has no record in flight, as one record.
  void send();
  /// If this node had a record in flight, marks its entries as written and returns the objects that it handed over.
  /// Returns nothing for any other record.
  std::optional<std::vector<ObjectId>> confirm(const wire::Record& record, std::uint64_t sequence);

 private:
  const Streams& streams_;
  std::map<Area, Term> terms_;
  std::set<Area> waiting_;  ///< The regions that `send` must look at.
};

}  // namespace stillpoint::engine::cluster
