#include "net/server/replication/edit_replication.h"

#include <algorithm>

#include "base/checks.h"
#include "base/errors.h"
#include "net/storage/counts.h"

namespace stillpoint::engine::server {
namespace {

constexpr std::size_t edits_per_scan = 256;
/// The ball that follows the player is within the 2 km from which all edits are seen. It moves in steps, in meters.
constexpr double player_ball_radius = 1500.0;
constexpr double player_ball_step = 300.0;
constexpr std::size_t edits_per_search = 4096;
/// However large a client makes its balls, searching them visits no more edits than this in an average tick.
constexpr int visits_per_tick = 2000;

}  // namespace

EditReplication::EditReplication(const World& world, const Interest& interest, bool reports_coverage)
    : world_(world), interest_(interest), reports_coverage_(reports_coverage) {
  if (!reports_coverage) return;
  for (const auto& [block, edits] : interest.edits_in_block) changed_blocks_.insert(block);
}

void EditReplication::watch(const wire::Watch& message) {
  if (!reports_coverage_) throw Error("Watch needs a Hello that asks for coverage");
  if (message.balls_size() > protocol::max_watched_balls)
    throw_error("a Watch has at most {} balls", protocol::max_watched_balls);
  std::vector<Watched> next{watched_.front()};
  for (const wire::Ball& entry : message.balls()) {
    const protocol::DatumBall ball = protocol::decode(entry);
    check_range("the body's number", entry.body(), 0.0, static_cast<double>(world_.bodies.size() - 1));
    const auto known = std::ranges::find(watched_, ball, &Watched::ball);
    next.push_back({ball, known != watched_.end() && known->complete});
  }
  watched_ = std::move(next);
}

void EditReplication::count(const std::vector<std::uint32_t>& blocks, int step) {
  for (const std::uint32_t block : blocks) {
    changed_blocks_.insert(block);
    store::add_to_count(sent_in_block_, block, step);
  }
}

void EditReplication::follow_changes(bool rescan) {
  must_scan_ |= rescan;
  for (const EditChange& change : interest_.edit_changes) {
    must_scan_ |= change.added;
    const bool was_sent = !change.added && sent_.erase(change.number) > 0;
    if (was_sent) undone_.push_back(change.number);
    if (!reports_coverage_) continue;
    count(change.blocks, was_sent ? -1 : 0);
    for (Watched& watched : watched_) watched.complete &= !change.added || !watched.ball.meets(change.ball);
  }
}

void EditReplication::send(std::uint64_t number, bool with_owner, double& budget, wire::Update& update) {
  const auto edit = world_.edits.find(number);
  if (edit == world_.edits.end() || !sent_.insert(number).second) return;
  wire::Edit& message = edit->second.edit->kind == EditKind::flatten ? *update.add_edits() : *update.add_strokes();
  protocol::encode(edit->second, message);
  if (!with_owner) message.clear_owner();
  budget -= static_cast<double>(message.ByteSizeLong());
  if (reports_coverage_) count(EditChange(world_, edit->second, true).blocks, 1);
}

void EditReplication::write_visible(const WorldTransform& transform, double& budget, wire::Update& update) {
  for (const std::uint64_t edit : std::exchange(undone_, {})) update.add_undone(edit);
  if (std::exchange(must_scan_, false)) {
    in_sight_ = edits_in_sight(world_, interest_, transform, sent_, edits_per_scan);
    std::ranges::sort(in_sight_, std::greater());
  }
  for (; budget > 0.0 && !in_sight_.empty(); in_sight_.pop_back())
    send(in_sight_.back().id.serial, true, budget, update);
}

void EditReplication::follow_player(const WorldTransform& transform) {
  if (!transform.frame().spinning) return;
  const auto body = static_cast<std::size_t>(transform.frame().body);
  const Shape& shape = world_.bodies[body].ground.shape();
  const glm::dvec3 below = shape.point({shape.locate(transform.eye().position).site, 0.0});
  if (!watched_.front().ball.contains({body, below, player_ball_radius - player_ball_step}))
    watched_.front() = {{body, below, player_ball_radius}};
}

int EditReplication::search(Watched& watched) const {
  const auto index = interest_.edits.find(watched.ball.body);
  if (index == interest_.edits.end()) return 0;
  int visits = 0;
  index->second.search(
      Position{} + watched.ball.center,
      [&](const glm::dvec3& low, const glm::dvec3& high, double reach) {
        return watched.unsent.size() < edits_per_search &&
               glm::length(glm::clamp(glm::dvec3(0.0), low, high)) <= watched.ball.radius + reach;
      },
      [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
        ++visits;
        if (glm::length(offset) <= watched.ball.radius + entry.reach && !sent_.contains(entry.id.serial))
          watched.unsent.push_back(entry.id.serial);
      });
  return visits;
}

void EditReplication::write_watched(const WorldTransform& transform, double& budget, wire::Update& update) {
  if (!reports_coverage_) return;
  follow_player(transform);
  search_budget_ = std::min(search_budget_ + visits_per_tick, visits_per_tick);
  for (Watched& watched : watched_) {
    const bool follows_player = &watched == &watched_.front();
    // The ball is complete only when a search finds nothing, since an edit may have been made after the last search.
    while (!watched.complete) {
      if (watched.unsent.empty()) {
        if (!follows_player && search_budget_ <= 0) break;
        const int visits = search(watched);
        search_budget_ -= follows_player ? 0 : visits;
        watched.complete = watched.unsent.empty();
      }
      // A ball that the client chose reveals the ground, but not who has edited it.
      for (; budget > 0.0 && !watched.unsent.empty(); watched.unsent.pop_back())
        send(watched.unsent.back(), follows_player, budget, update);
      if (!watched.unsent.empty()) break;
    }
  }
  write_coverage(budget, update);
}

void EditReplication::write_coverage(double& budget, wire::Update& update) {
  for (const std::uint32_t block : std::exchange(changed_blocks_, {})) {
    const auto edits_in = [block](const std::map<std::uint32_t, int>& counts) {
      const auto found = counts.find(block);
      return found == counts.end() ? 0 : found->second;
    };
    if (edits_in(sent_in_block_) < edits_in(interest_.edits_in_block)) {
      if (incomplete_blocks_.insert(block).second) update.mutable_coverage()->add_incomplete_blocks(block);
    } else if (incomplete_blocks_.erase(block) > 0) {
      update.mutable_coverage()->add_completed_blocks(block);
    }
  }
  // While every block is complete, the balls would add nothing.
  std::vector<protocol::DatumBall> balls;
  for (const Watched& watched : watched_) {
    if (watched.complete && !incomplete_blocks_.empty()) balls.push_back(watched.ball);
  }
  if (!update.has_coverage() && balls == complete_balls_) return;
  complete_balls_ = std::move(balls);
  wire::Coverage& coverage = *update.mutable_coverage();
  for (const protocol::DatumBall& ball : complete_balls_) protocol::encode(ball, *coverage.add_complete_balls());
  budget -= static_cast<double>(coverage.ByteSizeLong());
}

}  // namespace stillpoint::engine::server
