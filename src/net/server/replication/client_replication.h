#pragma once

#include "net/protocol/riding.h"
#include "net/server/authoritative_world.h"
#include "net/server/replication/edit_replication.h"

namespace stillpoint::engine::server {

/// Replicates the world to one client: it tracks what the client knows, and chooses what goes into its next update.
///
/// An entity, which is an object or a player, is visible within `sight` times its bounding radius. The further away it
/// is within that range, the less often its position is sent. Half of the client's bandwidth carries position updates.
/// The other half carries new and changed entities and edits, so that neither kind delays the other.
class ClientReplication {
 public:
  /// `self` is the client's own player. `phase` spreads the scans of different clients over the ticks.
  ClientReplication(AuthoritativeWorld& authority, const ObjectId& self, std::uint64_t phase, const wire::Hello& hello);

  EditReplication& edits() { return edits_; }

  /// Makes the next update scan the player's new surroundings, with a full burst of bandwidth.
  void on_teleport();
  /// Call it once in each tick. `update` is null if the client is behind, and the changes then wait for a later update.
  void write_update(const WorldTransform& transform, wire::Update* update);

 private:
  /// The client's copy of an entity, as the server knows it to be.
  struct Proxy {
    ObjectId id;
    std::shared_ptr<const TrackedObject> tracked;  ///< Null once the proxy has been dropped.
    std::uint32_t handle = 0;                      ///< The small number by which updates refer to the entity.
    std::uint32_t revision = 0;
    std::uint64_t last_checked = 0;  ///< The tick in which the entity was last checked for changes.
    std::uint64_t last_sent = 0;     ///< The tick in which its pose was last sent.
    std::uint64_t period = 1;        ///< The number of ticks between checks.
    bool exact = true;               ///< False if the pose is a sum of quantized moves.
    bool fixed = false;
    bool fast = false;  ///< Whether it moves too fast for the client to do without any of its poses.
    Frame frame;
    Position position;
    glm::dquat rotation = no_rotation;
    std::unique_ptr<protocol::Ride> ride;  ///< Where the client has it on its carrier, if it has been told of one.
  };

  [[nodiscard]] bool has_nearby_arrival(const WorldTransform& transform) const;
  /// Drops the proxies that have left the range, and lists the entities that have entered it.
  void update_visible_set(const WorldTransform& transform, bool fixed, wire::Update& update);
  [[nodiscard]] bool is_fixed_scan_due(const WorldTransform& transform) const;
  void drop(Proxy& proxy, wire::Update& update);
  /// Sends the whole entity.
  void write_state(Proxy& proxy, wire::Update& update);
  /// Sends a quantized difference from the proxy's pose. If the entity has come to rest, changed frames or jumped, it
  /// sends the exact pose instead.
  void write_move(Proxy& proxy, wire::Update& update);
  /// Sends where an entity is on its carrier, and returns false if it has none that the client knows.
  bool write_ride(Proxy& proxy, wire::Update& update);
  void write_changes(wire::Update& update);
  void write_self(wire::Update& update);
  void write_new_entities(wire::Update& update);

  AuthoritativeWorld& authority_;
  ObjectId self_;
  std::shared_ptr<const TrackedObject> own_object_;
  std::optional<std::uint32_t> own_revision_;  ///< The revision of the player's own object that the client has.
  std::uint64_t phase_;
  bool riding_;
  bool must_scan_ = true;
  /// The last scan for fixed objects, which is repeated only if the player has moved or such objects have changed.
  struct FixedScan {
    std::uint64_t tick = 0;
    std::uint64_t changes = 0;
    Frame frame;
    Position position;
    std::size_t count = 0;
  };
  std::optional<FixedScan> fixed_scan_;
  bool jumped_ = true;
  std::vector<Proxy> proxies_;
  std::size_t next_ = 0;  ///< The proxy to check first, which is where the bandwidth last ran out.
  std::vector<std::uint32_t> free_handles_;
  EditReplication edits_;
  /// The visible entities that are yet to be sent, nearest last. The second list has the fixed ones.
  std::array<std::vector<VisibleEntity>, 2> entering_;
  /// The bytes that may still be sent of each kind. A large message leaves its budget negative.
  double move_budget_ = 0.0;
  double state_budget_ = 0.0;
};

}  // namespace stillpoint::engine::server
