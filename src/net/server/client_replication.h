#pragma once

#include "net/server/authoritative_world.h"
#include "net/server/edit_feed.h"

namespace stillpoint::engine::server {

/// The level of detail for one client: what it has heard of, and what it is to hear next.
///
/// A thing is in range within `sight` times its own reach. The farther off within that, the less often its moves are
/// told. Half of the bandwidth is for moves and half for what is new, so that neither holds the other up.
class ClientReplication {
 public:
  /// `phase` spreads the feeds' looking around over the ticks.
  ClientReplication(AuthoritativeWorld& authority, const ObjectId& self, std::uint64_t phase, bool reports_coverage);

  EditFeed& edits() { return edits_; }

  /// After a jump, the new place is sent at once.
  void jump();
  /// For each tick. With no update, the client is behind, and the news is kept for a later one.
  void fill(const WorldTransform& transform, wire::Update* update);

 private:
  /// A thing as the client has it.
  struct Sighting {
    ObjectId id;
    std::shared_ptr<const Subject> subject;
    std::uint32_t handle = 0;
    std::uint32_t revision = 0;
    std::uint64_t seen = 0;  ///< The ticks in which it was last looked at, and last told of.
    std::uint64_t told = 0;
    std::uint64_t period = 1;  ///< In ticks.
    bool exact = true;
    Frame frame;
    Position position;
    glm::dquat rotation = no_rotation;
  };

  [[nodiscard]] bool is_due_to_look(const WorldTransform& transform) const;
  void look_for_things(const WorldTransform& transform, wire::Update& update);
  void drop(Sighting& sighting, wire::Update& update);
  void describe(Sighting& sighting, wire::Update& update);
  void tell_move(Sighting& sighting, wire::Update& update);
  void tell_changes(wire::Update& update);
  void tell_self(wire::Update& update);
  void tell_news(wire::Update& update);

  AuthoritativeWorld& authority_;
  ObjectId self_;
  std::shared_ptr<const Subject> own_subject_;
  std::optional<std::uint32_t> own_revision_;  ///< The revision of the player's own object that the client has.
  std::uint64_t phase_;
  bool must_look_ = true;
  bool jumped_ = true;
  std::vector<Sighting> sightings_;
  std::size_t next_ = 0;  ///< Where the last tick's bandwidth ran out.
  std::vector<std::uint32_t> spare_handles_;
  EditFeed edits_;
  std::vector<Sighted> new_things_;  ///< Nearest last.
  double move_bytes_ = 0.0;          ///< What may still be sent. A large thing leaves a debt.
  double news_bytes_ = 0.0;
};

}  // namespace stillpoint::engine::server
