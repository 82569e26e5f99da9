#pragma once

#include "net/server/replication/sight.h"

namespace stillpoint::engine::server {

/// Sends one client the edits of the ground: those in its sight, and those in the places that it watches.
///
/// A client that asks for it is also sent its coverage, which is where it has every edit. That is true in every block
/// of the coarse grid whose edits it has all been sent, in each watched ball once that is complete, and in a ball that
/// follows the player. So a world with no edits costs nothing, and one with many costs only those that are asked for.
class EditReplication {
 public:
  /// `world` and `interest` must outlive this object.
  EditReplication(const World& world, const Interest& interest, bool reports_coverage);

  /// Throws an `Error` for a message that no client should send.
  void watch(const wire::Watch& message);
  /// Applies the tick's changes of the edits. Call it in every tick, even if no update is sent.
  void follow_changes(bool rescan);

  // Each of these two adds edits to an update while `budget`, in bytes, lasts. Call them in this order.
  void write_visible(const WorldTransform& transform, double& budget, wire::Update& update);
  void write_watched(const WorldTransform& transform, double& budget, wire::Update& update);

 private:
  struct Watched {
    protocol::DatumBall ball;
    bool complete = false;
    std::vector<std::uint64_t> unsent;  ///< Some of the edits in the ball that the client lacks.
  };

  void send(std::uint64_t number, bool with_owner, double& budget, wire::Update& update);
  void count(const std::vector<std::uint32_t>& blocks, int step);
  void follow_player(const WorldTransform& transform);
  /// Fills `unsent`, and returns how many edits it had to look at.
  int search(Watched& watched) const;
  void write_coverage(double& budget, wire::Update& update);

  const World& world_;
  const Interest& interest_;
  bool reports_coverage_;
  bool must_scan_ = true;
  std::set<std::uint64_t> sent_;
  std::vector<std::uint64_t> undone_;
  std::vector<VisibleEntity> in_sight_;  ///< The visible edits that are yet to be sent, nearest last.

  std::vector<Watched> watched_{1};  ///< The first ball follows the player, and the rest are the client's choice.
  int search_budget_ = 0;
  std::map<std::uint32_t, int> sent_in_block_;
  std::set<std::uint32_t> changed_blocks_;
  // These two are the coverage that the client was last sent.
  std::set<std::uint32_t> incomplete_blocks_;
  std::vector<protocol::DatumBall> complete_balls_;
};

}  // namespace stillpoint::engine::server
