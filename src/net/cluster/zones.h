#pragma once

#include "net/cluster/borders.h"

namespace stillpoint::engine::cluster {

/// Moves, tick by tick, for the nodes that can see or touch them. They are not stored: the log mends what is lost.
///
/// A node publishes what it moves by zone, a cube cell over twice as wide as such a thing is seen from, and listens to
/// the zones around its own players and objects. Larger things have larger zones, and the largest have one for all.
class Zones {
 public:
  /// `holder_of` gives the node that may move an object.
  Zones(server::AuthoritativeWorld& authority, const Bus& bus, std::string node,
        std::function<const std::string&(const Object&)> holder_of);

  void note(const Object& object, Objects::Change change);
  /// Before a tick's physics, and after it.
  void listen();
  void publish(std::uint64_t applied);
  /// That record of the log has changed an object, so earlier moves of it are void.
  void note_change(const ObjectId& id, std::uint64_t sequence);

  /// Whether a ghost's moves are coming, and so are ahead of the log.
  [[nodiscard]] bool is_live(const ObjectId& id) const;
  [[nodiscard]] std::size_t count() const { return mailboxes_.size(); }

 private:
  struct Mover {
    Area lookout;  ///< The cell around which it needs to hear.
    Area zone;
    std::uint64_t told = 0;
  };

  /// Of the quarters of the zones for things of up to that tier's reach. None where one zone is all.
  [[nodiscard]] std::optional<int> level_of(int body, std::size_t tier) const;
  [[nodiscard]] std::string subject_of(const Area& zone) const { return bus_.subject("moves." + zone.name()); }
  void tell(const Object& object, bool introduce);
  void add(const Area& zone, const Object& object, bool introduce);
  void send(const Area& zone, wire::Moves& moves) const;
  void forget(const ObjectId& id);
  void count_in(const Area& lookout, int step);
  void subscribe();
  void take(const wire::Moves& moves);

  server::AuthoritativeWorld& authority_;
  const Bus& bus_;
  std::string node_;
  std::function<const std::string&(const Object&)> holder_of_;
  std::vector<std::array<int, 3>> levels_;  ///< For each body: of the two tiers' quarters, and of an object's lookout.

  std::unordered_map<ObjectId, Mover, ObjectIdHash> movers_;
  std::vector<ObjectId> stirred_;
  std::set<ObjectId> players_;
  std::map<Area, wire::Moves> outgoing_;
  std::uint64_t applied_ = 0;

  std::map<Area, int> lookouts_;
  bool lookouts_changed_ = true;
  std::map<Area, Bus::Mailbox> mailboxes_;
  struct Heard {
    std::shared_ptr<const server::Subject> subject;
    std::uint64_t tick = 0;
  };
  std::unordered_map<ObjectId, Heard, ObjectIdHash> heard_;
  std::array<std::unordered_map<ObjectId, std::uint64_t, ObjectIdHash>, 2> changes_;  ///< The recent, and the less so.
  wire::Moves incoming_;
};

}  // namespace stillpoint::engine::cluster
