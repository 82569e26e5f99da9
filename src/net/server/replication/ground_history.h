#pragma once

#include <deque>

#include "base/random.h"
#include "net/server/replication/interest.h"

namespace stillpoint::engine::server {

/// Remembers how the ground has changed lately, for those who have yet to hear of it: clients and maps.
class GroundHistory {
 public:
  explicit GroundHistory(const World& world) : world_(world), version_(world.ground_hash()) {}

  void on_edit_changed(const World::BodyEdit& edit, bool added) {
    const EditChange change(world_, edit, added);
    changes_.push_back({version_, change.ball});
    if (changes_.size() > max_changes) changes_.pop_front();
    const Edit& own = *edit.edit;
    Hasher hasher;
    hasher.add_bits(change.number).add_number(change.ball.radius).add_number(own.amount).add_number(own.smooth);
    for (const Edit::Node& node : own.nodes) {
      const glm::dvec3 center = node.center - Position{};
      hasher.add_number(center.x).add_number(center.y).add_number(center.z).add_number(node.height);
    }
    version_ ^= hasher.value();
  }

  /// Call it once in each tick.
  void on_tick(std::uint64_t tick) {
    if (tick % ticks_between_snapshots != 1) return;
    std::vector<Ground>& grounds = snapshots_.emplace_back();
    for (const Body& body : world_.bodies) grounds.push_back(body.ground);
    if (snapshots_.size() > max_snapshots) snapshots_.pop_front();
  }

  /// Returns whether `test` holds for any ground that a client may still have, other than the present one.
  template <class Test>
  [[nodiscard]] bool any_recent(int body, const Test& test) const {
    return std::ranges::any_of(snapshots_, [&](const std::vector<Ground>& grounds) {
      return !grounds[body].is(world_.bodies[body].ground) && test(grounds[body]);
    });
  }

  /// Returns a number that depends only on the ground and its edits, so all servers of a world agree on it.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  /// Returns where the ground has changed since a version, or nothing if that is no longer known.
  [[nodiscard]] std::optional<std::vector<protocol::DatumBall>> changes_since(std::uint64_t version) const {
    std::vector<protocol::DatumBall> balls;
    if (version == version_) return balls;
    for (auto change = changes_.rbegin(); change != changes_.rend(); ++change) {
      balls.push_back(change->ball);
      if (change->before == version) return balls;
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t max_changes = 256;
  static constexpr std::uint64_t ticks_between_snapshots = 10;
  static constexpr std::size_t max_snapshots = 7;

  struct Change {
    std::uint64_t before;
    protocol::DatumBall ball;
  };

  const World& world_;
  std::uint64_t version_;
  std::deque<Change> changes_;
  std::deque<std::vector<Ground>> snapshots_;
};

}  // namespace stillpoint::engine::server
