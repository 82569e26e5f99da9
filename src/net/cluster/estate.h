#pragma once

#include <deque>

#include "net/cluster/archive.h"
#include "net/cluster/regions.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {

/// The regions that a node holds, and what it is writing to each one's subject of the log.
///
/// One record of a region is under way at a time, and NATS stores it only if the subject's last is the one before it.
/// It counts once it has come back in the log. A tenure that ends before then takes back all that has not.
class Estate {
 public:
  /// What has been done in memory, and is to be written.
  struct Entry {
    wire::Record record;
    std::vector<std::function<void()>> take_backs;
    std::vector<ObjectId> objects;
    std::vector<ObjectId> departures;  ///< Those of them that it hands over.
  };
  struct Tenure {
    std::string name;
    std::uint64_t last = 0;
    bool open = true;                      ///< Otherwise it takes no more, and only finishes its writing.
    std::optional<std::string> successor;  ///< Who is to have it then.
    std::deque<Entry> entries;
    std::size_t going = 0;  ///< How many of those are in the record that is under way.
    net::Clock::time_point sent;
  };

  explicit Estate(const Streams& streams) : streams_(streams) {}

  [[nodiscard]] const std::map<Area, Tenure>& tenures() const { return tenures_; }
  [[nodiscard]] bool is_open(const Area& region) const;
  [[nodiscard]] bool is_idle() const;

  void begin(const Area& region, const std::string& name, std::uint64_t sequence);
  void close(const Area& region, std::optional<std::string> successor);
  /// Gives the objects that it has put back as they were.
  std::vector<ObjectId> end(const Area& region);

  void write(const Area& region, Entry entry);
  /// Sends what waits, wherever nothing is under way.
  void send();
  /// If the record is one that was under way, gives the objects that it has handed over.
  std::optional<std::vector<ObjectId>> confirm(const wire::Record& record, std::uint64_t sequence);

 private:
  const Streams& streams_;
  std::map<Area, Tenure> tenures_;
  std::set<Area> waiting_;
};

}  // namespace stillpoint::engine::cluster
